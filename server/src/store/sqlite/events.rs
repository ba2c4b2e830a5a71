//! Events in SQLite.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::Sqlite;
use super::change::{Change, Notice, Occupancy};
use super::codes::{code_in, key};
use super::select::fields;
use crate::domain::time::ServiceTime;
use crate::store::{Commit, EventNews, EventStore, EventWrite, StoreError};

const NEWS: &str = "
    SELECT 'events', version, record, NULL, NULL, NULL, NULL FROM events
        WHERE code = ?1 AND status <> 'deleted'
    UNION ALL SELECT 'entrants', number, record, NULL, NULL, NULL, NULL
        FROM entrants INDEXED BY entrants_by_version WHERE event = ?1 AND version > ?2
    UNION ALL SELECT 'pairings', number, record, NULL, NULL, NULL, NULL
        FROM pairings INDEXED BY pairings_by_version WHERE event = ?1 AND version > ?2
    UNION ALL SELECT 'pending_results', number, NULL, moves, winner, reason, setup
        FROM pending_results WHERE event = ?1";

const ROWS_PER_DELETION: u32 = 200;

#[async_trait]
impl EventStore for Sqlite {
    async fn commit_event(&self, write: EventWrite) -> Result<Commit, StoreError> {
        self.writer.run_on_rooms(new_codes(&write), move |it| apply(it, &write)).await
    }

    async fn event_news(&self, code: RoomCode, after: u64) -> Result<EventNews, StoreError> {
        self.writer.fold_all_but_moves().await?;
        let worker = if after == 0 { &self.archive } else { &self.reader };
        Ok(EventNews::gather(&worker.rows(NEWS, [key(code), after.cast_signed()], fields).await?)?)
    }

    async fn events_due(
        &self,
        time: ServiceTime,
        date: Timestamp,
    ) -> Result<Vec<RoomCode>, StoreError> {
        const SQL: &str = "SELECT code FROM events WHERE due <= ?
            UNION ALL SELECT code FROM events WHERE wakes_at <= ?";
        self.reader.rows(SQL, [time.as_micros(), date.as_second()], code_in).await
    }

    async fn delete_event(&self, code: RoomCode) -> Result<bool, StoreError> {
        const SQL: &str =
            "UPDATE events SET status = 'deleted', due = NULL, wakes_at = NULL, record = x''
            WHERE code = ? AND status <> 'deleted'";
        Ok(self.writer.execute(SQL, [key(code)]).await? > 0)
    }

    async fn expire_events(
        &self,
        waiting_since: Timestamp,
        over_since: Timestamp,
        active_since: Timestamp,
    ) -> Result<u64, StoreError> {
        const EXPIRE: &str = "UPDATE events SET status = 'deleted', wakes_at = NULL, record = x''
            WHERE status = 'waiting' AND changed_at < ?1 AND (starts_at IS NULL OR starts_at < ?1)
                OR status = 'over' AND changed_at < ?2";
        const COUNT: &str = "SELECT count(*) FROM events
            WHERE status = 'running' OR status = 'waiting' AND changed_at >= ?";
        let cutoffs = [waiting_since, over_since].map(Timestamp::as_second);
        self.writer.execute(EXPIRE, cutoffs).await?;
        let count = self.archive.row(COUNT, [active_since.as_second()], |row| row.get(0)).await?;
        Ok(count.map_or(0, i64::cast_unsigned))
    }

    async fn purge_events(&self) -> Result<bool, StoreError> {
        self.writer.run(purge_some).await
    }
}

fn new_codes(write: &EventWrite) -> Vec<RoomCode> {
    let of_the_event = (write.version == 1).then_some(write.code);
    write.rooms.iter().map(|it| it.room.code).chain(of_the_event).collect()
}

/// Every check comes before the first write, so a conflict leaves nothing behind.
fn apply(connection: &Connection, write: &EventWrite) -> rusqlite::Result<Commit> {
    let EventWrite { code, version, status, due, changed_at, head, .. } = write;
    for code in new_codes(write) {
        if Occupancy::read(connection, key(code))? != Occupancy::Free {
            return Ok(Commit::Conflict);
        }
    }
    let sql = if *version == 1 {
        "INSERT INTO events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
         ON CONFLICT DO NOTHING"
    } else {
        "UPDATE events SET version = ?2, status = ?3, due = ?4, changed_at = ?5, record = ?6,
            organiser = ?7, series = ?8, place = ?9, starts_at = ?10, wakes_at = ?11
         WHERE code = ?1 AND version = ?2 - 1 AND status <> 'deleted'"
    };
    let (event, due) = (key(*code), due.map(ServiceTime::as_micros));
    let organiser = write.organiser.map(|id| id.0);
    let (changed_at, series) = (changed_at.as_second(), write.series.map(key));
    let EventWrite { place, starts_at, wakes_at, .. } = write;
    let row = params![
        event, version, status, due, changed_at, head, organiser, series, place, starts_at,
        wakes_at
    ];
    if connection.prepare_cached(sql)?.execute(row)? == 0 {
        return Ok(Commit::Conflict);
    }
    for it in &write.entrants {
        let row = params![event, it.number, version, it.player.map(|id| id.0), it.record];
        connection.prepare_cached("REPLACE INTO entrants VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
    }
    for it in &write.pairings {
        let row = params![event, it.number, version, key(it.room), it.record];
        connection.prepare_cached("REPLACE INTO pairings VALUES (?, ?, ?, ?, ?)")?.execute(row)?;
        let settle = "DELETE FROM pending_results WHERE event = ? AND number = ?";
        connection.prepare_cached(settle)?.execute([event, it.number])?;
    }
    for room in &write.rooms {
        Change::from(room.clone()).store(connection)?;
    }
    for cause in &write.causes {
        Notice::from(cause).store(connection, event)?;
    }
    Ok(Commit::Stored)
}

/// The head goes last, so that whatever a crash leaves is found again.
fn purge_some(connection: &Connection) -> rusqlite::Result<bool> {
    const NEXT: &str = "SELECT min(code) FROM events WHERE status = 'deleted'";
    let event: Option<i64> = connection.query_row(NEXT, [], |row| row.get(0))?;
    let Some(event) = event else { return Ok(false) };
    for table in ["entrants", "pairings", "pending_results"] {
        let delete = format!(
            "DELETE FROM {table} WHERE event = ?1
             AND number IN (SELECT number FROM {table} WHERE event = ?1 LIMIT ?2)"
        );
        if connection.execute(&delete, params![event, ROWS_PER_DELETION])? > 0 {
            return Ok(true);
        }
    }
    connection.execute("DELETE FROM events WHERE code = ?", [event]).map(|_| true)
}
