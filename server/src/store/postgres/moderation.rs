//! An operator's searches and deletions in PostgreSQL.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use tokio_postgres::Row;

use super::Postgres;
use super::rows::{game_number_in, name_in, required_code_in};
use crate::store::{GameNames, ModerationStore, StoreError};

#[async_trait]
impl ModerationStore for Postgres {
    async fn rooms_after(
        &self,
        after: Option<RoomCode>,
        most: u32,
    ) -> Result<Vec<(RoomCode, Vec<u8>)>, StoreError> {
        const SQL: &str =
            "SELECT code, record FROM connect4.rooms WHERE code > $1 ORDER BY code LIMIT $2";
        let after = after.as_ref().map_or("", RoomCode::as_str);
        let rows = self.ask_archive(SQL, &[&after, &i64::from(most)]).await?;
        rows.iter().map(|row| Ok((required_code_in(row)?, row.try_get("record")?))).collect()
    }

    async fn games_after(
        &self,
        after: Option<(RoomCode, u32)>,
        most: u32,
    ) -> Result<Vec<GameNames>, StoreError> {
        const SQL: &str = "SELECT room AS code, number, name_1, name_2 FROM connect4.games
            WHERE (room, number) > ($1, $2) ORDER BY room, number LIMIT $3";
        let (room, number) = after.as_ref().map_or(("", 0), |(code, it)| (code.as_str(), *it));
        let rows = self.ask_archive(SQL, &[&room, &i64::from(number), &i64::from(most)]).await?;
        let game = |row: &Row| {
            let names = [name_in(row, "name_1")?, name_in(row, "name_2")?];
            Ok(GameNames { code: required_code_in(row)?, number: game_number_in(row)?, names })
        };
        rows.iter().map(game).collect()
    }

    async fn purge(&self, code: RoomCode, now: Timestamp, most: u32) -> Result<u64, StoreError> {
        const ROOM: &str = "DELETE FROM connect4.rooms WHERE code = $1 AND expires_at <= $2";
        const GAMES: &str = "DELETE FROM connect4.games WHERE room = $1 AND number = ANY (ARRAY(
                SELECT number FROM connect4.games WHERE room = $1 ORDER BY number LIMIT $2 FOR UPDATE))
            RETURNING true";
        let code = code.as_str();
        self.ask_archive("DELETE FROM connect4.chats WHERE room = $1", &[&code]).await?;
        self.ask_archive(ROOM, &[&code, &now.as_second()]).await?;
        Ok(self.ask_archive(GAMES, &[&code, &i64::from(most)]).await?.len() as u64)
    }
}
