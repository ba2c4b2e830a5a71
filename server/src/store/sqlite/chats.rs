//! The players' conversations in SQLite.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Sqlite, key};
use crate::store::{ChatStore, Commit, StoreError};

#[async_trait]
impl ChatStore for Sqlite {
    async fn commit_chat(
        &self,
        code: RoomCode,
        said: u64,
        record: Vec<u8>,
    ) -> Result<Commit, StoreError> {
        const SQL: &str = "INSERT INTO chats SELECT code, ?2, ?3 FROM rooms WHERE code = ?1
            ON CONFLICT DO UPDATE SET said = ?2, record = ?3 WHERE said = ?2 - 1";
        let write = move |connection: &Connection| {
            connection.prepare_cached(SQL)?.execute(params![key(code), said.cast_signed(), record])
        };
        Ok(Commit::stored_if(self.writer.run(write).await? > 0))
    }

    async fn chat(&self, code: RoomCode) -> Result<Option<Vec<u8>>, StoreError> {
        let read = move |connection: &Connection| {
            let mut find = connection.prepare_cached("SELECT record FROM chats WHERE room = ?")?;
            find.query_row([key(code)], |row| row.get(0)).optional()
        };
        self.reader.run(read).await
    }
}
