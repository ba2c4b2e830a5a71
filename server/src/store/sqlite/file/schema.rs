//! What marks a file as a store, and the steps from each schema to the next.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rusqlite::Connection;

use super::{FileError, backfill};
use crate::store::sqlite::transaction::atomically;

const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Con4");
const APPLICATION_ID_OFFSET: usize = 68;
const JOURNAL_MODE_OFFSET: usize = 18;
const WITH_A_LOG: u8 = 2;

/// Step `n` takes the schema from version `n` to `n + 1`. Released steps never change.
const MIGRATIONS: &[&str] = &[
    include_str!("schema_1.sql"),
    include_str!("schema_2.sql"),
    include_str!("schema_3.sql"),
    include_str!("schema_4.sql"),
    include_str!("schema_5.sql"),
    include_str!("schema_6.sql"),
    include_str!("schema_7.sql"),
    include_str!("schema_8.sql"),
    include_str!("schema_9.sql"),
];
pub(crate) const LATEST: u32 = MIGRATIONS.len() as u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    /// No server has run on it, so it has no side files.
    Copy,
    Served,
}

/// Reads the bytes directly, since SQLite may write to a file just by opening it.
pub(crate) fn kind_of(path: &Path) -> Result<Kind, FileError> {
    let mut header = Vec::new();
    File::open(path)?.take(100).read_to_end(&mut header)?;
    let id = header.get(APPLICATION_ID_OFFSET..APPLICATION_ID_OFFSET + 4);
    if header.starts_with(b"SQLite format 3\0") && id == Some(&APPLICATION_ID.to_be_bytes()) {
        Ok(if header[JOURNAL_MODE_OFFSET] == WITH_A_LOG { Kind::Served } else { Kind::Copy })
    } else if header.is_empty() {
        Ok(Kind::Empty)
    } else {
        Err(FileError::Foreign)
    }
}

pub(crate) fn version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

pub(crate) fn known_version(connection: &Connection) -> Result<u32, FileError> {
    let version = version(connection)?;
    if version > LATEST { Err(FileError::Newer { version, known: LATEST }) } else { Ok(version) }
}

pub(crate) fn migrate(connection: &Connection) -> rusqlite::Result<()> {
    let version = version(connection)?;
    if version >= LATEST {
        return Ok(());
    }
    // A room that changes writes a whole page to the log, and is a sixth of this size.
    connection.pragma_update(None, "page_size", 1024)?;
    atomically(connection, || {
        for step in &MIGRATIONS[version as usize..] {
            connection.execute_batch(step)?;
        }
        if version < 2 {
            backfill::fill_games(connection)?;
        }
        connection.pragma_update(None, "application_id", APPLICATION_ID)?;
        connection.pragma_update(None, "user_version", LATEST)
    })
}
