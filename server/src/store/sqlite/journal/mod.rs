//! A cheaper way to store a move: it is appended to a file, and folded into SQLite with many others
//! before the next sync.
//!
//! The journal is never synced. It is what outlasts the death of the process, and SQLite is what
//! outlasts a power failure. A write that the journal does not take goes to SQLite as usual.

mod entry;
mod files;
mod fold;
mod recent;
mod replay;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use connect4_protocol::RoomCode;
use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::Connection;

use self::entry::Entry;
#[cfg(feature = "fuzzing")]
pub use self::entry::fuzz_journal;
use self::files::Files;
use self::recent::Recent;
pub(super) use self::replay::{Remains, recover};
use super::thread::Thread;
use super::worker::Worker;
use crate::domain::time::ServiceTime;
use crate::metrics::CommitMetrics;
use crate::store::batch::Batcher;
use crate::store::{Commit, RoomRow, StoreError, filling};
use crate::supervisor::Supervisor;

/// How long after a fold the journal takes moves. It is all that a power failure may lose.
const LEASE: Duration = Duration::from_secs(1);
/// Few enough that the end of a game, which waits for the same thread, is not held up.
const ROOMS_PER_STEP: usize = 256;
/// A room's first move after a rest this long goes to SQLite.
const MEMORY: Duration = Duration::from_secs(120);

pub(super) struct Journal {
    recent: Arc<Mutex<Recent>>,
    files: Thread<Files>,
    /// Gives back a row that it does not take.
    appends: Batcher<RoomRow, Option<RoomRow>>,
    writer: Worker,
    has_failed_to_fold: AtomicBool,
}

