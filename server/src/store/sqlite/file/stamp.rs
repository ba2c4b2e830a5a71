//! Ties a write-ahead log to the state of the store that it follows.
//!
//! SQLite applies any log that it finds beside a file, and one from another state ruins it. So each
//! transaction raises a number in the store, and each start draws a new one.

use std::fs::File;
use std::path::Path;

use rusqlite::{Connection, Result};

use super::schema::{self, Kind};
use super::{FileError, connect_to_look, unless_missing, with_suffix};
use crate::store::sqlite::transaction::atomically;
use crate::store::sqlite::wal;

/// What the number is found by in a page of the log. No text can hold these bytes.
const MARK: [u8; 8] = *b"\xffCon4\xfeS\xfd";

/// Call it in a transaction.
pub(crate) fn advance(connection: &Connection) -> Result<()> {
    write(connection, read(connection)?.wrapping_add(1))
}

/// Makes this run's log unlike that of any other run from the same copy.
pub(crate) fn draw(connection: &Connection) -> Result<(), FileError> {
    // The first of the two links the log to the file.
    atomically(connection, || advance(connection))?;
    Ok(write(connection, getrandom::u64()?)?)
}

/// Whether the store has a log that follows on another state. No server may be writing it.
pub(crate) fn has_foreign_log(store: &Path) -> Result<bool, FileError> {
    let Some(log) = unless_missing(File::open(with_suffix(store, "-wal")))? else {
        return Ok(false);
    };
    let (mut has_frames, mut stamps) = (false, Vec::new());
    wal::read(&log, 0..u64::MAX, |frame| {
        has_frames = true;
        stamps.extend(frame.page().windows(16).find_map(number_in));
    })?;
    if schema::kind_of(store)? != Kind::Served {
        return Ok(has_frames);
    }
    let without_the_log = connect_to_look(store, "immutable=1").and_then(|connection| {
        if schema::version(&connection)? < 3 { Ok(0) } else { read(&connection) }
    });
    // A file that makes no sense by itself is in the middle of a checkpoint, and needs its log.
    let (Ok(stamp), Some(&first)) = (without_the_log, stamps.first()) else { return Ok(false) };
    Ok(first != stamp.wrapping_add(1) && !stamps.contains(&stamp))
}

fn number_in(stamp: &[u8]) -> Option<u64> {
    stamp.strip_prefix(&MARK)?.try_into().ok().map(u64::from_be_bytes)
}

fn read(connection: &Connection) -> Result<u64> {
    let mut read = connection.prepare_cached("SELECT stamp FROM stamp")?;
    let stamp: Vec<u8> = read.query_row([], |row| row.get(0))?;
    number_in(&stamp).ok_or(rusqlite::Error::InvalidQuery)
}

fn write(connection: &Connection, number: u64) -> Result<()> {
    let stamp = [MARK, number.to_be_bytes()].concat();
    connection.prepare_cached("UPDATE stamp SET stamp = ?")?.execute([stamp]).map(drop)
}
