//! Statements, parameters and rows in a form that both databases can take.

use connect4_protocol::RoomCode;
use rusqlite::types::{FromSql, Value, ValueRef};
use rusqlite::{Error, Result};

use crate::domain::keyring::KeyRow;
use crate::domain::player::{PlayerId, Seed};

#[derive(Clone, Copy)]
pub(crate) enum Sql {
    /// Written for PostgreSQL. SQLite reads it without the schema's name and the casts to `bigint`,
    /// and takes `= ANY ($1)` and `= ANY ($1::bytea[])` as they are meant.
    Shared(&'static str),
    Apart {
        sqlite: &'static str,
        postgres: &'static str,
    },
}

#[derive(Clone)]
pub(crate) enum Parameter {
    Number(i64),
    /// An array for PostgreSQL, and JSON for SQLite.
    Numbers(Vec<i64>),
    Bytes(Vec<u8>),
    /// An array for PostgreSQL, and JSON of hexadecimal strings for SQLite.
    Blobs(Vec<Vec<u8>>),
    Flag(bool),
    /// `None` comes before every code.
    Code(Option<RoomCode>),
    Player(PlayerId),
}

/// SQLite's values serve for both. Text is held as a blob, which is how PostgreSQL keeps names,
/// since the database's own encoding may not have their letters.
pub(crate) struct Row(pub(super) Vec<Value>);

impl Row {
    /// A field that is not a `T` is an error that counts as damage.
    pub(super) fn get<T: FromSql>(&self, column: usize) -> Result<T> {
        let field = self.0.get(column).ok_or(Error::InvalidColumnIndex(column))?;
        Ok(T::column_result(ValueRef::from(field))?)
    }

    pub(super) fn text(&self, column: usize) -> Result<Option<String>> {
        let bytes: Option<Vec<u8>> = self.get(column)?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    pub(super) fn player(&self, column: usize) -> Result<Option<PlayerId>> {
        Ok(self.get::<Option<_>>(column)?.map(PlayerId))
    }

    /// A whole row of `keys`.
    pub(super) fn key(&self) -> Result<KeyRow> {
        let (hash, player) = (PlayerId(self.get(0)?), PlayerId(self.get(1)?));
        Ok(KeyRow { hash, player, mask: Seed(self.get(2)?), taken_from: self.player(3)? })
    }

    /// The code in the first column. SQLite keeps its eight bytes as one integer.
    pub(super) fn code(&self) -> Result<RoomCode> {
        let bytes = self.get(0).map(i64::to_be_bytes).or_else(|_| self.get(0))?;
        let code = String::from_utf8_lossy(&bytes).parse();
        code.map_err(|_| Error::IntegralValueOutOfRange(0, i64::from_be_bytes(bytes)))
    }
}
