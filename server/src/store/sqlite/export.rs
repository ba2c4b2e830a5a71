//! Reading a whole store, for a copy to another kind.

use rusqlite::types::Value;
use rusqlite::{Error, Result, Statement};

use super::{OwnedFile, clock, code_of};
use crate::store::Beat;

/// The tables that are copied row for row, each with the place of its column of room codes.
pub(crate) const TABLES: [(&str, Option<usize>); 6] = [
    ("rooms", Some(0)),
    ("games", Some(0)),
    ("chats", Some(0)),
    ("quick_seats", Some(1)),
    ("seats", Some(0)),
    ("tallies", None),
];

pub(crate) struct Table<'a> {
    statement: Statement<'a>,
    code_column: Option<usize>,
}

impl<'a> Table<'a> {
    pub(crate) fn open(
        file: &'a OwnedFile,
        (name, code_column): (&str, Option<usize>),
    ) -> Result<Self> {
        Ok(Self {
            statement: file.connection.prepare(&format!("SELECT * FROM {name}"))?,
            code_column,
        })
    }

    pub(crate) fn column_names(&self) -> Vec<&str> {
        self.statement.column_names().collect()
    }

    /// Room codes come as text.
    pub(crate) fn rows(&mut self) -> Result<impl Iterator<Item = Result<Vec<Value>>>> {
        let (columns, code_column) = (self.statement.column_count(), self.code_column);
        self.statement.query_map([], move |row| {
            let value = |column| {
                if Some(column) != code_column {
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

pub(crate) fn last_beat(file: &OwnedFile) -> Result<Beat> {
    clock::read(&file.connection)
}
