//! Opening, checking, migrating and copying a store file.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::backfill;
use super::journal::{self, Remains};
use crate::domain::seal::Unreadable;

/// Marks a SQLite file as ours.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Con4");
const APPLICATION_ID_OFFSET: usize = 68;

/// Step `n` takes the schema from version `n` to `n + 1`. Released steps never change.
const MIGRATIONS: &[&str] = &[include_str!("schema_1.sql"), include_str!("schema_2.sql")];

#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("it is locked by another connect4 process; stop that one, or choose another --store")]
    Locked,
    #[error("it is not a connect4 store")]
    Foreign,
    #[error("it is from a newer connect4 (schema {0}, and this one knows {known})", known = MIGRATIONS.len())]
    Newer(u32),
    #[error("its journal cannot be read: {0}")]
    Journal(#[from] Unreadable),
    #[error("{0} already exists")]
    Exists(PathBuf),
    #[error("another backup is writing {0}")]
    BeingWritten(PathBuf),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

/// A store that this process alone may write, at the current schema.
pub(crate) struct OwnedFile {
    pub(super) connection: Connection,
    pub(super) path: PathBuf,
    pub(super) lock: File,
}

impl OwnedFile {
    /// Creates the file if there is none. A file that is refused is not changed.
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        let path = std::path::absolute(path)?;
        let missing: Vec<&Path> = path.ancestors().take_while(|it| !it.exists()).collect();
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        if !path.try_exists()? {
            create_private(&path)?;
            missing.into_iter().try_for_each(sync_name)?;
        }
        // Links to one file must share one lock.
        let path = path.canonicalize()?;
        check_header(&path)?;

        let lock = File::create(with_suffix(&path, "-lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => FileError::Locked,
            TryLockError::Error(error) => error.into(),
        })?;
        let (mut connection, version) = connect_checked(&path)?;
        migrate(&mut connection, version)?;
        connection.pragma_update(None, "journal_mode", "wal")?;
        journal::recover(&path, &connection)?;
        Ok(Self { connection, path, lock })
    }
}

/// Writes a consistent copy of a store that may be in use.
pub(crate) fn back_up(store: &Path, copy: &Path) -> Result<(), FileError> {
    if copy.try_exists()? {
        return Err(FileError::Exists(copy.into()));
    }
    let store = store.canonicalize()?;
    check_header(&store)?;
    let (connection, _) = connect_checked(&store)?;

    // Under its real name the copy is either whole or absent.
    let partial = with_suffix(&std::path::absolute(copy)?, ".partial");
    let in_copy =
        |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", copy.display()));
    // The lock tells a backup that is running from one that was interrupted, whose files can go.
    let lock_path = with_suffix(&partial, "-lock");
    let lock = File::create(&lock_path).map_err(in_copy)?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => FileError::BeingWritten(copy.into()),
        TryLockError::Error(error) => error.into(),
    })?;
    let remove_partial = || ["", "-journal"].map(|it| fs::remove_file(with_suffix(&partial, it)));
    let write = || {
        _ = remove_partial();
        let file = create_private(&partial).map_err(in_copy)?;
        let latest_moves = Remains::beside(&store)?;
        connection.execute("VACUUM INTO ?", [partial.to_string_lossy()])?;
        latest_moves.apply(&Connection::open(&partial)?)?;
        file.sync_all()?;
        if copy.try_exists()? {
            return Err(FileError::Exists(copy.into()));
        }
        fs::rename(&partial, copy)?;
        Ok(sync_name(&partial)?)
    };
    let outcome = write();
    _ = (remove_partial(), fs::remove_file(lock_path));
    outcome
}

/// Makes a new or renamed entry of a folder outlast a power failure.
pub(super) fn sync_name(path: &Path) -> io::Result<()> {
    // A folder that cannot be opened, as on Windows, cannot be synced either.
    let folder = path.parent().and_then(|folder| File::open(folder).ok());
    match folder.map(|folder| folder.sync_all()) {
        // Some file systems do not sync folders at all.
        Some(Err(error)) if error.kind() != ErrorKind::InvalidInput => Err(error),
        _ => Ok(()),
    }
}

/// Writes a mebibyte beside the store, and deletes it.
pub(super) fn check_space(store: &Path) -> io::Result<()> {
    let probe = with_suffix(store, "-probe");
    let written = fs::write(&probe, vec![0; 1 << 20]);
    _ = fs::remove_file(&probe);
    match written.as_ref().map_err(io::Error::kind) {
        Err(ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) => written,
        // Any other failure, such as a lack of descriptors, says nothing about space.
        _ => Ok(()),
    }
}

pub(super) fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(Duration::from_secs(1))?;
    connection.set_prepared_statement_cache_capacity(32);
    // On macOS a plain sync stops at the drive's own cache. Other systems ignore this.
    connection.pragma_update(None, "fullfsync", true)?;
    // A checkpoint on closing would rewrite a file that was only looked at.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(connection)
}

pub(super) fn connect_in_memory() -> rusqlite::Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    migrate(&mut connection, 0)?;
    Ok(connection)
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Private rooms' codes are in the file, so it is its owner's alone.
pub(super) fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Reads the bytes directly, since SQLite may write to a file just by opening it.
fn check_header(path: &Path) -> Result<(), FileError> {
    let mut header = Vec::new();
    File::open(path)?.take(100).read_to_end(&mut header)?;
    let id = header.get(APPLICATION_ID_OFFSET..APPLICATION_ID_OFFSET + 4);
    let ours =
        header.starts_with(b"SQLite format 3\0") && id == Some(&APPLICATION_ID.to_be_bytes());
    if ours || header.is_empty() { Ok(()) } else { Err(FileError::Foreign) }
}

fn connect_checked(path: &Path) -> Result<(Connection, usize), FileError> {
    let connection = connect(path)?;
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version as usize > MIGRATIONS.len() {
        return Err(FileError::Newer(version));
    }
    Ok((connection, version as usize))
}

fn migrate(connection: &mut Connection, version: usize) -> rusqlite::Result<()> {
    if version == MIGRATIONS.len() {
        return Ok(());
    }
    // Every move writes a whole page to the log, and a room is a sixth of this size.
    connection.pragma_update(None, "page_size", 1024)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for step in &MIGRATIONS[version..] {
        transaction.execute_batch(step)?;
    }
    if version < 2 {
        backfill::fill_games(&transaction)?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    transaction.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn connections_ask_macos_for_a_real_sync() {
        let folder = tempfile::tempdir().unwrap();
        let store = OwnedFile::open(&folder.path().join("new/folder/store.db")).unwrap();
        let full = store.connection.pragma_query_value(None, "fullfsync", |row| row.get(0));
        assert_eq!(full, Ok(true));
    }
}
