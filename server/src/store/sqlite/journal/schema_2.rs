//! The journal that a process of schema 2 left when it was killed. Each of its frames is one row
//! of `rooms`.

use rusqlite::{Connection, Result};

use super::frame;
use crate::domain::seal::{parse, unseal};
use crate::store::sqlite::change::Row;
use crate::store::sqlite::transaction::store_each;

const FORMAT: u8 = 1;

/// The rows up to the first that is not whole, which is where a crash cut the file off.
pub(super) fn read(mut file: &[u8]) -> Vec<Row> {
    let mut rows = Vec::new();
    while let Some((sealed, rest)) = frame::split(file)
        && let Ok(row) = unseal(sealed, FORMAT).and_then(|(_, body)| parse(body))
    {
        rows.push(row);
        file = rest;
    }
    rows
}

/// A row counts only on top of the version before it. That journal was never synced, so after a
/// power failure that version may be missing, with the finished game that was stored beside it.
pub(super) fn replay(connection: &Connection, mut rows: Vec<&Row>) -> Result<()> {
    const FOLLOWS: &str = "SELECT 1 FROM rooms WHERE code = ? AND version = ? - 1";
    rows.sort_by_key(|row| (row.code, row.version));
    let store = |row: &&Row| {
        let follows = connection.prepare_cached(FOLLOWS)?.exists([row.code, row.version])?;
        if follows { row.update(connection).map(drop) } else { Ok(()) }
    };
    while let Err(&damaged) = store_each(connection, &rows, store, || Ok(()))? {
        rows.retain(|row| row.code != damaged.code);
    }
    Ok(())
}
