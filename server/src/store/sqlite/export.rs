//! Reading a whole store, for a copy to another kind.

use rusqlite::types::Value;
use rusqlite::{Error, Result, Statement};

use super::{OwnedFile, clock, code_of};
use crate::store::Beat;

/// The tables that are copied row for row, each with the place of its column of room codes.
pub(crate) const TABLES: [(&str, usize); 4] =
    [("rooms", 0), ("games", 0), ("chats", 0), ("quick_seats", 1)];

pub(crate) struct Table<'a> {
    statement: Statement<'a>,
    code_column: usize,
}

impl<'a> Table<'a> {
    pub(crate) fn open(file: &'a OwnedFile, (name, code_column): (&str, usize)) -> Result<Self> {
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
            let key = row.get(code_column)?;
            let code = code_of(key).ok_or(Error::IntegralValueOutOfRange(code_column, key))?;
            let value =
                |at| if at == code_column { Ok(code.to_string().into()) } else { row.get(at) };
            (0..columns).map(value).collect()
        })
    }
}

pub(crate) fn last_beat(file: &OwnedFile) -> Result<Beat> {
    clock::read(&file.connection)
}
