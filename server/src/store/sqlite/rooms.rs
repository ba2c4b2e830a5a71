//! Rooms in SQLite.

use std::collections::HashMap;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use super::Sqlite;
use super::change::Row;
use super::codes::{code_of, key};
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
        let read = move |connection: &Connection| {
            connection.prepare_cached(SQL)?.query_row([code], |row| row.try_into()).optional()
        };
        let stored: Option<(i64, _, _, i64)> = self.reader.query(read).await?;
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
        if let Some(room) = self.unfolded(|it| it.quick_room_of(token.as_bytes())).await {
            return Ok(code_of(room));
        }
        let read = move |connection: &Connection| {
            let mut find =
                connection.prepare_cached("SELECT room FROM quick_seats WHERE token = ?")?;
            find.query_row([token.as_bytes()], |row| row.get(0)).optional()
        };
        Ok(self.reader.query(read).await?.and_then(code_of))
    }

    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError> {
        const SQL: &str = "SELECT code, deadline FROM rooms WHERE deadline <= ?";
        let unfolded = self.unfolded(|it| {
            Some(Vec::from_iter(
                it.changes().filter_map(|it| it.row()).map(|it| (it.code, it.deadline)),
            ))
        });
        let unfolded = unfolded.await.unwrap_or_default();
        let read = move |connection: &Connection| {
            let mut stored = connection.prepare_cached(SQL)?;
            let stored = stored.query_map([time.as_micros()], |row| row.try_into())?;
            let mut deadlines: HashMap<i64, Option<i64>> = stored.collect::<Result<_, _>>()?;
            deadlines.extend(unfolded);
            let is_due = |(key, at): (_, Option<_>)| {
                let at = at.map(ServiceTime::from_micros).filter(|&at| at <= time)?;
                Some((code_of(key)?, at))
            };
            Ok(deadlines.into_iter().filter_map(is_due).collect())
        };
        self.reader.query(read).await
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
            let read = move |connection: &Connection| {
                let mut next = connection.prepare_cached(NEXT)?;
                next.query_map([now.as_second(), after, ROOMS_PER_STEP], |row| row.try_into())?
                    .collect()
            };
            let rooms: Vec<(i64, bool)> = self.archive.query(read).await?;
            let Some(&(last, _)) = rooms.last() else { return Ok(remaining) };
            let expired =
                rooms.iter().filter_map(|&(key, is_expired)| code_of(key).filter(|_| is_expired));
            let deleted = self.delete_expired(expired.collect(), now).await?;
            (after, remaining) = (last, remaining + (rooms.len() - deleted) as u64);
        }
    }
}

impl Sqlite {
    /// Deletes those of these rooms that no move has saved meanwhile, and says how many.
    pub(super) async fn delete_expired(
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
