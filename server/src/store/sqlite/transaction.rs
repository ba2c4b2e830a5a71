//! Transactions, and the errors that mean damage.

use rusqlite::{Connection, Error, ErrorCode, Result};

use crate::store::StoreError;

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

/// Stores each item and then runs `work`, as one transaction. Damage fails all of that, so this
/// gives back the item that met it, which must not keep the others out too.
pub(super) fn store_each<'a, I, T>(
    connection: &Connection,
    items: &'a [I],
    store: impl Fn(&I) -> Result<()>,
    work: impl FnOnce() -> Result<T>,
) -> Result<Result<T, &'a I>> {
    let mut at = None;
    let outcome = atomically(connection, || {
        items.iter().try_for_each(|item| store(item).inspect_err(|_| at = Some(item)))?;
        work()
    });
    match (outcome, at) {
        (Err(error), Some(item)) if is_damage(&error) => Ok(Err(item)),
        (outcome, _) => outcome.map(Ok),
    }
}

/// Whether one piece of data is at fault, so that the rest may be fine.
pub(super) fn is_damage(error: &Error) -> bool {
    use ErrorCode::{ConstraintViolation, DatabaseCorrupt};
    matches!(error.sqlite_error_code(), None | Some(DatabaseCorrupt | ConstraintViolation))
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        let kind = if is_damage(&error) { Self::Damaged } else { Self::Down };
        kind(error.to_string())
    }
}
