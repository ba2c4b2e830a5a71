//! Writing a store, with its journal, into one new file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;
use rusqlite::backup::Backup;

use super::erasures;
use super::source::Source;
use crate::store::sqlite::file::{
    FileError, LOG_SUFFIXES, Lock, connect, create_private, schema, sync_name, with_suffix,
};
use crate::store::sqlite::journal::{self, Remains};
use crate::store::sqlite::transaction::is_damage;

/// A copy that is deleted unless it is given its real name, under which it is thus whole or absent.
pub(super) struct Partial {
    pub(super) file: File,
    pub(super) path: PathBuf,
}

/// A passing copy, at the current schema, of a store on which no server can start meanwhile.
pub(crate) struct Migrated {
    pub(crate) connection: Connection,
    _copy: Partial,
    _lock: Lock,
}

impl Partial {
    /// Replaces what an interrupted copy has left at `path`.
    pub(super) fn empty(path: PathBuf) -> Result<Self, FileError> {
        remove(&path);
        Ok(Self { file: create_private(&path)?, path })
    }

    pub(super) fn write(
        store: &Connection,
        remains: &Remains,
        path: PathBuf,
    ) -> Result<Self, FileError> {
        let partial = Self::empty(path)?;
        match store.execute("VACUUM INTO ?", [partial.path.to_string_lossy()]) {
            Err(error) if is_damage(&error) => partial.copy_pages(store)?,
            outcome => _ = outcome?,
        }
        let copy = connect(&partial.path)?;
        remains.onto(&copy)?.fold_into(&copy)?;
        journal::detach(&copy)?;
        Ok(partial)
    }

    /// Unlike `VACUUM`, this does not look into the pages, so it copies damaged ones too.
    fn copy_pages(&self, store: &Connection) -> Result<(), FileError> {
        self.file.set_len(0)?;
        let mut copy = connect(&self.path)?;
        Backup::new(store, &mut copy)?.run_to_completion(
            i32::MAX,
            Duration::from_millis(10),
            None,
        )?;
        // The first page has brought the store's mode along, but a copy has no log.
        Ok(copy.pragma_update(None, "journal_mode", "delete")?)
    }

    pub(super) fn of(source: &Source, path: PathBuf) -> Result<Self, FileError> {
        source.vouch_for(Self::write(&source.connection, &source.remains, path))
    }

    pub(super) fn rename(self, path: &Path) -> Result<(), FileError> {
        self.file.sync_all()?;
        fs::rename(&self.path, path)?;
        Ok(sync_name(&self.path)?)
    }
}

impl Drop for Partial {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

fn remove(partial: &Path) {
    for suffix in ["", "-journal"].iter().chain(&LOG_SUFFIXES) {
        _ = fs::remove_file(with_suffix(partial, suffix));
    }
}

impl Migrated {
    pub(crate) fn of(store: &Path) -> Result<Self, FileError> {
        let source = Source::open(store)?;
        let lock = Lock::take(&source.path)?;
        if !erasures::to_repeat(&source.path)?.is_empty() {
            return Err(FileError::ErasuresToRepeat);
        }
        let copy = Partial::of(&source, with_suffix(&source.path, "-copying"))?;
        let connection = connect(&copy.path)?;
        schema::migrate(&connection)?;
        Ok(Self { connection, _copy: copy, _lock: lock })
    }
}
