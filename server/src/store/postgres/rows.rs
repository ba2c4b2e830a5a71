//! Columns on their way to the database, and fields on their way back.

use connect4_protocol::RoomCode;
use rusqlite::types::Value;
use tokio_postgres::types::Type;
use tokio_postgres::{Column, Row};

use crate::store::{StoreError, select};

/// One field of each item, as the array that `unnest` turns back into rows.
pub(crate) fn column<'a, T, F>(items: &'a [T], field: impl Fn(&'a T) -> F) -> Vec<F> {
    items.iter().map(field).collect()
}

/// The room that a row's `code` names.
pub(crate) fn code_in(row: &Row) -> Option<RoomCode> {
    row.try_get::<_, &str>("code").ok()?.parse().ok()
}

pub(super) fn fields(row: &Row) -> Result<select::Row, StoreError> {
    let field = |(index, column): (usize, &Column)| match *column.type_() {
        Type::INT8 => row.try_get::<_, Option<i64>>(index).map(Value::from),
        Type::BYTEA => row.try_get::<_, Option<Vec<u8>>>(index).map(Value::from),
        _ => row.try_get(index).map(|text: Option<String>| text.map(String::into_bytes).into()),
    };
    Ok(select::Row(row.columns().iter().enumerate().map(field).collect::<Result<_, _>>()?))
}
