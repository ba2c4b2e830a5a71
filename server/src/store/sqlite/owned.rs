//! Opening a store for a server, whatever the last one left.

use std::fs;
use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::file::schema::{self, Kind};
use super::file::{
    FileError, LOG_SUFFIXES, Lock, connect, create_private, set_apart, stamp, sync_name,
    with_suffix,
};
use super::journal::{self, Flaw, Remains};
use super::transaction::is_damage;
use super::upkeep::way_back;

/// A store that this process alone may write, at the current schema and with its journal folded in.
pub(crate) struct OwnedFile {
    pub(crate) connection: Connection,
    pub(crate) path: PathBuf,
    pub(crate) lock: Lock,
}

impl OwnedFile {
    /// Creates the file if there is none. A file that is refused is not changed.
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        let path = create_if_missing(path)?;
        let kind = schema::kind_of(&path)?;
        let lock = Lock::take(&path)?;
        let has_journal = journal::SUFFIXES.iter().any(|it| with_suffix(&path, it).exists());
        if stamp::has_foreign_log(&path)? || has_journal && kind != Kind::Served {
            let apart = set_apart(&path, &[LOG_SUFFIXES, journal::SUFFIXES].concat())?;
            tracing::warn!(
                "the files beside the store belong to another state of it, so they are not \
                 applied, and are now {}-*",
                apart.display()
            );
        }

        let connection = connect(&path)?;
        let version = schema::known_version(&connection)?;
        connection.pragma_update(None, "synchronous", "full")?;
        let remains = Remains::beside(&path)?;
        if (1..schema::LATEST).contains(&version) {
            way_back::keep(&path, &connection, &remains)?;
        }
        let replay = remains.onto(&connection)?;
        replay.fold_into(&connection)?;
        match replay.flaw {
            None => {}
            Some(flaw @ Flaw::Missing) => tracing::warn!("the store opens, but {flaw}"),
            Some(flaw) => {
                let apart = set_apart(&path, &journal::SUFFIXES)?;
                tracing::warn!("the store opens, but {flaw}; it is now {}-*", apart.display());
            }
        }
        // Earlier releases left deleted text in the file's free space, where no erasure reaches.
        if (1..3).contains(&version)
            && let Err(error) = connection.execute_batch("VACUUM")
        {
            tracing::warn!(%error, "cannot clear the free space in the store; try `connect4 check`");
        }
        schema::migrate(&connection).map_err(|error| {
            if is_damage(&error) { FileError::TooDamagedToUpgrade(error) } else { error.into() }
        })?;
        connection.pragma_update(None, "journal_mode", "wal")?;
        stamp::draw(&connection)?;
        Ok(Self { connection, path, lock })
    }
}

/// Gives the canonical path.
fn create_if_missing(path: &Path) -> Result<PathBuf, FileError> {
    let path = std::path::absolute(path)?;
    let missing: Vec<&Path> = path.ancestors().take_while(|it| !it.exists()).collect();
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    if !path.try_exists()? {
        create_private(&path)?;
        missing.into_iter().try_for_each(sync_name)?;
    }
    Ok(path.canonicalize()?)
}
