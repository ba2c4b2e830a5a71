//! Putting the journal that a process has left, or is still writing, into a store.

use std::fs;
use std::path::Path;

use rusqlite::Connection;

use super::entry::{self, Entry};
use super::files::{paths, unless_missing};
use super::fold;
use crate::store::sqlite::file::{FileError, sync_name};

/// What a store's journal held when it was read.
pub(in crate::store::sqlite) struct Remains(Vec<Vec<u8>>);

impl Remains {
    /// An entry leaves the journal only once it is in the store. So these, with any later view of
    /// the store, have every move that was made before this call.
    pub(in crate::store::sqlite) fn beside(store: &Path) -> Result<Self, FileError> {
        let files = paths(store).into_iter().map(|path| unless_missing(fs::read(path)));
        Ok(Self(files.filter_map(Result::transpose).collect::<Result<_, _>>()?))
    }

    /// An entry counts only on top of the version before it. After a power failure that one may be
    /// missing, along with the finished game that was stored with it.
    pub(in crate::store::sqlite) fn apply(&self, connection: &Connection) -> Result<(), FileError> {
        let mut entries: Vec<Entry<'_>> = Vec::new();
        for file in &self.0 {
            entries.extend(entry::read(file)?);
        }
        entries.sort_by_key(|entry| (entry.code, entry.version));
        fold::commit(connection, fold::OVER_THE_VERSION_BEFORE, &entries)?;
        Ok(())
    }
}

/// Folds in and deletes what the last process left.
pub(in crate::store::sqlite) fn recover(
    store: &Path,
    connection: &Connection,
) -> Result<(), FileError> {
    Remains::beside(store)?.apply(connection)?;
    for path in paths(store) {
        unless_missing(fs::remove_file(path))?;
    }
    // Games may go another way from here, so no power failure may bring those entries back.
    Ok(sync_name(store)?)
}
