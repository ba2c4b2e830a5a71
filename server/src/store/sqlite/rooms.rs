//! Rooms and their conversations in SQLite.

use std::collections::HashMap;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::Sqlite;
use super::change::{Change, Chat, Row};
use super::codes::{code_in, code_of, key};
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;
use crate::store::{Commit, RoomStore, StoreError, StoredRoom, Write, from_unix};

/// Few enough that other writes pass between the steps of a sweep.
const ROOMS_PER_STEP: i64 = 1000;

#[async_trait]
impl RoomStore for Sqlite {
    async fn commit(&self, write: Write) -> Result<Commit, StoreError> {
        self.change(write.into()).await
    }

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        const SQL: &str = "SELECT version, expires_at, rooms.record, coalesce(said, 0)
            FROM rooms LEFT JOIN chats ON room = code WHERE code = ?";
        let code = key(code);
        let unfolded =
            self.unfolded(|it| Some((it.room(code).cloned(), it.chat(code).map(|it| it.said))));
        let (later, said_later) = unfolded.await.unwrap_or_default();
        let stored: Option<(i64, _, _, i64)> =
            self.reader.row(SQL, [code], |row| row.try_into()).await?;
        let said = said_later.max(stored.as_ref().map(|&(.., said)| said)).unwrap_or(0);
        // Of two that have one version, SQLite's may have been given a later expiry.
        let later =
            later.map(|Row { version, expires_at, record, .. }| (version, expires_at, record, 0));
        let latest = later.into_iter().chain(stored).max_by_key(|&(version, ..)| version);
        Ok(latest.map(|(_, expires_at, record, _)| StoredRoom {
            expires_at: from_unix(expires_at),
            record,
            said: said.cast_unsigned(),
        }))
    }

    async fn quick_room_of(&self, token: TokenHash) -> Result<Option<RoomCode>, StoreError> {
        const SQL: &str = "SELECT room FROM quick_seats WHERE token = ?";
        if let Some(room) = self.unfolded(|it| it.quick_room_of(token.as_bytes())).await {
            return Ok(code_of(room));
        }
        let room = self.reader.row(SQL, [token.as_bytes().to_vec()], |row| row.get(0)).await?;
        Ok(room.and_then(code_of))
    }

    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError> {
        const SQL: &str = "SELECT code, deadline FROM rooms WHERE deadline <= ?";
        let unfolded = self.unfolded(|it| {
            Some(Vec::from_iter(
                it.changes().filter_map(|it| it.row()).map(|it| (it.code, it.deadline)),
            ))
        });
        let unfolded = unfolded.await.unwrap_or_default();
        let stored = self.reader.rows(SQL, [time.as_micros()], |row| row.try_into()).await?;
        let deadlines: HashMap<i64, Option<i64>> = stored.into_iter().chain(unfolded).collect();
        let is_due = |(key, at): (_, Option<_>)| {
            let at = at.map(ServiceTime::from_micros).filter(|&at| at <= time)?;
            Some((code_of(key)?, at))
        };
        Ok(deadlines.into_iter().filter_map(is_due).collect())
    }

    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError> {
        self.expiries.submit((code, expires_at)).await
    }

    async fn discard(&self, code: RoomCode, record: Vec<u8>) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM rooms WHERE code = ? AND record = ?";
        let delete =
            move |connection: &Connection| connection.execute(SQL, params![key(code), record]);
        self.writer.run_on_rooms([code], delete).await.map(drop)
    }

    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError> {
        const NEXT: &str =
            "SELECT code, expires_at <= ? FROM rooms WHERE code > ? ORDER BY code LIMIT ?";
        self.writer.fold().await?;
        let (mut after, mut remaining) = (0, 0);
        loop {
            let asked = [now.as_second(), after, ROOMS_PER_STEP];
            let rooms: Vec<(i64, bool)> =
                self.archive.rows(NEXT, asked, |row| row.try_into()).await?;
            let Some(&(last, _)) = rooms.last() else { return Ok(remaining) };
            let expired =
                rooms.iter().filter_map(|&(key, is_expired)| code_of(key).filter(|_| is_expired));
            let deleted = self.delete_expired(expired.collect(), now).await?;
            (after, remaining) = (last, remaining + (rooms.len() - deleted) as u64);
        }
    }

    async fn expire_rooms_of(&self, player: PlayerId, now: Timestamp) -> Result<(), StoreError> {
        const FIND: &str =
            "SELECT code FROM seats JOIN rooms ON code = room WHERE player = ? AND expires_at <= ?";
        self.writer.fold().await?;
        let expired = self.archive.rows(FIND, (player.0, now.as_second()), code_in).await?;
        self.delete_expired(expired, now).await.map(drop)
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

impl Sqlite {
    /// Deletes those of these rooms that no move has saved meanwhile, and says how many.
    async fn delete_expired(
        &self,
        codes: Vec<RoomCode>,
        now: Timestamp,
    ) -> Result<usize, StoreError> {
        const SQL: &str = "DELETE FROM rooms WHERE code = ? AND expires_at <= ?";
        if codes.is_empty() {
            return Ok(0);
        }
        let delete = {
            let codes = codes.clone();
            move |connection: &Connection| {
                let mut delete = connection.prepare_cached(SQL)?;
                codes.into_iter().map(|code| delete.execute([key(code), now.as_second()])).sum()
            }
        };
        self.writer.run_on_rooms(codes, delete).await
    }
}
