//! The players' conversations in SQLite.

use async_trait::async_trait;
use connect4_protocol::RoomCode;

use super::Sqlite;
use super::change::{Change, Chat};
use super::codes::key;
use crate::store::{ChatStore, Commit, StoreError};

#[async_trait]
impl ChatStore for Sqlite {
    async fn commit_chat(
        &self,
        code: RoomCode,
        said: u64,
        record: Vec<u8>,
    ) -> Result<Commit, StoreError> {
        self.change(Change::Chat(Chat { room: key(code), said: said.cast_signed(), record })).await
    }

    async fn chat(&self, code: RoomCode) -> Result<Option<Vec<u8>>, StoreError> {
        if let Some(record) = self.unfolded(|it| Some(it.chat(key(code))?.record.clone())).await {
            return Ok(Some(record));
        }
        self.reader
            .row("SELECT record FROM chats WHERE room = ?", [key(code)], |it| it.get(0))
            .await
    }
}
