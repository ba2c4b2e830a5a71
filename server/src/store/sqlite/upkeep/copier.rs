//! Checked copies that a server makes of its own store.

use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rusqlite::{Connection, InterruptHandle};

use super::copy::Partial;
use super::damage::{self, Report};
use crate::store::sqlite::file::{FileError, connect_to_look, unless_missing};
use crate::store::sqlite::journal::Remains;

/// It reads the store only through SQLite: to close the file itself would end the server's locks.
pub(crate) struct Copier {
    store: PathBuf,
    connection: Mutex<Connection>,
    interruption: InterruptHandle,
}

impl Copier {
    pub(crate) fn of(store: &Path) -> Result<Self, FileError> {
        let store = store.canonicalize()?;
        let connection = connect_to_look(&store, "")?;
        // A copy reads each page once.
        connection.pragma_update(None, "cache_size", -128)?;
        let interruption = connection.get_interrupt_handle();
        Ok(Self { store, connection: connection.into(), interruption })
    }

    /// Writes `partial` and checks it. Then it becomes `whole`, or else `damaged`, of which only
    /// the latest is kept.
    pub(crate) fn copy(
        &self,
        partial: PathBuf,
        whole: &Path,
        damaged: &Path,
    ) -> Result<Report, FileError> {
        // A copy that filled the store's own disk would stop every game.
        let needed = 2 * fs::metadata(&self.store)?.len();
        if fs4::available_space(partial.parent().unwrap_or(&partial))? < needed {
            return Err(FileError::NoRoomToCopy);
        }
        let remains = Remains::beside(&self.store)?;
        let copy = Partial::write(&self.connection.lock(), &remains, partial)?;
        match damage::check(&copy.path) {
            Ok(report) => {
                copy.rename(whole)?;
                unless_missing(fs::remove_file(damaged))?;
                Ok(report)
            }
            Err(FileError::Damaged(damage)) => {
                copy.rename(damaged)?;
                let path = damaged.display();
                Err(FileError::Damaged(format!("{damage}\nIt is copied as it is to {path}")))
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn interrupt(&self) {
        self.interruption.interrupt();
    }
}
