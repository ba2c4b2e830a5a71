//! Gets the journal into the write-ahead log, and the log onto the disk, away from the thread that
//! commits. Whenever a commit might not last, it has the writer refuse them.

use std::path::Path;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::disk::{Disk, Trouble};
use super::file::{self, FileError};
use super::journal::Journal;
use super::worker::Worker;
use crate::store::StoreError;

/// Leaves the sync itself half of the second that `--sync second` promises.
const PERIOD: Duration = Duration::from_millis(500);
/// A disk that takes longer than this over a sync counts as failing until it has finished.
const SLOWEST_SYNC: Duration = Duration::from_secs(3);
/// About 16 MiB.
const LONG_LOG_FRAMES: u64 = 16_000;

pub(super) struct Keeper {
    background: Worker,
    writer: Worker,
    journal: Option<Arc<Journal>>,
    disk: Arc<Mutex<Disk>>,
}

impl Keeper {
    /// Call it before `writer` commits anything.
    pub(super) fn open(
        path: &Path,
        writer: Worker,
        journal: Option<Arc<Journal>>,
    ) -> Result<Arc<Self>, FileError> {
        let connection = file::connect(path)?;
        let disk = Arc::new(Mutex::new(Disk::open(path, &connection)?));
        let background = Worker::start("sqlite-sync", connection)?;
        Ok(Arc::new(Self { background, writer, journal, disk }))
    }

    pub(super) async fn keep_syncing(self: Arc<Self>) {
        let mut ticks = interval(PERIOD);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            ticks.tick().await;
            let Err(mut trouble) = self.sync_in_time().await else { continue };
            self.refuse_writes(trouble.to_string()).await;
            while let Err(latest) = self.on_disk(&self.background, Disk::settle).await {
                if latest.to_string() != trouble.to_string() {
                    trouble = latest;
                    self.refuse_writes(trouble.to_string()).await;
                }
                ticks.tick().await;
            }
            self.allow_writes().await;
        }
    }

    /// Empties the journal and the log, so that the main file alone holds everything.
    pub(super) async fn close(&self) -> Result<(), StoreError> {
        let mut emptied = Ok(());
        if let Some(journal) = &self.journal {
            journal.set_suspended(true);
            // A fold that was cut short leaves both of the journal's files.
            emptied = journal.empty().await.and(journal.empty().await);
        }
        self.writer.refuse_writes("the store is closed".into()).await?;
        self.on_disk(&self.background, Disk::settle).await.and(emptied)
    }

    async fn sync_in_time(&self) -> Result<(), StoreError> {
        let mut sync = pin!(self.sync());
        if let Ok(outcome) = timeout(SLOWEST_SYNC, &mut sync).await {
            return outcome;
        }
        let cause =
            format!("cannot sync the store: the disk has not answered for {SLOWEST_SYNC:?}");
        self.refuse_writes(cause).await;
        sync.await?;
        self.allow_writes().await;
        Ok(())
    }

    async fn sync(&self) -> Result<(), StoreError> {
        // If this fails, moves go to SQLite itself, and the heartbeat reports what that says.
        if let Some(journal) = &self.journal {
            match journal.empty().await {
                Ok(()) => journal.renew_lease(),
                Err(_) => journal.end_lease(),
            }
        }
        // The log starts over only if no commit comes during a checkpoint, which under load takes
        // the writer itself. The second pass leaves it little to do.
        if self.on_disk(&self.background, Disk::sync).await?.frames > LONG_LOG_FRAMES {
            self.on_disk(&self.background, Disk::sync).await?;
            self.on_disk(&self.writer, Disk::copy_log).await?;
        }
        Ok(())
    }

    async fn on_disk<T: Send + 'static>(
        &self,
        worker: &Worker,
        step: fn(&mut Disk, &Connection) -> Result<T, Trouble>,
    ) -> Result<T, StoreError> {
        let disk = Arc::clone(&self.disk);
        let job = move |connection: &_| {
            let disk = &mut disk.lock();
            Ok(step(disk, connection).inspect_err(|trouble| disk.note(trouble)))
        };
        worker.run(job).await?.map_err(|trouble| StoreError::Down(trouble.to_string()))
    }

    // A writer that cannot take either of these has stopped, and then fails every write anyway.

    async fn refuse_writes(&self, cause: String) {
        tracing::error!("no move is taken, since it might not last: {cause}");
        if let Some(journal) = &self.journal {
            journal.set_suspended(true);
            // What is saved from the trouble should have the latest moves too.
            let _ = timeout(PERIOD, journal.settled()).await;
            let _ = journal.fold().await;
        }
        let _ = self.writer.refuse_writes(cause).await;
    }

    async fn allow_writes(&self) {
        tracing::info!("all that the store holds is on the disk again");
        let _ = self.writer.allow_writes().await;
        self.journal.iter().for_each(|journal| journal.set_suspended(false));
    }
}
