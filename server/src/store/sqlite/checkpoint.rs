//! Gets the write-ahead log onto the disk and keeps it short, away from the thread that commits.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use rusqlite::Connection;
use tokio::time::MissedTickBehavior;

use super::worker::Worker;
use crate::store::StoreError;

/// Leaves the sync itself some time within the second that `--sync second` promises.
const PERIOD: Duration = Duration::from_millis(750);
/// About 16 MiB.
const LONG_LOG_FRAMES: i64 = 16_000;

pub(super) async fn keep_syncing(background: Worker, writer: Worker, log: PathBuf) {
    let mut ticks = tokio::time::interval(PERIOD);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut failing = false;
    loop {
        ticks.tick().await;
        let outcome = sync(&background, &writer, log.clone()).await;
        if let (Err(error), false) = (&outcome, failing) {
            tracing::error!(%error, "cannot sync the store");
        }
        failing = outcome.is_err();
    }
}

async fn sync(background: &Worker, writer: &Worker, log: PathBuf) -> Result<(), StoreError> {
    // A checkpoint skips its own sync while a backup is reading. SQLite holds no lock on the log
    // file, so closing this descriptor drops none.
    let sync_log =
        move |_: &_| Ok(File::options().write(true).open(log).and_then(|it| it.sync_data()));
    background.run(sync_log).await?.map_err(|error| StoreError::down(&error))?;

    // The log starts over only if no commit comes during a checkpoint, which under load takes the
    // writer itself. The second pass leaves it little to do.
    if background.run(checkpoint).await? > LONG_LOG_FRAMES {
        background.run(checkpoint).await?;
        writer.run(checkpoint).await?;
    }
    Ok(())
}

/// Returns the length of the log.
fn checkpoint(connection: &Connection) -> rusqlite::Result<i64> {
    connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get(1))
}
