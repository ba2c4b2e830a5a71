//! The SQL of the SQLite store.

use std::time::Duration;

use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Result, params};

use crate::store::{Commit, RoomRow, StoredRoom, Write, from_unix};
use crate::time::{ServiceTime, micros};

/// How many rows one step of a sweep covers. Moves wait while a step runs.
const SWEEP_STEP: i64 = 1000;

pub(super) fn commit(connection: &Connection, writes: &[Write]) -> Result<Vec<Commit>> {
    let run = |sql| connection.prepare_cached(sql)?.execute([]);
    run("BEGIN IMMEDIATE")?;
    let outcomes: Result<Vec<_>> = writes.iter().map(|write| apply(connection, write)).collect();
    let outcomes = outcomes.and_then(|outcomes| run("COMMIT").map(|_| outcomes));
    if !connection.is_autocommit() {
        run("ROLLBACK")?;
    }
    outcomes
}

fn apply(connection: &Connection, Write { room, game }: &Write) -> Result<Commit> {
    let RoomRow { code, version, deadline, expires_at, record, .. } = room;
    let sql = if *version == 1 {
        // Replays outlive their room, so their code is never given out again.
        "INSERT OR IGNORE INTO rooms SELECT ?1, ?2, ?3, ?4, ?5
         WHERE NOT EXISTS (SELECT 1 FROM games WHERE room = ?1)"
    } else {
        "UPDATE rooms SET version = ?2, deadline = ?3, expires_at = ?4, record = ?5
         WHERE code = ?1 AND version = ?2 - 1"
    };
    let deadline = deadline.map(ServiceTime::as_micros);
    let row = params![key(*code), version, deadline, expires_at.as_second(), record];
    if connection.prepare_cached(sql)?.execute(row)? == 0 {
        return Ok(Commit::Conflict);
    }
    if let Some(game) = game {
        let row = params![key(game.code), game.number, game.ended_at.as_second(), game.record];
        connection.prepare_cached("INSERT INTO games VALUES (?, ?, ?, ?)")?.execute(row)?;
    }
    Ok(Commit::Stored)
}

pub(super) fn room(connection: &Connection, code: RoomCode) -> Result<Option<StoredRoom>> {
    connection
        .prepare_cached("SELECT expires_at, record FROM rooms WHERE code = ?")?
        .query_row([key(code)], |row| {
            Ok(StoredRoom {
                expires_at: from_unix(row.get(0)?),
                record: row.get(1)?,
                elsewhere: None,
            })
        })
        .optional()
}

pub(super) fn game(
    connection: &Connection,
    code: RoomCode,
    number: u32,
) -> Result<Option<Vec<u8>>> {
    connection
        .prepare_cached("SELECT record FROM games WHERE room = ? AND number = ?")?
        .query_row(params![key(code), number], |row| row.get(0))
        .optional()
}

pub(super) fn advance_clock(connection: &Connection, credit: Duration) -> Result<ServiceTime> {
    // SQLite skips a write that changes no byte, and this one must prove that the disk works.
    let credit = micros(credit).max(1);
    connection.prepare_cached("UPDATE service_clock SET now = now + ?")?.execute([credit])?;
    service_time(connection)
}

pub(super) fn service_time(connection: &Connection) -> Result<ServiceTime> {
    let mut read = connection.prepare_cached("SELECT now FROM service_clock")?;
    read.query_row([], |row| row.get(0)).map(ServiceTime::from_micros)
}

pub(super) fn due(
    connection: &Connection,
    time: ServiceTime,
) -> Result<Vec<(RoomCode, ServiceTime)>> {
    connection
        .prepare_cached("SELECT code, deadline FROM rooms WHERE deadline <= ? ORDER BY deadline")?
        .query_map([time.as_micros()], |row| {
            let deadline = ServiceTime::from_micros(row.get(1)?);
            Ok(code_of(row.get(0)?).map(|code| (code, deadline)))
        })?
        .filter_map(Result::transpose)
        .collect()
}

pub(super) fn keep_until(connection: &Connection, code: RoomCode, until: Timestamp) -> Result<()> {
    connection
        .prepare_cached("UPDATE rooms SET expires_at = max(expires_at, ?) WHERE code = ?")?
        .execute([until.as_second(), key(code)])
        .map(drop)
}

/// A walk through a table that deletes old rows.
pub(super) struct Sweep {
    next_range: &'static str,
    delete: &'static str,
}

impl Sweep {
    pub(super) const ROOMS: Self = Self {
        next_range: "SELECT max(code), count(*) FROM
                     (SELECT code FROM rooms WHERE code > ? ORDER BY code LIMIT ?)",
        delete: "DELETE FROM rooms WHERE code > ? AND code <= ? AND expires_at <= ?",
    };
    pub(super) const GAMES: Self = Self {
        next_range: "SELECT max(room), count(*) FROM
                     (SELECT room FROM games WHERE room > ? ORDER BY room LIMIT ?)",
        delete: "DELETE FROM games WHERE room > ? AND room <= ? AND ended_at < ?",
    };

    /// Sweeps the keys just past `after`. Returns the last of them and how many rows stay.
    pub(super) fn step(
        &self,
        connection: &Connection,
        after: i64,
        cutoff: Timestamp,
    ) -> Result<Option<(i64, u64)>> {
        let (last, seen): (Option<i64>, u32) = connection
            .prepare_cached(self.next_range)?
            .query_row([after, SWEEP_STEP], |row| row.try_into())?;
        let Some(last) = last else { return Ok(None) };
        let mut delete = connection.prepare_cached(self.delete)?;
        let deleted = delete.execute([after, last, cutoff.as_second()])?;
        Ok(Some((last, u64::from(seen).saturating_sub(deleted as u64))))
    }
}

fn key(code: RoomCode) -> i64 {
    code.as_str().bytes().fold(0, |key, byte| key << 8 | i64::from(byte))
}

pub(super) fn code_of(key: i64) -> Option<RoomCode> {
    str::from_utf8(&key.to_be_bytes()).ok()?.parse().ok()
}
