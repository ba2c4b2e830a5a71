//! Putting a copy in a store's place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::copy::Partial;
use super::damage::{self, Report};
use super::erasures::{self, Erasure};
use super::source::Source;
use crate::store::sqlite::file::{
    FileError, LOG_SUFFIXES, Lock, set_apart, unless_missing, with_suffix,
};
use crate::store::sqlite::journal;

pub(crate) struct Restored {
    pub(crate) report: Report,
    /// The last moment that the copy knows of.
    pub(crate) date: Timestamp,
    /// The new name of the store that was there.
    pub(crate) apart: Option<PathBuf>,
    /// How many erasures the next server will repeat, if a list of them was found.
    pub(crate) erasures: Option<usize>,
}

/// The list of erasures is looked for beside the copy, and among the server's `backups`.
pub(crate) fn restore(
    copy: &Path,
    store: &Path,
    backups: Option<&Path>,
) -> Result<Restored, FileError> {
    let examined = Source::open(copy).and_then(|source| Ok((damage::examine(&source)?, source)));
    let (report, source) = examined.map_err(FileError::about(copy))?;
    let date = source.date()?;
    let erasures = erasures_since(date, source.path.parent().into_iter().chain(backups))?;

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
    let suffixes = [["", erasures::TO_REPEAT], LOG_SUFFIXES, journal::SUFFIXES].concat();
    let apart = set_apart(&store, &suffixes)?;
    // They come before the store, which must never be there without them.
    let to_repeat = with_suffix(&store, erasures::TO_REPEAT);
    erasures::write(&to_repeat, erasures.as_deref().unwrap_or_default())?;
    if let Some(file) = unless_missing(File::open(to_repeat))? {
        give(&file, &owner)?;
    }
    partial.rename(&store)?;
    Ok(Restored { report, date, apart: old.map(|_| apart), erasures: erasures.map(|it| it.len()) })
}

/// `None` if none of the folders has a list.
fn erasures_since<'a>(
    date: Timestamp,
    folders: impl Iterator<Item = &'a Path>,
) -> Result<Option<Vec<Erasure>>, FileError> {
    let mut found: Option<Vec<Erasure>> = None;
    for folder in folders {
        let Some(list) = erasures::read(&folder.join(erasures::LIST))? else { continue };
        let all = found.get_or_insert_default();
        all.extend(list.into_iter().filter(|it| it.date >= date));
        all.sort_by_key(|it| it.of);
        all.dedup_by_key(|it| it.of);
    }
    Ok(found)
}

/// Only root can give a file away, and anyone else's stays their own.
#[cfg(unix)]
pub(super) fn give(file: &File, like: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    match fchown(file, Some(like.uid()), Some(like.gid())) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        outcome => outcome,
    }
}

#[cfg(not(unix))]
pub(super) fn give(_: &File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}
