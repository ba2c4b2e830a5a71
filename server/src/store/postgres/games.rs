//! Finished games in PostgreSQL.

use async_trait::async_trait;
use connect4_protocol::{RoomCode, Seat};
use jiff::Timestamp;
use tokio_postgres::Row;

use super::link::Parameters;
use super::rows::{column, game_number_in, required_code_in};
use super::{Postgres, walk};
use crate::domain::player::PlayerId;
use crate::store::game_rows::seat_numbered;
use crate::store::{GameRow, GameStore, Rewrite, StoreError, from_unix_micros};

#[async_trait]
impl GameStore for Postgres {
    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT record FROM connect4.games WHERE room = $1 AND number = $2";
        let rows = self.ask_archive(SQL, &[&code.as_str(), &i64::from(number)]).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    async fn games_in(
        &self,
        code: RoomCode,
        after: u32,
        most: u32,
    ) -> Result<Vec<GameRow>, StoreError> {
        const SQL: &str =
            "SELECT room AS code, number, ended_at_us, record, player_1, player_2, host_seat
            FROM connect4.games WHERE room = $1 AND number > $2 ORDER BY number LIMIT $3";
        let (after, most) = (i64::from(after), i64::from(most));
        self.ask_archive(SQL, &[&code.as_str(), &after, &most])
            .await?
            .iter()
            .map(game_row)
            .collect()
    }

    async fn rewrite_games(&self, rewrites: Vec<Rewrite>) -> Result<(), StoreError> {
        let names = column(&rewrites, |it| it.new.columns().names);
        let name = |seat: Seat| column(&names, |it| it[seat.index()].as_deref().map(str::as_bytes));
        let parameters: Parameters<'_> = &[
            &column(&rewrites, |it| it.old.code.as_str()),
            &column(&rewrites, |it| i64::from(it.old.number)),
            &column(&rewrites, |it| &it.old.record),
            &column(&rewrites, |it| it.old.player_bytes(Seat::One)),
            &column(&rewrites, |it| it.old.player_bytes(Seat::Two)),
            &column(&rewrites, |it| &it.new.record),
            &column(&rewrites, |it| it.new.player_bytes(Seat::One)),
            &column(&rewrites, |it| it.new.player_bytes(Seat::Two)),
            &name(Seat::One),
            &name(Seat::Two),
        ];
        self.ask_archive(include_str!("rewrite.sql"), parameters).await.map(drop)
    }

    /// It goes in short steps, since other requests share its connection, and a game that ends
    /// meanwhile waits for its players' tallies.
    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError> {
        const STEP: &str = "WITH page AS (
                SELECT ctid AS place, room, number, ended_at FROM connect4.games
                WHERE (room, number) > ($1, $2) ORDER BY room, number LIMIT 1000
            ), deleted AS (
                DELETE FROM connect4.games WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM connect4.games
                    WHERE ctid = ANY (ARRAY(SELECT place FROM page WHERE ended_at < $3))
                    FOR UPDATE SKIP LOCKED))
            ) SELECT room, number FROM page ORDER BY room DESC, number DESC LIMIT 1";
        walk::run(&self.archive, STEP, &[&ended_before.as_second()]).await
    }
}

pub(super) fn game_row(row: &Row) -> Result<GameRow, StoreError> {
    let player = |name| row.try_get(name).map(|id: Option<&[u8]>| PlayerId::from_bytes(id?));
    Ok(GameRow {
        code: required_code_in(row)?,
        number: game_number_in(row)?,
        ended_at: from_unix_micros(row.try_get("ended_at_us")?),
        record: row.try_get("record")?,
        players: [player("player_1")?, player("player_2")?],
        host_seat: row.try_get::<_, Option<i64>>("host_seat")?.and_then(seat_numbered),
    })
}
