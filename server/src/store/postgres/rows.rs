//! Columns on their way to the database, and fields on their way back.

use connect4_protocol::RoomCode;
use tokio_postgres::Row;

use crate::store::StoreError;

/// One field of each item, as the array that `unnest` turns back into rows.
pub(crate) fn column<'a, T, F>(items: &'a [T], field: impl Fn(&'a T) -> F) -> Vec<F> {
    items.iter().map(field).collect()
}

/// The room that a row's `code` names.
pub(crate) fn code_in(row: &Row) -> Option<RoomCode> {
    row.try_get::<_, &str>("code").ok()?.parse().ok()
}

/// Like [`code_in`], for a reader that would lose its place if it passed over a row.
pub(super) fn required_code_in(row: &Row) -> Result<RoomCode, StoreError> {
    code_in(row).ok_or_else(|| StoreError::Damaged("a stored room code is not one".into()))
}

pub(super) fn game_number_in(row: &Row) -> Result<u32, StoreError> {
    let number = row.try_get::<_, i64>("number")?.try_into();
    number.map_err(|_| StoreError::Damaged("a stored game's number is out of range".into()))
}

/// Names are kept as UTF-8 bytes, since the database's own encoding may not have their letters.
pub(super) fn name_in(row: &Row, column: &str) -> Result<Option<String>, StoreError> {
    let bytes: Option<&[u8]> = row.try_get(column)?;
    Ok(bytes.map(|bytes| String::from_utf8_lossy(bytes).into_owned()))
}
