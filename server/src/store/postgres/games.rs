//! Finished games in PostgreSQL.

use async_trait::async_trait;
use connect4_protocol::Seat;
use jiff::Timestamp;

use super::link::Parameters;
use super::{Postgres, column, walk};
use crate::store::{GameStore, Rewrite, StoreError};

#[async_trait]
impl GameStore for Postgres {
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
