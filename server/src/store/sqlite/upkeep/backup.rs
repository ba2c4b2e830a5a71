//! A checked copy of a store that may be in use.

use std::fs::{self, File};
use std::path::Path;

use super::copy::Partial;
use super::damage::{self, Report};
use super::source::Source;
use crate::store::sqlite::file::{FileError, lock_or, with_suffix};

/// The copy of a damaged store gets another name, so that it never passes for a good backup.
pub(crate) fn back_up(store: &Path, copy: &Path) -> Result<Report, FileError> {
    let is_free = |path: &Path| match path.try_exists()? {
        true => Err(FileError::Exists(path.into())),
        false => Ok(()),
    };
    is_free(copy)?;
    let source = Source::open(store)?;
    let partial = with_suffix(&std::path::absolute(copy)?, ".partial");
    // The lock tells a backup that is running from one that was interrupted, whose files can go.
    let lock_path = with_suffix(&partial, "-lock");
    let lock = File::create(&lock_path).map_err(FileError::about(copy))?;
    lock_or(&lock, FileError::BeingWritten(copy.into()))?;
    let write = |path: &Path| {
        let partial = Partial::of(&source, partial)?;
        is_free(path).and_then(|()| partial.rename(path))
    };
    let outcome = match damage::examine(&source) {
        Ok(report) => write(copy).map(|()| report),
        Err(FileError::Damaged(mut damage)) => {
            let path = with_suffix(copy, ".damaged");
            if write(&path).is_ok() {
                damage += &format!("\nIt is copied as it is to {}", path.display());
            }
            Err(FileError::Damaged(damage))
        }
        Err(error) => Err(error),
    };
    _ = fs::remove_file(lock_path);
    outcome
}
