//! Transactions, and the errors that mean damage.

use rusqlite::{Connection, Error, ErrorCode, Result};

/// Runs `work` as one transaction.
pub(super) fn atomically<T>(
    connection: &Connection,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let run = |sql| connection.prepare_cached(sql)?.execute([]);
    run("BEGIN IMMEDIATE")?;
    let outcome = work().and_then(|outcome| run("COMMIT").map(|_| outcome));
    if !connection.is_autocommit() {
        run("ROLLBACK")?;
    }
    outcome
}

/// Whether one piece of data is at fault, so that the rest may be fine.
pub(super) fn is_damage(error: &Error) -> bool {
    use ErrorCode::{ConstraintViolation, DatabaseCorrupt};
    matches!(error.sqlite_error_code(), None | Some(DatabaseCorrupt | ConstraintViolation))
}
