//! The copy that is kept for a week after a migration, from which the earlier release can start.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rusqlite::Connection;

use super::copy::Partial;
use crate::store::sqlite::file::{FileError, with_suffix};
use crate::store::sqlite::journal::Remains;

const SUFFIX: &str = "-before-upgrade";
/// It holds the names that players erase after the upgrade, so it cannot stay.
const DAYS: u64 = 7;

pub(crate) fn keep(
    store: &Path,
    connection: &Connection,
    remains: &Remains,
) -> Result<(), FileError> {
    let path = with_suffix(store, SUFFIX);
    Partial::write(connection, remains, with_suffix(&path, ".partial"))
        .and_then(|copy| copy.rename(&path))
        .map_err(FileError::about(&path))?;
    tracing::warn!(
        "upgrading the store; the earlier release can start from the copy {}, which is deleted \
         after {DAYS} days",
        path.display()
    );
    Ok(())
}

pub(crate) fn delete_if_old(store: &Path) {
    let path = with_suffix(store, SUFFIX);
    let Ok(made) = fs::metadata(&path).and_then(|it| it.modified()) else { return };
    // A copy from the future was made under a wrong date, and would otherwise stay for years.
    let age = made.elapsed().unwrap_or_else(|ahead| ahead.duration());
    if age >= Duration::from_secs(DAYS * 24 * 60 * 60) && fs::remove_file(&path).is_ok() {
        tracing::info!("deleted {}, the copy from before the upgrade", path.display());
    }
}
