//! The players' conversations in PostgreSQL. They are bytes, so the database's encoding is of no account.

use async_trait::async_trait;
use connect4_protocol::RoomCode;

use super::Postgres;
use crate::store::{ChatStore, Commit, StoreError};

#[async_trait]
impl ChatStore for Postgres {
    async fn commit_chat(
        &self,
        code: RoomCode,
        said: u64,
        record: Vec<u8>,
    ) -> Result<Commit, StoreError> {
        const SQL: &str = "INSERT INTO connect4.chats SELECT code, $2, $3 FROM connect4.rooms WHERE code = $1
            ON CONFLICT (room) DO UPDATE SET said = $2, record = $3 WHERE chats.said = $2::bigint - 1
            RETURNING true";
        let rows =
            self.chat_writer.query(SQL, &[&code.as_str(), &said.cast_signed(), &record]).await;
        // Lines queue on this one connection, and a flood of them must not stop the clocks.
        Ok(Commit::stored_if(!rows.map_err(StoreError::of_one_request)?.is_empty()))
    }

    async fn chat(&self, code: RoomCode) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT record FROM connect4.chats WHERE room = $1";
        let rows = self.reader.query(SQL, &[&code.as_str()]).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }
}
