//! Putting a copy in a store's place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::copy::Partial;
use super::damage::{self, Report};
use super::erasures::{self, Erasure, List};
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
    /// How many erasures the next server will repeat.
    pub(crate) erasures: usize,
    /// Whether a list of them reaches back to the copy's date.
    pub(crate) are_all_erasures: bool,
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
    let (list, are_all_erasures) =
        erasures_since(date, source.path.parent().into_iter().chain(backups))?;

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
    erasures::write(&to_repeat, &list)?;
    if let Some(file) = unless_missing(File::open(to_repeat))? {
        give(&file, &owner)?;
    }
    partial.rename(&store)?;
    let (apart, erasures) = (old.map(|_| apart), list.erasures.len());
    Ok(Restored { report, date, apart, erasures, are_all_erasures })
}

/// Those that the folders' lists have, and whether they are sure to be all.
fn erasures_since<'a>(
    date: Timestamp,
    folders: impl Iterator<Item = &'a Path>,
) -> Result<(List, bool), FileError> {
    let (mut erasures, mut are_all) = (Vec::new(), false);
    for folder in folders {
        let list = erasures::read(&folder.join(erasures::LIST))?;
        are_all |= list.begun.is_some_and(|begun| begun <= date);
        erasures.extend(list.erasures.into_iter().filter(|it| it.date >= date));
    }
    erasures.sort_by_key(Erasure::turn);
    erasures.dedup_by_key(|it| it.turn());
    Ok((List { begun: None, erasures }, are_all))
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
