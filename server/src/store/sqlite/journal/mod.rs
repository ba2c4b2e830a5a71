//! The journal is what makes a room's change last: a move, a new room, a result or a line of chat
//! counts once its batch is synced here. SQLite is folded from it at leisure.

mod frame;
#[cfg(any(test, feature = "fuzzing"))]
mod fuzz;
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

use rusqlite::Connection;

#[cfg(feature = "fuzzing")]
pub(crate) use self::fuzz::fuzz_journal;
pub(super) use self::ledger::Ledger;
use self::ledger::{Refusal, Verdict};
use self::log::Log;
pub(super) use self::replay::{Flaw, Remains, detach};
pub(super) use self::segment::SUFFIXES;
use self::segment::Segment;
pub(crate) use self::segment::SyncMode;
pub(super) use self::turns::Turns;
use self::unfolded::Progress;
pub(super) use self::unfolded::{Moves, Unfolded};
use super::change::Change;
use super::file::{self, FileError, stamp};
use super::transaction::atomically;
use super::worker::Worker;
use super::writer::Writer;
use crate::metrics::CommitMetrics;
use crate::store::batch::Batcher;
use crate::store::spacing::Spacing;
use crate::store::{Commit, StoreError};
use crate::supervisor::Supervisor;

pub(crate) struct Journal {
    pub(super) writer: Writer,
    ledger: Arc<Ledger>,
    log: Worker<Log>,
    batches: Batcher<Change, Verdict>,
    /// Why the last heartbeat failed, if it did. Clocks stand then, so nobody may play.
    failed_beat: Refusal,
}

impl Journal {
    /// Begins with empty files, so what they held must be in the store already. `connection` becomes
    /// the writer's. It also gives the file that is not in use.
    pub(super) fn start(
        store: &Path,
        connection: Connection,
        sync: SyncMode,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<(Arc<Self>, Segment), FileError> {
        let [first, spare] = segment::paths(store).map(|it| Segment::create(it, store, sync));
        let (first, spare, number) = (first?, spare?, frame::draw_number()?);
        let progress = Progress { folded: number, indexed: number };
        atomically(&connection, || {
            ledger::set_progress(&connection, Some(progress))?;
            stamp::advance(&connection)
        })?;
        let ledger = Arc::new(Ledger::new(Unfolded::after(progress)));
        let worker = Worker::start("sqlite", connection)?;
        let writer = Writer { worker, ledger: Some(Arc::clone(&ledger)) };
        let log = Log::new(first, Arc::clone(&ledger), file::connect_to_read(store)?);
        let log = Worker::start_among_sockets("sqlite-journal", log)?;
        let (thread, shared) = (log.clone(), Arc::clone(&ledger));
        let write = move |changes: Vec<_>| {
            let (thread, metrics, ledger) = (thread.clone(), metrics.clone(), Arc::clone(&shared));
            async move {
                // These may have been waiting since before a refusal.
                ledger.refusal.check()?;
                let (size, began) = (changes.len(), Instant::now());
                let verdicts = thread.run(move |log| log.append(changes)).await?;
                metrics.observe(size, began.elapsed());
                verdicts
            }
        };
        let spacing = (sync == SyncMode::Always).then(Spacing::new);
        let batches = Batcher::start_spaced(supervisor, "writes the journal", spacing, write);
        let journal = Self { writer, ledger, log, batches, failed_beat: Refusal::default() };
        Ok((Arc::new(journal), spare))
    }

    pub(super) async fn commit(&self, mut change: Change) -> Result<Commit, StoreError> {
        loop {
            self.ledger.refusal.check().and(self.failed_beat.check())?;
            change = match self.batches.submit(change).await? {
                Verdict::Stored => return Ok(Commit::Stored),
                Verdict::Conflict => return Ok(Commit::Conflict),
                Verdict::Held(change) => change,
            };
            self.writer.worker.run(|_| ()).await?;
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
        self.ledger.refusal.check()?;
        self.log.run(|log| log.check()).await??;
        let outcome = write.await;
        self.failed_beat.set(outcome.as_ref().err().map(ToString::to_string));
        outcome
    }

    /// From now on it takes nothing, for this reason, or with `None` takes changes again.
    pub(super) fn refuse(&self, cause: Option<String>) {
        self.ledger.refusal.set(cause);
    }
}
