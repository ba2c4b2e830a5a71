//! Finished games in SQLite.

use async_trait::async_trait;
use connect4_protocol::{RoomCode, Seat};
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};

use super::Sqlite;
use super::codes::{code_in, key};
use super::walk::Walk;
use crate::domain::player::PlayerId;
use crate::store::game_rows::seat_numbered;
use crate::store::{GameRow, GameStore, Rewrite, StoreError, from_unix_micros};

pub(super) const DATES: &str = "SELECT room, number, ended_at FROM games
    WHERE (room, number) > (?, ?) ORDER BY room, number LIMIT ?";

const EXPIRED: Walk = Walk {
    read: DATES,
    write: "DELETE FROM games WHERE (room, number) BETWEEN (?, ?) AND (?, ?) AND ended_at < ?",
};

#[async_trait]
impl GameStore for Sqlite {
    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT record FROM games WHERE room = ? AND number = ?";
        self.caught_up().await?.row(SQL, (key(code), number), |row| row.get(0)).await
    }

    async fn games_in(
        &self,
        code: RoomCode,
        after: u32,
        most: u32,
    ) -> Result<Vec<GameRow>, StoreError> {
        const SQL: &str = "SELECT room, number, ended_at_us, record, player_1, player_2, host_seat
            FROM games WHERE room = ? AND number > ? ORDER BY number LIMIT ?";
        self.caught_up().await?.rows(SQL, (key(code), after, most), game_row).await
    }

    async fn rewrite_games(&self, rewrites: Vec<Rewrite>) -> Result<(), StoreError> {
        self.writer.run(move |it| rewrites.iter().try_for_each(|game| rewrite(it, game))).await
    }

    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError> {
        let cutoff = ended_before.as_second();
        EXPIRED.run(self, cutoff.., &[cutoff]).await
    }
}

fn rewrite(connection: &Connection, Rewrite { old, new }: &Rewrite) -> rusqlite::Result<()> {
    const SQL: &str =
        "UPDATE games SET record = ?, name_1 = ?, name_2 = ?, player_1 = ?, player_2 = ?
        WHERE room = ? AND number = ? AND record = ? AND player_1 IS ? AND player_2 IS ?";
    let [name_1, name_2] = new.columns().names;
    let row = params![
        new.record,
        name_1,
        name_2,
        new.player_bytes(Seat::One),
        new.player_bytes(Seat::Two),
        key(old.code),
        old.number,
        old.record,
        old.player_bytes(Seat::One),
        old.player_bytes(Seat::Two),
    ];
    connection.prepare_cached(SQL)?.execute(row).map(drop)
}

pub(super) fn game_row(row: &Row<'_>) -> rusqlite::Result<GameRow> {
    let player = |column| row.get(column).map(|id: Option<[u8; 16]>| id.map(PlayerId));
    Ok(GameRow {
        code: code_in(row)?,
        number: row.get("number")?,
        ended_at: from_unix_micros(row.get("ended_at_us")?),
        record: row.get("record")?,
        players: [player("player_1")?, player("player_2")?],
        host_seat: row.get::<_, Option<i64>>("host_seat")?.and_then(seat_numbered),
    })
}
