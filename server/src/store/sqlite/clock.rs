//! The SQL of service time and the store's calendar.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Connection, Result};

use crate::domain::time::{ServiceTime, micros};
use crate::store::{Beat, EARLIEST_DATE, LONGEST_STOP, from_unix_micros};

pub(super) fn advance(connection: &Connection, credit: Duration) -> Result<Beat> {
    const SQL: &str = "UPDATE service_clock
        SET now = now + ?1, beat_at = ?2, calendar = iif(?2 < ?3, calendar + ?1, min(?2, max(
            calendar + ?1 * 5 / 4,
            iif(?2 - beat_at <= ?4, min(beat_at, calendar + (?2 - beat_at) * 5 / 4), 0))))";
    // SQLite skips a write that changes no byte, and this one must prove that the disk works.
    let credit = micros(credit).max(1);
    let [date, earliest] = [Timestamp::now(), EARLIEST_DATE].map(Timestamp::as_microsecond);
    connection.prepare_cached(SQL)?.execute([credit, date, earliest, micros(LONGEST_STOP)])?;
    read(connection)
}

pub(super) fn read(connection: &Connection) -> Result<Beat> {
    let mut read = connection.prepare_cached("SELECT now, calendar FROM service_clock")?;
    let (now, calendar) = read.query_row([], |row| row.try_into())?;
    let (time, calendar) = (ServiceTime::from_micros(now), from_unix_micros(calendar));
    Ok(Beat { time, wall_date: Timestamp::now(), calendar })
}

/// Notes a start, and lists it with those that came shortly before it.
pub(super) fn note_restart(connection: &Connection, apart: Duration) -> Result<Vec<ServiceTime>> {
    const FORGET: &str = "DELETE FROM restarts
        WHERE (SELECT max(at) FROM restarts) + ? <= (SELECT now FROM service_clock)";
    connection.execute(FORGET, [micros(apart)])?;
    connection.execute("INSERT INTO restarts SELECT now FROM service_clock", [])?;
    let mut restarts = connection.prepare("SELECT at FROM restarts ORDER BY at")?;
    restarts.query_map([], |row| row.get(0).map(ServiceTime::from_micros))?.collect()
}
