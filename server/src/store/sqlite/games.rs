//! Finished games in SQLite.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use super::sweep::Sweep;
use super::{Sqlite, key};
use crate::store::{GameStore, StoreError};

const EXPIRED: Sweep = Sweep {
    next_range: "SELECT max(room), count(*) FROM
                 (SELECT room FROM games WHERE room > ? ORDER BY room LIMIT ?)",
    delete: "DELETE FROM games WHERE room > ? AND room <= ? AND ended_at < ?",
};

#[async_trait]
impl GameStore for Sqlite {
    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT record FROM games WHERE room = ? AND number = ?";
        let read = move |connection: &Connection| {
            let mut find = connection.prepare_cached(SQL)?;
            find.query_row(params![key(code), number], |row| row.get(0)).optional()
        };
        self.archive.run(read).await
    }

    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError> {
        EXPIRED.run(&self.writer, ended_before).await.map(drop)
    }
}
