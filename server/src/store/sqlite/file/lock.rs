//! One process at a time may write a store.

use std::fs::{File, TryLockError};
use std::path::Path;

use super::{FileError, unless_missing, with_suffix};

/// Drop it only after the store's connections: closing a file ends SQLite's own locks on it.
pub(crate) struct Lock {
    _files: Vec<File>,
}

impl Lock {
    pub(crate) const SUFFIX: &str = "-lock";

    /// `store` must be canonical, so that symbolic links to one file share one lock.
    pub(crate) fn take(store: &Path) -> Result<Self, FileError> {
        let mut files = vec![File::create(with_suffix(store, Self::SUFFIX))?];
        // This one holds against hard links too, and when the other is deleted. Elsewhere it
        // would get in the way of SQLite's locks.
        if cfg!(target_os = "linux") {
            files.extend(unless_missing(File::open(store))?);
        }
        files.iter().try_for_each(|file| lock_or(file, FileError::Locked))?;
        Ok(Self { _files: files })
    }

    /// Changes nothing, but keeps a server from starting for an instant.
    pub(crate) fn is_taken(store: &Path) -> bool {
        let is_held = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        File::open(with_suffix(store, Self::SUFFIX)).is_ok_and(is_held)
    }
}

/// Locks a file, or gives `if_held` when another process has it.
pub(crate) fn lock_or(file: &File, if_held: FileError) -> Result<(), FileError> {
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => if_held,
        TryLockError::Error(error) => error.into(),
    })
}