impl Journal {
    pub(super) fn start(
        store: &Path,
        writer: Worker,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> io::Result<Arc<Self>> {
        let files = Thread::start_among_sockets("sqlite-journal", Files::beside(store)?)?;
        let recent = Arc::new(Mutex::new(Recent::default()));
        let (thread, shared) = (files.clone(), Arc::clone(&recent));
        let write = move |rows: Vec<_>| {
            let (thread, recent, metrics) = (thread.clone(), Arc::clone(&shared), metrics.clone());
            async move {
                let (size, began) = (rows.len(), Instant::now());
                let refused = thread.run(move |files| append(files, &recent, rows)).await?;
                metrics.observe(size, began.elapsed());
                Ok(refused.into_iter().map(Ok).collect())
            }
        };
        let appends =
            Batcher::start(supervisor, "writes the journal", filling::of_the_journal(), write);
        let shared = Arc::clone(&recent);
        supervisor.spawn("forgets idle rooms", async move {
            loop {
                tokio::time::sleep(MEMORY).await;
                shared.lock().forget_idle();
            }
        });
        Ok(Arc::new(Self { recent, files, appends, writer, has_failed_to_fold: false.into() }))
    }

    /// Stores a room's next version, or gives it back.
    pub(super) async fn offer(&self, row: RoomRow) -> Result<Option<RoomRow>, StoreError> {
        if !self.recent.lock().can_take(&row) {
            return Ok(Some(row));
        }
        self.appends.submit(row).await
    }

    /// See [`Batcher::settled`].
    pub(super) async fn settled(&self) {
        self.appends.settled().await;
    }

    /// Read this before SQLite, and take whichever has the later version.
    pub(super) fn unfolded(&self, code: RoomCode) -> Option<RoomRow> {
        self.recent.lock().unfolded().get(&code).cloned()
    }

    pub(super) fn unfolded_deadlines(&self) -> Vec<(RoomCode, Option<ServiceTime>)> {
        self.recent.lock().unfolded().values().map(|row| (row.code, row.deadline)).collect()
    }

    /// Call it in the transaction that is to store `next`. It gives the journal's version of the
    /// room, which counts in place of SQLite's if it is later.
    pub(super) fn hand_over(&self, next: &RoomRow) -> Option<i64> {
        self.recent.lock().hand_over(next)
    }

    /// Call it after that transaction, so that the journal can take the room's next version.
    pub(super) fn take_back(&self, row: &RoomRow, outcome: Commit) {
        if outcome == Commit::Stored {
            let mut recent = self.recent.lock();
            recent.note_folded(row);
            recent.note_latest(row);
        }
    }

    /// Call it before deleting rooms that have expired by `now`.
    pub(super) async fn release_expired(&self, now: Timestamp) -> Result<(), StoreError> {
        self.recent.lock().forget_expired(now);
        self.settled().await;
        self.fold().await
    }

    /// Call it before other SQL that changes this room.
    pub(super) async fn release(&self, code: RoomCode) -> Result<(), StoreError> {
        self.settled().await;
        self.recent.lock().forget(code);
        if self.unfolded(code).is_some() { self.fold().await } else { Ok(()) }
    }

    /// Puts every move so far into SQLite.
    pub(super) async fn fold(&self) -> Result<(), StoreError> {
        let codes: Vec<RoomCode> = self.recent.lock().unfolded().keys().copied().collect();
        // Neighbours share a page, which a step then writes once.
        for step in codes.chunks(ROOMS_PER_STEP) {
            let (recent, codes) = (Arc::clone(&self.recent), step.to_vec());
            let folded = self.writer.run(move |it| fold_rooms(it, &recent, &codes)).await;
            folded.inspect_err(|_| self.has_failed_to_fold.store(true, Ordering::Relaxed))?;
        }
        self.has_failed_to_fold.store(false, Ordering::Relaxed);
        Ok(())
    }

    /// Fails while there are moves that SQLite does not take.
    pub(super) async fn check(&self) -> Result<(), StoreError> {
        if self.has_failed_to_fold.load(Ordering::Relaxed) { self.fold().await } else { Ok(()) }
    }

    /// Folds, and deletes the file that held those moves. Only one task may be doing this.
    pub(super) async fn empty(&self) -> Result<(), StoreError> {
        self.files.run(Files::begin_fold).await?;
        self.fold().await?;
        self.files.run(Files::end_fold).await?.map_err(|error| StoreError::down(&error))
    }

    pub(super) fn renew_lease(&self) {
        self.recent.lock().open_until = Some(Instant::now() + LEASE);
    }

    pub(super) fn end_lease(&self) {
        self.recent.lock().open_until = None;
    }

    /// While it is suspended it takes nothing, whatever its lease.
    pub(super) fn set_suspended(&self, is_suspended: bool) {
        self.recent.lock().is_suspended = is_suspended;
    }
}

/// Writes a batch with one system call, and gives back each row that is not stored.
fn append(files: &mut Files, recent: &Mutex<Recent>, rows: Vec<RoomRow>) -> Vec<Option<RoomRow>> {
    let mut entries = Vec::with_capacity(256 * rows.len());
    let take = |row: &RoomRow| {
        let mut recent = recent.lock();
        let is_taken = recent.can_take(row);
        if is_taken {
            recent.note_latest(row);
            Entry::of(row).write_to(&mut entries);
        }
        is_taken
    };
    let taken: Vec<bool> = rows.iter().map(take).collect();
    // The lock is not held meanwhile, since the threads that serve sockets take it too.
    let written = files.append(&entries);

    let mut recent = recent.lock();
    if let Err(error) = &written {
        tracing::debug!(%error, "the journal leaves its moves to SQLite");
        recent.open_until = None;
    }
    let conclude = |(row, is_taken): (RoomRow, bool)| {
        if is_taken && written.is_ok() {
            recent.note_written(row);
            return None;
        }
        if is_taken {
            recent.forget(row.code);
        }
        Some(row)
    };
    rows.into_iter().zip(taken).map(conclude).collect()
}

fn fold_rooms(
    connection: &Connection,
    recent: &Mutex<Recent>,
    codes: &[RoomCode],
) -> rusqlite::Result<()> {
    let rows: Vec<RoomRow> = {
        let recent = recent.lock();
        codes.iter().filter_map(|code| recent.unfolded().get(code).cloned()).collect()
    };
    let entries: Vec<Entry<'_>> = rows.iter().map(Entry::of).collect();
    let damaged = fold::commit(connection, fold::OVER_ANY_EARLIER, &entries)?;
    let mut recent = recent.lock();
    rows.iter().for_each(|row| recent.note_folded(row));
    // Their next moves must meet the damage, and not be taken and lost again.
    damaged.into_iter().for_each(|code| recent.forget(code));
    Ok(())
}
