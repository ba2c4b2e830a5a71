//! A store that is read and not changed, whether or not a server is using it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;
use rusqlite::Connection;

use crate::store::from_unix_micros;
use crate::store::sqlite::file::schema::{self, Kind};
use crate::store::sqlite::file::{
    FileError, LOG_SUFFIXES, Lock, connect_to_look, stamp, with_suffix,
};
use crate::store::sqlite::journal::Remains;

pub(super) struct Source {
    pub(super) connection: Connection,
    pub(super) remains: Remains,
    pub(super) path: PathBuf,
    /// When it was last written, if it is read without locks.
    at_rest_since: Option<SystemTime>,
}

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self, FileError> {
        let path = path.canonicalize()?;
        if schema::kind_of(&path)? == Kind::Empty {
            return Err(FileError::Damaged("the file is empty".into()));
        }
        // Under a server the files change as they are read, and can seem not to match.
        if stamp::has_foreign_log(&path)? && !Lock::is_taken(&path) {
            let log = with_suffix(&path, "-wal");
            let damage = format!("{} belongs to another state of the store", log.display());
            return Err(FileError::Damaged(damage));
        }
        let (remains, modified) = (Remains::beside(&path)?, fs::metadata(&path)?.modified()?);
        let [has_log, has_index] = LOG_SUFFIXES.map(|it| with_suffix(&path, it).exists());
        // With no parameter, even a reader makes the log and writes its index.
        let parameters = match (has_log, has_index) {
            (false, _) => "immutable=1",
            (true, true) => "readonly_shm=1",
            (true, false) => "",
        };
        let connection = connect_to_look(&path, parameters)?;
        schema::known_version(&connection)?;
        Ok(Self { connection, remains, path, at_rest_since: (!has_log).then_some(modified) })
    }

    /// When a server last ran on it. The oldest schemas do not say, but their file's date does.
    pub(super) fn date(&self) -> Result<Timestamp, FileError> {
        if schema::version(&self.connection)? < 3 {
            return Ok(fs::metadata(&self.path)?.modified()?.try_into().unwrap_or_default());
        }
        let beat = "SELECT beat_at FROM service_clock";
        Ok(from_unix_micros(self.connection.query_row(beat, [], |row| row.get(0))?))
    }

    /// Gives an outcome of reading it, unless that cannot be trusted.
    pub(super) fn vouch_for<T>(&self, outcome: Result<T, FileError>) -> Result<T, FileError> {
        let modified = fs::metadata(&self.path)?.modified()?;
        if self.at_rest_since.is_some_and(|it| it != modified) {
            Err(FileError::Changed)
        } else {
            outcome
        }
    }
}
