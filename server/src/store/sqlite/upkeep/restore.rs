//! Putting a copy in a store's place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::copy::Partial;
use super::damage::{self, Report};
use super::source::Source;
use crate::store::sqlite::file::{
    FileError, LOG_SUFFIXES, Lock, set_apart, unless_missing, with_suffix,
};
use crate::store::sqlite::journal;

/// Gives what the copy holds, and the new name of the store that was there, if any.
pub(crate) fn restore(copy: &Path, store: &Path) -> Result<(Report, Option<PathBuf>), FileError> {
    let examined = Source::open(copy).and_then(|source| Ok((damage::examine(&source)?, source)));
    let (report, source) = examined.map_err(FileError::about(copy))?;

    let store =
        unless_missing(store.canonicalize())?.map_or_else(|| std::path::absolute(store), Ok)?;
    let old = unless_missing(fs::metadata(&store))?;
    if store == source.path || old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("--store must be a file, and another than the copy").into());
    }
    let folder = store.parent().unwrap_or(&store);
    fs::create_dir_all(folder)?;
    let _lock = Lock::take(&store)?;
    let partial = Partial::of(&source, with_suffix(&store, "-restoring"))?;

    // Root often restores for a server that runs as another user.
    let owner = old.clone().map_or_else(|| fs::metadata(folder), Ok)?;
    give(&partial.file, &owner)?;
    give(&File::open(with_suffix(&store, Lock::SUFFIX))?, &owner)?;
    if let Some(old) = &old {
        partial.file.set_permissions(old.permissions())?;
    }
    let apart = set_apart(&store, &[&[""][..], &LOG_SUFFIXES, &journal::SUFFIXES].concat())?;
    partial.rename(&store)?;
    Ok((report, old.map(|_| apart)))
}

/// Only root can give a file away, and anyone else's stays their own.
#[cfg(unix)]
fn give(file: &File, like: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    match fchown(file, Some(like.uid()), Some(like.gid())) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        outcome => outcome,
    }
}

#[cfg(not(unix))]
fn give(_: &File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}
