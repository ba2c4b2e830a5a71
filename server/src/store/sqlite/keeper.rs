//! Gets the journal into the write-ahead log, and the log into the main file, away from the threads
//! that commit. Whenever a commit might not last, it has them refused.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::disk::{Disk, Trouble};
use super::file::{self, FileError};
use super::journal::{Journal, Turns};
use super::upkeep::way_back;
use super::worker::Worker;
use super::writer::Writer;
use crate::store::StoreError;

/// Leaves the fold itself half of the second that `--sync second` promises.
const PERIOD: Duration = Duration::from_millis(500);
const HOUR: Duration = Duration::from_secs(3600);
/// A disk that takes longer than this over a sync counts as failing until it has finished.
const SLOWEST_SYNC: Duration = Duration::from_secs(3);

pub(super) struct Keeper {
    background: Worker,
    writer: Writer,
    journal: Arc<Journal>,
    pub(super) turns: tokio::sync::Mutex<Turns>,
    disk: Arc<Mutex<Disk>>,
    pub(super) path: PathBuf,
}

impl Keeper {
    /// Call it before `writer` commits anything.
    pub(super) fn open(
        path: &Path,
        writer: Writer,
        (journal, turns): (Arc<Journal>, Turns),
    ) -> Result<Arc<Self>, FileError> {
        let connection = file::connect(path)?;
        let disk = Arc::new(Mutex::new(Disk::open(path, &connection)?));
        let background = Worker::start("sqlite-sync", connection)?;
        let (turns, path) = (turns.into(), path.into());
        Ok(Arc::new(Self { background, writer, journal, turns, disk, path }))
    }

    pub(super) async fn keep_tidying(&self) {
        loop {
            let path = self.path.clone();
            let tidy = move |_: &_| {
                way_back::delete_if_old(&path);
                Ok(())
            };
            _ = self.background.run(tidy).await;
            tokio::time::sleep(HOUR).await;
        }
    }

    pub(super) async fn keep_syncing(&self) {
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
        let closed = String::from("the store is closed");
        self.journal.refuse(Some(closed.clone()));
        self.journal.look(|_| ()).await;
        // The journal goes only once a restart is sure to find all of it in the main file.
        let folded = self.writer.fold().await;
        let mut ended = self.on_disk(&self.writer.worker, Disk::settle).await.and(folded);
        if ended.is_ok() {
            ended = self.turns.lock().await.end(&self.background).await;
        }
        self.writer.worker.refuse_writes(closed).await?;
        self.on_disk(&self.background, Disk::settle).await.and(ended)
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
        // The log starts over only if no commit comes during a checkpoint, which under load takes
        // the writer itself. The second pass leaves it little to do.
        if self.on_disk(&self.background, Disk::sync_and_judge).await? {
            self.on_disk(&self.background, Disk::sync).await?;
            self.on_disk(&self.writer.worker, Disk::copy_log).await?;
        }
        self.turns.lock().await.tend(&self.background).await;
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
        self.journal.refuse(Some(cause.clone()));
        // What is saved from the trouble should have the latest moves too.
        let _ = timeout(PERIOD, self.journal.look(|_| ())).await;
        let _ = self.writer.fold().await;
        let _ = self.writer.worker.refuse_writes(cause).await;
    }

    async fn allow_writes(&self) {
        let _ = self.writer.worker.allow_writes().await;
        let _ = self.writer.fold().await;
        tracing::info!("all that the store holds is on the disk again");
        self.journal.refuse(None);
    }
}
