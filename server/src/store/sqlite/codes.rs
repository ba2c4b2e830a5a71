//! A room's code is kept as its eight bytes, read as one integer.

use connect4_protocol::RoomCode;
use rusqlite::Row;

/// In every table, the columns of these names hold codes.
pub(super) const CODES: [&str; 4] = ["code", "room", "event", "series"];

pub(super) fn key(code: RoomCode) -> i64 {
    code.as_str().bytes().fold(0, |key, byte| key << 8 | i64::from(byte))
}

/// The room that a row's first column names.
pub(super) fn code_in(row: &Row<'_>) -> rusqlite::Result<RoomCode> {
    let key = row.get(0)?;
    code_of(key).ok_or(rusqlite::Error::IntegralValueOutOfRange(0, key))
}

pub(super) fn code_of(key: i64) -> Option<RoomCode> {
    str::from_utf8(&key.to_be_bytes()).ok()?.parse().ok()
}
