//! The kinds of connection to a store.

use std::path::Path;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Result};

use super::schema;

pub(crate) fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(Duration::from_secs(1))?;
    connection.set_prepared_statement_cache_capacity(48);
    // On macOS a plain sync stops at the drive's own cache. Other systems ignore this.
    connection.pragma_update(None, "fullfsync", true)?;
    // What a player has erased must not linger in the file's free space.
    connection.pragma_update(None, "secure_delete", true)?;
    // Checkpoints are the keeper's, which first looks whether the files are whole.
    connection.pragma_update(None, "wal_autocheckpoint", 0)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(connection)
}

/// For a server's reads.
pub(crate) fn connect_to_read(path: &Path) -> Result<Connection> {
    let connection = connect(path)?;
    connection.pragma_update(None, "query_only", true)?;
    // Every commit empties a reader's cache, so a larger one would be of no use.
    connection.pragma_update(None, "cache_size", -128)?;
    // The first read opens the log, which must not wait for a time when descriptors have run out.
    schema::version(&connection)?;
    Ok(connection)
}

/// Cannot write the store. `parameters` are SQLite's own: see <https://sqlite.org/uri.html>.
pub(crate) fn connect_to_look(path: &Path, parameters: &str) -> Result<Connection> {
    let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{path}?{parameters}"), flags)
}

pub(crate) fn connect_in_memory() -> Result<Connection> {
    let connection = Connection::open_in_memory()?;
    schema::migrate(&connection)?;
    Ok(connection)
}

#[cfg(test)]
mod tests {
    use crate::store::sqlite::owned::OwnedFile;

    #[test]
    fn connections_ask_macos_for_a_real_sync() {
        let folder = tempfile::tempdir().unwrap();
        let store = OwnedFile::open(&folder.path().join("new/folder/store.db")).unwrap();
        let full = store.connection.pragma_query_value(None, "fullfsync", |row| row.get(0));
        assert_eq!(full, Ok(true));
    }
}
