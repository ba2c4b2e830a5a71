//! Rooms in SQLite.

use std::collections::HashMap;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};

use super::journal::Journal;
use super::sweep::Sweep;
use super::{Sqlite, atomically, code_of, games, key};
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;
use crate::store::{Commit, RoomRow, RoomStore, StoreError, StoredRoom, Write, from_unix};

const EXPIRED: Sweep = Sweep {
    next_range: "SELECT max(code), count(*) FROM
                 (SELECT code FROM rooms WHERE code > ? ORDER BY code LIMIT ?)",
    delete: "DELETE FROM rooms WHERE code > ? AND code <= ? AND expires_at <= ?",
};

#[async_trait]
impl RoomStore for Sqlite {
    async fn commit(&self, mut write: Write) -> Result<Commit, StoreError> {
        if let Some(journal) = self.journal.as_ref().filter(|_| write.only_changes_its_room()) {
            let Some(refused) = journal.offer(write.room).await? else { return Ok(Commit::Stored) };
            write.room = refused;
        }
        self.commits.submit(write).await
    }

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        const SQL: &str = "SELECT version, expires_at, rooms.record, coalesce(said, 0)
            FROM rooms LEFT JOIN chats ON room = code WHERE code = ?";
        // A commit that was given up on must not land after the read that settles the doubt.
        let mut unfolded = None;
        if let Some(journal) = &self.journal {
            journal.settled().await;
            unfolded = journal.unfolded(code);
        }
        self.commits.settled().await;
        let read = move |connection: &Connection| {
            let room = connection.prepare_cached(SQL)?.query_row([key(code)], |row| {
                let (version, expires_at, record, said): (i64, _, _, i64) = row.try_into()?;
                let (expires_at, record) = match unfolded.filter(|it| it.version > version) {
                    Some(later) => (later.expires_at, later.record),
                    None => (from_unix(expires_at), record),
                };
                Ok(StoredRoom { expires_at, record, said: said.cast_unsigned() })
            });
            room.optional()
        };
        self.reader.run(read).await
    }

    async fn quick_room_of(&self, token: TokenHash) -> Result<Option<RoomCode>, StoreError> {
        let read = move |connection: &Connection| {
            let mut find =
                connection.prepare_cached("SELECT room FROM quick_seats WHERE token = ?")?;
            find.query_row([token.as_bytes()], |row| row.get(0)).optional()
        };
        self.commits.settled().await;
        Ok(self.reader.run(read).await?.and_then(code_of))
    }

    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError> {
        const SQL: &str = "SELECT code, deadline FROM rooms WHERE deadline <= ?";
        let unfolded = self.journal.as_ref().map(|it| it.unfolded_deadlines()).unwrap_or_default();
        let read = move |connection: &Connection| {
            let mut deadlines = HashMap::new();
            let mut stored = connection.prepare_cached(SQL)?;
            for row in stored.query_map([time.as_micros()], |row| row.try_into())? {
                let (key, deadline) = row?;
                let deadline = Some(ServiceTime::from_micros(deadline));
                deadlines.extend(code_of(key).map(|code| (code, deadline)));
            }
            deadlines.extend(unfolded);
            let is_due = |(code, at): (_, Option<_>)| Some((code, at.filter(|&at| at <= time)?));
            Ok(deadlines.into_iter().filter_map(is_due).collect())
        };
        self.reader.run(read).await
    }

    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError> {
        const SQL: &str = "UPDATE rooms SET expires_at = max(expires_at, ?) WHERE code = ?";
        // A later fold would put the earlier date back.
        self.release(code).await?;
        let row = [expires_at.as_second(), key(code)];
        self.writer.run(move |it| it.prepare_cached(SQL)?.execute(row)).await.map(drop)
    }

    async fn discard(&self, code: RoomCode, record: Vec<u8>) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM rooms WHERE code = ? AND record = ?";
        self.release(code).await?;
        self.writer.run(move |it| it.execute(SQL, params![key(code), record])).await.map(drop)
    }

    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError> {
        self.release_expired(now).await?;
        EXPIRED.run(&self.writer, now).await
    }
}

/// Stores a batch in one transaction.
pub(super) fn commit(
    connection: &Connection,
    journal: Option<&Journal>,
    writes: &[Write],
) -> Vec<Result<Commit, StoreError>> {
    match commit_together(connection, journal, writes).map_err(StoreError::from) {
        Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
        // One damaged room must not fail the others in its batch.
        Err(StoreError::Damaged(_)) if writes.len() > 1 => {
            writes.chunks(1).flat_map(|write| commit(connection, journal, write)).collect()
        }
        Err(error) => vec![Err(error); writes.len()],
    }
}

fn commit_together(
    connection: &Connection,
    journal: Option<&Journal>,
    writes: &[Write],
) -> rusqlite::Result<Vec<Commit>> {
    let store =
        |write: &Write| apply(connection, write, journal.and_then(|it| it.hand_over(&write.room)));
    let outcomes: Vec<Commit> = atomically(connection, || writes.iter().map(store).collect())?;
    if let Some(journal) = journal {
        writes.iter().zip(&outcomes).for_each(|(write, &it)| journal.take_back(&write.room, it));
    }
    Ok(outcomes)
}

/// `in_journal` is the version of the room that the journal has, if any.
pub(super) fn apply(
    connection: &Connection,
    write: &Write,
    in_journal: Option<i64>,
) -> rusqlite::Result<Commit> {
    let RoomRow { code, version, deadline, expires_at, record, .. } = &write.room;
    let sql = if *version == 1 {
        // Replays outlive their room, so their code is never given out again.
        "INSERT OR IGNORE INTO rooms SELECT ?1, ?2, ?3, ?4, ?5
         WHERE ?6 = 0 AND NOT EXISTS (SELECT 1 FROM games WHERE room = ?1)
            AND NOT EXISTS (SELECT 1 FROM events WHERE code = ?1)"
    } else {
        "UPDATE rooms SET version = ?2, deadline = ?3, expires_at = ?4, record = ?5
         WHERE code = ?1 AND max(version, ?6) = ?2 - 1"
    };
    let (deadline, in_journal) = (deadline.map(ServiceTime::as_micros), in_journal.unwrap_or(0));
    let row = params![key(*code), version, deadline, expires_at.as_second(), record, in_journal];
    if connection.prepare_cached(sql)?.execute(row)? == 0 {
        return Ok(Commit::Conflict);
    }
    if let Some(game) = &write.game {
        games::insert(connection, game)?;
    }
    for seat in &write.seats {
        let (player, date) = (seat.player.map(|it| it.0), seat.changed_at.as_microsecond());
        let row = params![key(*code), seat.is_host, player, seat.is_active, date];
        connection.prepare_cached("REPLACE INTO seats VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
    }
    if let Some(token) = write.quick_token {
        let row = params![token.as_bytes(), key(*code)];
        connection.prepare_cached("REPLACE INTO quick_seats VALUES (?, ?)")?.execute(row)?;
    }
    Ok(Commit::Stored)
}
