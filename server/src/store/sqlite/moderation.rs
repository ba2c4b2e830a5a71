//! An operator's searches and deletions in SQLite.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::{Connection, Row, params};

use super::Sqlite;
use super::codes::{code_in, key};
use crate::store::{GameNames, ModerationStore, StoreError};

#[async_trait]
impl ModerationStore for Sqlite {
    async fn rooms_after(
        &self,
        after: Option<RoomCode>,
        most: u32,
    ) -> Result<Vec<(RoomCode, Vec<u8>)>, StoreError> {
        const SQL: &str = "SELECT code, record FROM rooms WHERE code > ? ORDER BY code LIMIT ?";
        // A name that has just changed should be found, but a store that takes no writes can be searched.
        if after.is_none() {
            let _ = self.writer.fold().await;
        }
        let room = |row: &Row<'_>| Ok((code_in(row)?, row.get(1)?));
        self.archive.rows(SQL, (after.map_or(0, key), most), room).await
    }

    async fn games_after(
        &self,
        after: Option<(RoomCode, u32)>,
        most: u32,
    ) -> Result<Vec<GameNames>, StoreError> {
        const SQL: &str = "SELECT room, number, name_1, name_2 FROM games
            WHERE (room, number) > (?, ?) ORDER BY room, number LIMIT ?";
        if after.is_none() {
            let _ = self.writer.fold_all_but_moves().await;
        }
        let (room, number) = after.map_or((0, 0), |(code, number)| (key(code), number));
        let game = |row: &Row<'_>| {
            let names = [row.get(2)?, row.get(3)?];
            Ok(GameNames { code: code_in(row)?, number: row.get(1)?, names })
        };
        self.archive.rows(SQL, (room, number, most), game).await
    }

    async fn purge(&self, code: RoomCode, now: Timestamp, most: u32) -> Result<u64, StoreError> {
        const ROOM: &str = "DELETE FROM rooms WHERE code = ? AND expires_at <= ?";
        const GAMES: &str = "DELETE FROM games WHERE room = ?1
            AND number IN (SELECT number FROM games WHERE room = ?1 LIMIT ?2)";
        let delete = move |connection: &Connection| {
            connection.execute("DELETE FROM chats WHERE room = ?", [key(code)])?;
            connection.execute(ROOM, [key(code), now.as_second()])?;
            connection.execute(GAMES, params![key(code), most])
        };
        Ok(self.writer.run_on_rooms([code], delete).await? as u64)
    }
}
