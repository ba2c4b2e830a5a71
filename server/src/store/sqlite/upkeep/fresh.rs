//! A new store that is filled row for row, from a store of another kind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use connect4_protocol::RoomCode;
use rusqlite::types::Value;
use rusqlite::{Connection, Statement, params_from_iter};

use super::copy::Partial;
use super::restore::give;
use crate::store::Beat;
use crate::store::sqlite::codes::{CODES, key};
use crate::store::sqlite::file::{FileError, Lock, connect, schema, with_suffix};

/// Nothing has its name until it is [finished](Self::finish).
pub(crate) struct Fresh {
    connection: Connection,
    /// They are off meanwhile, since the rows that they would add are copied too.
    triggers: Vec<(String, String)>,
    partial: Partial,
    path: PathBuf,
    _lock: Lock,
}

pub(crate) struct Table<'a> {
    /// Their names and types.
    columns: Vec<(String, String)>,
    insert: Statement<'a>,
}

impl Fresh {
    pub(crate) fn at(path: &Path) -> Result<Self, FileError> {
        let path = std::path::absolute(path)?;
        if path.try_exists()? {
            return Err(FileError::Exists(path));
        }
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let lock = Lock::take(&path)?;
        let partial = Partial::empty(with_suffix(&path, "-copying"))?;
        let owner = fs::metadata(folder)?;
        give(&partial.file, &owner)?;
        give(&File::open(with_suffix(&path, Lock::SUFFIX))?, &owner)?;

        let connection = connect(&partial.path)?;
        schema::migrate(&connection)?;
        connection.execute_batch("BEGIN")?;
        let triggers =
            pairs(&connection, "SELECT name, sql FROM sqlite_schema WHERE type = 'trigger'")?;
        for (name, _) in &triggers {
            connection.execute_batch(&format!("DROP TRIGGER {name}"))?;
        }
        Ok(Self { connection, triggers, partial, path, _lock: lock })
    }

    pub(crate) fn table(&self, name: &str) -> rusqlite::Result<Table<'_>> {
        let columns = pairs(
            &self.connection,
            &format!("SELECT name, type FROM pragma_table_info('{name}')"),
        )?;
        let places = vec!["?"; columns.len()].join(", ");
        let insert = self.connection.prepare(&format!("INSERT INTO {name} VALUES ({places})"))?;
        Ok(Table { columns, insert })
    }

    /// Running clocks are measured against the source's service time.
    pub(crate) fn finish(self, last: Beat) -> Result<(), FileError> {
        for (_, trigger) in &self.triggers {
            self.connection.execute_batch(trigger)?;
        }
        self.connection.execute(
            "UPDATE service_clock SET now = ?, calendar = ?, beat_at = ?",
            [
                last.time.as_micros(),
                last.calendar.as_microsecond(),
                last.wall_date.as_microsecond(),
            ],
        )?;
        self.connection.execute_batch("COMMIT")?;
        drop(self.connection);
        self.partial.rename(&self.path)
    }
}

impl Table<'_> {
    pub(crate) fn columns(&self) -> Vec<&str> {
        self.columns.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// Codes come as text, and names may come as bytes. The table refuses what cannot be converted.
    pub(crate) fn add(&mut self, row: Vec<Value>) -> rusqlite::Result<()> {
        let values = row.into_iter().zip(&self.columns).map(|(value, (name, kind))| match value {
            Value::Text(text) if CODES.contains(&name.as_str()) => {
                text.parse::<RoomCode>().map_or(Value::Text(text), |code| key(code).into())
            }
            Value::Blob(bytes) if kind == "TEXT" => {
                String::from_utf8(bytes).map_or_else(|error| error.into_bytes().into(), Value::Text)
            }
            value => value,
        });
        self.insert.execute(params_from_iter(values)).map(drop)
    }
}

fn pairs(connection: &Connection, query: &str) -> rusqlite::Result<Vec<(String, String)>> {
    connection.prepare(query)?.query_map([], |row| row.try_into())?.collect()
}
