//! The heartbeat, service time and the store's calendar in SQLite.

use std::path::Path;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use rusqlite::{Connection, Result};

use super::{Sqlite, file, journal};
use crate::domain::time::{ServiceTime, micros};
use crate::store::{Beat, EARLIEST_DATE, HealthStore, LONGEST_STOP, StoreError, from_unix_micros};

#[async_trait]
impl HealthStore for Sqlite {
    async fn advance_clock(&self, credit: Duration) -> Result<Beat, StoreError> {
        let write = self.writer.run(move |connection| advance(connection, credit));
        match &self.keeper {
            Some(keeper) => keeper.journal.beat(write).await,
            None => write.await,
        }
    }

    async fn check_space(&self) -> Result<(), StoreError> {
        let Some(path) = self.keeper.as_ref().map(|it| it.path.clone()) else { return Ok(()) };
        let outcome = self.writer.worker.run(move |_| file::check_space(&path)).await?;
        outcome.map_err(|error| StoreError::down(&error))
    }

    async fn restarts(&self, apart: Duration) -> Result<Vec<ServiceTime>, StoreError> {
        self.writer.run(move |connection| note_restart(connection, apart)).await
    }

    async fn close(&self) -> Result<(), StoreError> {
        let Some(keeper) = &self.keeper else { return Ok(()) };
        keeper.close().await
    }
}

/// The length of a store with its log and its journal.
pub(crate) fn bytes_on_disk(store: &Path) -> u64 {
    let suffixes = [""].into_iter().chain(file::LOG_SUFFIXES).chain(journal::SUFFIXES);
    suffixes.filter_map(|it| file::with_suffix(store, it).metadata().ok()).map(|it| it.len()).sum()
}

fn advance(connection: &Connection, credit: Duration) -> Result<Beat> {
    const SQL: &str = "UPDATE service_clock
        SET now = now + ?1, beat_at = ?2, calendar = iif(?2 < ?3, calendar + ?1, min(?2, max(
            calendar + ?1 * 5 / 4,
            iif(?2 - beat_at <= ?4, min(beat_at, calendar + (?2 - beat_at) * 5 / 4), 0))))";
    // SQLite skips a write that changes no byte, and this one must prove that the disk works.
    let credit = micros(credit).max(1);
    let [date, earliest] = [Timestamp::now(), EARLIEST_DATE].map(Timestamp::as_microsecond);
    connection.prepare_cached(SQL)?.execute([credit, date, earliest, micros(LONGEST_STOP)])?;
    last_beat(connection)
}

pub(super) fn last_beat(connection: &Connection) -> Result<Beat> {
    let mut read = connection.prepare_cached("SELECT now, calendar FROM service_clock")?;
    let (now, calendar) = read.query_row([], |row| row.try_into())?;
    let (time, calendar) = (ServiceTime::from_micros(now), from_unix_micros(calendar));
    Ok(Beat { time, wall_date: Timestamp::now(), calendar })
}

/// Notes a start, and lists it with those that came shortly before it.
fn note_restart(connection: &Connection, apart: Duration) -> Result<Vec<ServiceTime>> {
    const FORGET: &str = "DELETE FROM restarts
        WHERE (SELECT max(at) FROM restarts) + ? <= (SELECT now FROM service_clock)";
    connection.execute(FORGET, [micros(apart)])?;
    connection.execute("INSERT INTO restarts SELECT now FROM service_clock", [])?;
    let mut restarts = connection.prepare("SELECT at FROM restarts ORDER BY at")?;
    restarts.query_map([], |row| row.get(0).map(ServiceTime::from_micros))?.collect()
}
