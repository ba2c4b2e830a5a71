//! Reading a whole store, for a copy to another kind.

use rusqlite::types::Value;
use rusqlite::{Error, Result, Statement};

use super::clock;
use super::codes::code_of;
use super::upkeep::Migrated;
use crate::store::Beat;

/// The tables that are copied row for row, each with the places of its columns of codes.
pub(crate) const TABLES: [(&str, &[usize]); 11] = [
    ("rooms", &[0]),
    ("games", &[0]),
    ("chats", &[0]),
    ("quick_seats", &[1]),
    ("seats", &[0]),
    ("tallies", &[]),
    ("keys", &[]),
    ("events", &[0]),
    ("entrants", &[0]),
    ("pairings", &[0, 3]),
    ("pending_results", &[0]),
];

pub(crate) struct Table<'a> {
    statement: Statement<'a>,
    code_columns: &'a [usize],
}

impl<'a> Table<'a> {
    pub(crate) fn open(
        file: &'a Migrated,
        (name, code_columns): (&str, &'a [usize]),
    ) -> Result<Self> {
        Ok(Self {
            statement: file.connection.prepare(&format!("SELECT * FROM {name}"))?,
            code_columns,
        })
    }

    pub(crate) fn column_names(&self) -> Vec<&str> {
        self.statement.column_names().collect()
    }

    /// Room codes come as text.
    pub(crate) fn rows(&mut self) -> Result<impl Iterator<Item = Result<Vec<Value>>>> {
        let (columns, code_columns) = (self.statement.column_count(), self.code_columns);
        self.statement.query_map([], move |row| {
            let value = |column| {
                if !code_columns.contains(&column) {
                    return row.get(column);
                }
                let key = row.get(column)?;
                let code = code_of(key).ok_or(Error::IntegralValueOutOfRange(column, key))?;
                Ok(code.to_string().into())
            };
            (0..columns).map(value).collect()
        })
    }
}

pub(crate) fn last_beat(file: &Migrated) -> Result<Beat> {
    clock::read(&file.connection)
}
