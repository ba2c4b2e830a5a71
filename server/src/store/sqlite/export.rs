//! Reading a whole store, for a copy to another kind.

use rusqlite::types::Value;
use rusqlite::{Error, Result, Statement};

use super::codes::{CODES, code_of};
use super::health::last_beat;
use super::upkeep::Migrated;
use crate::store::Beat;

/// The tables that are copied row for row.
pub(crate) const TABLES: [&str; 23] = [
    "rooms",
    "games",
    "chats",
    "quick_seats",
    "seats",
    "tallies",
    "keys",
    "events",
    "entrants",
    "pairings",
    "pending_results",
    "secrets",
    "blocks",
    "subscriptions",
    "notices",
    "ratings",
    "listings",
    "leaders",
    "floors",
    "reports",
    "reported",
    "restrictions",
    "addresses",
];

impl Migrated {
    pub(crate) fn select_all(&self, table: &str) -> Result<Statement<'_>> {
        self.connection.prepare(&format!("SELECT * FROM {table}"))
    }

    pub(crate) fn last_beat(&self) -> Result<Beat> {
        last_beat(&self.connection)
    }
}

/// Codes come as text.
pub(crate) fn rows(table: &mut Statement<'_>) -> Result<impl Iterator<Item = Result<Vec<Value>>>> {
    let are_codes = Vec::from_iter(table.column_names().map(|name| CODES.contains(&name)));
    table.query_map([], move |row| {
        let value = |(column, &is_code): (usize, &bool)| {
            if !is_code {
                return row.get(column);
            }
            let Some(key) = row.get(column)? else { return Ok(Value::Null) };
            Ok(code_of(key).ok_or(Error::IntegralValueOutOfRange(column, key))?.to_string().into())
        };
        are_codes.iter().enumerate().map(value).collect()
    })
}
