//! Making, finding and moving the files beside a store.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

/// SQLite's write-ahead log, and its index.
pub(crate) const LOG_SUFFIXES: [&str; 2] = ["-wal", "-shm"];

/// An open file, and where a restart will look for it.
pub(crate) struct Held {
    pub(crate) file: File,
    pub(crate) path: PathBuf,
}

pub(crate) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// `None` if there is no such file.
pub(crate) fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Private rooms' codes are in a store's files, so they are their owner's alone.
pub(crate) fn private() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true);
    options
}

pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    private().create_new(true).open(path)
}

/// Makes a new, renamed or deleted entry of a folder outlast a power failure.
pub(crate) fn sync_name(path: &Path) -> io::Result<()> {
    // A folder that cannot be opened, as on Windows, cannot be synced either.
    let folder = path.parent().and_then(|folder| File::open(folder).ok());
    match folder.map(|folder| folder.sync_all()) {
        // Some file systems do not sync folders at all.
        Some(Err(error)) if error.kind() != ErrorKind::InvalidInput => Err(error),
        _ => Ok(()),
    }
}

/// Moves the store's files with these suffixes to a name that is not in use, and gives that name.
pub(crate) fn set_apart(store: &Path, suffixes: &[&str]) -> io::Result<PathBuf> {
    let date = Timestamp::now().strftime("%Y%m%d-%H%M%S");
    let mut apart = with_suffix(store, &format!("-apart-{date}"));
    while suffixes.iter().any(|suffix| with_suffix(&apart, suffix).exists()) {
        apart = with_suffix(&apart, "+");
    }
    for suffix in suffixes {
        unless_missing(fs::rename(with_suffix(store, suffix), with_suffix(&apart, suffix)))?;
    }
    sync_name(store).map(|()| apart)
}

/// Writes a mebibyte beside the store, and deletes it.
pub(crate) fn check_space(store: &Path) -> io::Result<()> {
    let probe = with_suffix(store, "-probe");
    let written = fs::write(&probe, vec![0; 1 << 20]);
    _ = fs::remove_file(&probe);
    match written.as_ref().map_err(io::Error::kind) {
        Err(ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) => written,
        // Any other failure, such as a lack of descriptors, says nothing about space.
        _ => Ok(()),
    }
}

#[cfg(unix)]
impl Held {
    pub(crate) fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::write_all_at(&self.file, bytes, offset)
    }

    pub(crate) fn is_at_its_path(&self) -> bool {
        use std::os::unix::fs::MetadataExt;
        let identity = |file: io::Result<fs::Metadata>| file.ok().map(|it| (it.dev(), it.ino()));
        identity(fs::metadata(&self.path))
            .is_some_and(|it| Some(it) == identity(self.file.metadata()))
    }

    pub(crate) fn is_deleted(&self) -> bool {
        self.file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) == 0)
    }
}

#[cfg(not(unix))]
impl Held {
    pub(crate) fn write_at(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        io::Seek::seek(&mut &self.file, io::SeekFrom::Start(offset))?;
        io::Write::write_all(&mut &self.file, bytes)
    }

    pub(crate) fn is_at_its_path(&self) -> bool {
        self.path.exists()
    }

    /// Windows lets nobody delete a file that SQLite has open.
    pub(crate) fn is_deleted(&self) -> bool {
        false
    }
}
