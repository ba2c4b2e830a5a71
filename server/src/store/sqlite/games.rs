//! Finished games in SQLite.

use async_trait::async_trait;
use connect4_protocol::Seat;
use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::Sqlite;
use super::codes::key;
use super::walk::Walk;
use crate::store::{GameStore, Rewrite, StoreError};

pub(super) const DATES: &str = "SELECT room, number, ended_at FROM games
    WHERE (room, number) > (?, ?) ORDER BY room, number LIMIT ?";

const EXPIRED: Walk = Walk {
    read: DATES,
    write: "DELETE FROM games WHERE (room, number) BETWEEN (?, ?) AND (?, ?) AND ended_at < ?",
};

#[async_trait]
impl GameStore for Sqlite {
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
