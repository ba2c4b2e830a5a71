//! Gets the journal into the write-ahead log, and the log into the main file, away from the threads
//! that commit. Whenever a commit might not last, it has them refused.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;
use tokio::sync::Notify;
use tokio::time::{MissedTickBehavior, interval, timeout};

use super::disk::{Disk, Trouble};
use super::file::{self, FileError, Lock};
use super::journal::{Journal, SyncMode, Turns};
use super::owned::OwnedFile;
use super::upkeep::way_back;
use super::worker::Worker;
use super::writer::Writer;
use crate::metrics::CommitMetrics;
use crate::store::StoreError;
use crate::supervisor::Supervisor;

/// Leaves the fold itself half of the second that `--sync second` promises.
const PERIOD: Duration = Duration::from_millis(500);
const HOUR: Duration = Duration::from_secs(3600);
/// A disk that takes longer than this over a sync counts as failing until it has finished.
const SLOWEST_SYNC: Duration = Duration::from_secs(3);

pub(super) struct Keeper {
    pub(super) path: PathBuf,
    pub(super) writer: Writer,
    pub(super) journal: Arc<Journal>,
    pub(super) turns: tokio::sync::Mutex<Turns>,
    pub(super) stop_syncing: Notify,
    background: Worker,
    disk: Arc<Mutex<Disk>>,
    _lock: Lock,
}

impl Keeper {
    /// Opens a store's files, and starts the threads that write them.
    pub(super) fn start(
        path: &Path,
        sync: SyncMode,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Arc<Self>, FileError> {
        let OwnedFile { connection, path, lock } = OwnedFile::open(path)?;
        // What a player has erased must not linger past the end of a log that has started over.
        connection.pragma_update(None, "journal_size_limit", 0)?;
        // A fold that outgrows the cache writes its pages twice. This holds one of a thousand results.
        connection.pragma_update(None, "cache_size", -32_768)?;
        let (journal, spare) = Journal::start(&path, connection, sync, metrics, supervisor)?;
        let connection = file::connect(&path)?;
        let disk = Arc::new(Mutex::new(Disk::open(&path, &connection)?));
        let background = Worker::start("sqlite-sync", connection)?;
        let keeper = Arc::new(Self {
            turns: Turns::new(Arc::clone(&journal), background.clone(), spare).into(),
            writer: journal.writer.clone(),
            stop_syncing: Notify::new(),
            _lock: lock,
            path,
            journal,
            background,
            disk,
        });
        let kept = Arc::clone(&keeper);
        supervisor.spawn("syncs the store", async move {
            tokio::select! {
                () = kept.keep_syncing() => {}
                () = kept.keep_tidying() => {}
                () = kept.stop_syncing.notified() => {}
            }
        });
        Ok(keeper)
    }

    async fn keep_tidying(&self) {
        loop {
            let path = self.path.clone();
            _ = self.background.run(move |_| way_back::delete_if_old(&path)).await;
            tokio::time::sleep(HOUR).await;
        }
    }

    async fn keep_syncing(&self) {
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
        self.stop_syncing.notify_one();
        self.journal.refuse(Some("the store is closed".into()));
        self.journal.look(|_| ()).await;
        // The journal goes only once a restart is sure to find all of it in the main file.
        let folded = self.writer.fold().await;
        let mut ended = self.on_disk(&self.writer.worker, Disk::settle).await.and(folded);
        if ended.is_ok() {
            ended = self.turns.lock().await.end(&self.path).await;
        }
        self.writer.set_read_only(true).await?;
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
        self.turns.lock().await.tend().await;
        Ok(())
    }

    async fn on_disk<T: Send + 'static>(
        &self,
        worker: &Worker,
        step: fn(&mut Disk, &Connection) -> Result<T, Trouble>,
    ) -> Result<T, StoreError> {
        let disk = Arc::clone(&self.disk);
        let job = move |connection: &mut Connection| {
            let disk = &mut disk.lock();
            step(disk, connection).inspect_err(|trouble| disk.note(trouble))
        };
        worker.run(job).await?.map_err(|trouble| StoreError::Down(trouble.to_string()))
    }

    // A writer that cannot take either of these has stopped, and then fails every write anyway.

    async fn refuse_writes(&self, cause: String) {
        tracing::error!("no move is taken, since it might not last: {cause}");
        self.journal.refuse(Some(cause));
        // What is saved from the trouble should have the latest moves too.
        let _ = timeout(PERIOD, self.journal.look(|_| ())).await;
        let _ = self.writer.fold().await;
        let _ = self.writer.set_read_only(true).await;
    }

    async fn allow_writes(&self) {
        let _ = self.writer.set_read_only(false).await;
        let _ = self.writer.fold().await;
        tracing::info!("all that the store holds is on the disk again");
        self.journal.refuse(None);
    }
}
