//! Writing entries into the table of rooms.

use connect4_protocol::RoomCode;
use rusqlite::{Connection, ErrorCode, Result, params};

use super::entry::Entry;
use crate::store::sqlite::{atomically, code_of};

pub(super) const OVER_ANY_EARLIER: &str =
    "UPDATE rooms SET version = ?2, deadline = ?3, expires_at = ?4, record = ?5
     WHERE code = ?1 AND version < ?2";

pub(super) const OVER_THE_VERSION_BEFORE: &str =
    "UPDATE rooms SET version = ?2, deadline = ?3, expires_at = ?4, record = ?5
     WHERE code = ?1 AND version = ?2 - 1";

/// Stores entries that are sorted by room, and gives the rooms that a damaged page kept out.
pub(super) fn commit(
    connection: &Connection,
    sql: &str,
    entries: &[Entry<'_>],
) -> Result<Vec<RoomCode>> {
    let is_whole = |entries| match atomically(connection, || put(connection, sql, entries)) {
        Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) => Ok(false),
        outcome => outcome.map(|()| true),
    };
    let mut damaged = Vec::new();
    // Damage fails the whole transaction, and must not keep every other room's moves out too.
    if !entries.is_empty() && !is_whole(entries)? {
        for of_one_room in entries.chunk_by(|one, next| one.code == next.code) {
            if let (false, Some(code)) = (is_whole(of_one_room)?, code_of(of_one_room[0].code)) {
                tracing::error!("the store is damaged, and cannot take room {code}'s latest moves");
                damaged.push(code);
            }
        }
    }
    Ok(damaged)
}

fn put(connection: &Connection, sql: &str, entries: &[Entry<'_>]) -> Result<()> {
    entries.iter().try_for_each(|Entry { code, version, deadline, expires_at, record }| {
        let row = params![code, version, deadline, expires_at, record];
        connection.prepare_cached(sql)?.execute(row).map(drop)
    })
}
