//! The journal is what makes a room's change last: a move, a new room, a result or a line of chat
//! counts once its batch is synced here. SQLite is folded from it at leisure.

mod frame;
mod ledger;
mod log;
mod replay;
mod schema_2;
mod segment;
#[cfg(test)]
mod tests;
mod turns;
mod unfolded;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use rusqlite::Connection;

#[cfg(feature = "fuzzing")]
pub use self::frame::fuzz_journal;
pub(super) use self::ledger::Ledger;
use self::ledger::Verdict;
use self::log::Log;
pub(super) use self::replay::{Flaw, Remains, detach};
pub(super) use self::segment::SUFFIXES;
use self::segment::Segment;
pub(super) use self::turns::Turns;
use self::unfolded::Progress;
pub(super) use self::unfolded::{Moves, Unfolded};
use super::SyncMode;
use super::change::Change;
use super::file::{self, FileError, stamp};
use super::thread::Thread;
use super::transaction::atomically;
use super::writer::Writer;
use crate::metrics::CommitMetrics;
use crate::store::batch::Batcher;
use crate::store::{Commit, StoreError, filling};
use crate::supervisor::Supervisor;

pub(super) struct Journal {
    ledger: Arc<Ledger>,
    log: Thread<Log>,
    batches: Batcher<Change, Verdict>,
    writer: Writer,
    refusal: Arc<Refusal>,
    /// Why the last heartbeat failed, if it did. Clocks stand then, so nobody may play.
    failed_beat: Refusal,
}

/// Why the store as a whole takes no writes just now, if so.
#[derive(Default)]
struct Refusal(Mutex<Option<String>>);

/// Empty files, and a store that expects the first batch in them.
pub(super) struct Fresh {
    pub(super) ledger: Arc<Ledger>,
    segments: [Segment; 2],
    sync: SyncMode,
}

impl Fresh {
    /// What the files held must be in the store already.
    pub(super) fn begin(
        store: &Path,
        writer: &Connection,
        sync: SyncMode,
    ) -> Result<Self, FileError> {
        let [first, second] = segment::paths(store).map(|it| Segment::create(it, store, sync));
        let segments = [first?, second?];
        let number = frame::draw_number()?;
        let progress = Progress { folded: number, indexed: number };
        atomically(writer, || {
            ledger::set_progress(writer, Some(progress)).and_then(|()| stamp::advance(writer))
        })?;
        Ok(Self { ledger: Arc::new(Ledger::new(Unfolded::after(progress))), segments, sync })
    }
}

impl Journal {
    pub(super) fn start(
        store: &Path,
        Fresh { ledger, segments: [first, spare], sync }: Fresh,
        writer: Writer,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<(Arc<Self>, Turns), FileError> {
        let log = Log::new(first, Arc::clone(&ledger), file::connect_to_read(store)?);
        let log = Thread::start_among_sockets("sqlite-journal", log)?;
        let refusal = Arc::new(Refusal::default());
        let (thread, shared) = (log.clone(), Arc::clone(&refusal));
        let write = move |changes: Vec<_>| {
            let (thread, metrics, refusal) = (thread.clone(), metrics.clone(), Arc::clone(&shared));
            async move {
                // These may have been waiting since before a refusal.
                refusal.check()?;
                let (size, began) = (changes.len(), Instant::now());
                let verdicts = thread.run(move |log| log.append(changes)).await?;
                metrics.observe(size, began.elapsed());
                verdicts
            }
        };
        let batches =
            Batcher::start(supervisor, "writes the journal", filling::of_the_journal(), write);
        let journal = Arc::new(Self {
            ledger,
            log,
            batches,
            writer,
            refusal,
            failed_beat: Refusal::default(),
        });
        Ok((Arc::clone(&journal), Turns::new(journal, store.into(), sync, spare)))
    }

    pub(super) async fn commit(&self, mut change: Change) -> Result<Commit, StoreError> {
        loop {
            self.refusal.check().and(self.failed_beat.check())?;
            change = match self.batches.submit(change).await? {
                Verdict::Stored => return Ok(Commit::Stored),
                Verdict::Conflict => return Ok(Commit::Conflict),
                Verdict::Held(change) => change,
            };
            self.writer.worker.run(|_| Ok(())).await?;
        }
    }

    /// Looks at what SQLite may lack. A change that was given up on cannot land after this.
    pub(super) async fn look<T>(&self, look: impl FnOnce(&Unfolded) -> T) -> T {
        self.batches.settled().await;
        look(&self.ledger.unfolded())
    }

    /// Runs a heartbeat. It fails too while the journal takes nothing, and waits while that hangs.
    pub(super) async fn beat<T>(
        &self,
        write: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, StoreError> {
        self.refusal.check()?;
        self.log.run(|log| log.check()).await??;
        let outcome = write.await;
        *self.failed_beat.0.lock() = outcome.as_ref().err().map(ToString::to_string);
        outcome
    }

    /// From now on it takes nothing, for this reason, or with `None` takes changes again.
    pub(super) fn refuse(&self, cause: Option<String>) {
        *self.refusal.0.lock() = cause;
    }
}

impl Refusal {
    fn check(&self) -> Result<(), StoreError> {
        self.0.lock().clone().map_or(Ok(()), |cause| Err(StoreError::Down(cause)))
    }
}
