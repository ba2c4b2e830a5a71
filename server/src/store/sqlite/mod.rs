//! The default store: one SQLite file in WAL mode, written by one process. Also `--store memory`.

mod change;
mod chats;
mod clock;
mod dates;
mod disk;
mod events;
pub(crate) mod export;
mod file;
mod games;
mod health;
mod journal;
mod keeper;
mod keys;
mod moderation;
mod players;
mod rooms;
mod thread;
mod transaction;
pub(crate) mod upkeep;
mod wal;
mod walk;
mod worker;
mod writer;

use std::path::Path;
use std::sync::Arc;

use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::Row;
use tokio::sync::Notify;

use self::change::Change;
pub(crate) use self::file::FileError;
use self::file::{Lock, OwnedFile};
#[cfg(feature = "fuzzing")]
pub use self::journal::fuzz_journal;
use self::journal::{Fresh, Journal, Unfolded};
use self::keeper::Keeper;
use self::worker::Worker;
use self::writer::{Reader, Writer};
use super::batch::Batcher;
use super::{Commit, StoreError};
use crate::metrics::CommitMetrics;
use crate::supervisor::Supervisor;

/// When a commit reaches the disk itself. Either way it survives the death of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SyncMode {
    /// Before anyone sees it.
    Always,
    /// Within a second.
    Second,
}

/// Reads have threads and connections of their own, so that no write ever waits for one.
pub(crate) struct Sqlite {
    writer: Writer,
    /// For the short reads that play depends on.
    reader: Reader,
    /// For finished games and other reads that no move waits for.
    archive: Reader,
    /// After a restart every room puts its expiry off at once, which must not take a sync each.
    expiries: Batcher<(RoomCode, Timestamp), ()>,
    metrics: CommitMetrics,
    /// Absent for a store in memory.
    file: Option<OnDisk>,
}

struct OnDisk {
    journal: Arc<Journal>,
    keeper: Arc<Keeper>,
    stop_syncing: Arc<Notify>,
    _lock: Lock,
}

impl Sqlite {
    pub(crate) fn open(
        path: &Path,
        sync: SyncMode,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, FileError> {
        let OwnedFile { connection, path, lock } = OwnedFile::open(path)?;
        // What a player has erased must not linger past the end of a log that has started over.
        connection.pragma_update(None, "journal_size_limit", 0)?;
        // This is enough for about 10,000 games in play. The system caches the rest.
        connection.pragma_update(None, "cache_size", -3072)?;
        let fresh = Fresh::begin(&path, &connection, sync)?;
        let ledger = Some(Arc::clone(&fresh.ledger));
        let writer = Writer { worker: Worker::start("sqlite", connection)?, ledger };
        let (journal, turns) =
            Journal::start(&path, fresh, writer.clone(), metrics.clone(), supervisor)?;
        let keeper = Keeper::open(&path, writer.clone(), (Arc::clone(&journal), turns))?;
        let stop_syncing = Arc::new(Notify::new());
        let (kept, stop) = (Arc::clone(&keeper), Arc::clone(&stop_syncing));
        supervisor.spawn("syncs the store", async move {
            tokio::select! {
                () = kept.keep_syncing() => {}
                () = kept.keep_tidying() => {}
                () = stop.notified() => {}
            }
        });
        let reader = |name| -> Result<_, FileError> {
            let worker = Worker::start(name, file::connect_to_read(&path)?)?;
            Ok(Reader { worker, writer: writer.clone() })
        };
        Ok(Self {
            reader: reader("sqlite-read")?,
            archive: reader("sqlite-archive")?,
            expiries: rooms::start_expiries(writer.clone(), supervisor),
            writer,
            metrics,
            file: Some(OnDisk { journal, keeper, stop_syncing, _lock: lock }),
        })
    }

    /// A store that ends with the process. Nothing in it waits for a disk, so it needs no threads.
    pub(crate) fn in_memory(
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, FileError> {
        let worker = Worker::in_place(file::connect_in_memory()?);
        let writer = Writer { worker: worker.clone(), ledger: None };
        let reader = Reader { worker, writer: writer.clone() };
        let expiries = rooms::start_expiries(writer.clone(), supervisor);
        Ok(Self { archive: reader.clone(), reader, expiries, writer, metrics, file: None })
    }

    async fn change(&self, change: Change) -> Result<Commit, StoreError> {
        if let Some(file) = &self.file {
            return file.journal.commit(change).await;
        }
        let began = std::time::Instant::now();
        let outcome = self.writer.run(move |connection| change.commit(connection)).await;
        self.metrics.observe(1, began.elapsed());
        outcome
    }

    /// Looks at what the journal has and SQLite may lack. Call it before asking SQLite.
    async fn unfolded<T>(&self, look: impl FnOnce(&Unfolded) -> Option<T>) -> Option<T> {
        self.file.as_ref()?.journal.look(look).await
    }
}

/// A room's code is kept as its eight bytes, read as one integer.
fn key(code: RoomCode) -> i64 {
    code.as_str().bytes().fold(0, |key, byte| key << 8 | i64::from(byte))
}

/// The room that a row's first column names.
fn code_in(row: &Row<'_>) -> rusqlite::Result<RoomCode> {
    let key = row.get(0)?;
    code_of(key).ok_or(rusqlite::Error::IntegralValueOutOfRange(0, key))
}

fn code_of(key: i64) -> Option<RoomCode> {
    str::from_utf8(&key.to_be_bytes()).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::domain::room::Access;
    use crate::domain::room::tests::Bench;
    use crate::metrics::Metrics;
    use crate::store::{HealthStore, RoomStore, Write};

    #[tokio::test]
    async fn reads_that_never_end_delay_neither_a_commit_nor_the_heartbeat() {
        let (folder, metrics) = (tempfile::tempdir().unwrap(), Metrics::new().commits);
        let path = folder.path().join("store.db");
        let store = Sqlite::open(&path, SyncMode::Always, metrics, &Supervisor::default()).unwrap();
        let (began, mut has_begun) = tokio::sync::mpsc::unbounded_channel();
        let mut gates = Vec::new();
        for worker in [store.reader.worker.clone(), store.archive.worker.clone()] {
            let (began, (gate, held)) = (began.clone(), std::sync::mpsc::channel::<()>());
            let read = move |connection: &rusqlite::Connection| {
                connection.query_row("SELECT now FROM service_clock", [], |_| {
                    Ok((began.send(()), held.recv()))
                })
            };
            tokio::spawn(async move { worker.run(read).await });
            has_begun.recv().await;
            gates.push(gate);
        }
        let room = Bench::waiting(Access::Private, None).room;
        let write = Write::new(RoomCode::from_random(1), None, &room, Timestamp::now());
        assert_eq!(store.commit(write).await.unwrap(), Commit::Stored);
        store.advance_clock(Duration::from_secs(1)).await.unwrap();
    }

    #[test]
    fn copy_store_leaves_no_table_out() {
        let connection = file::connect_in_memory().unwrap();
        let mut tables =
            connection.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").unwrap();
        let tables = tables.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap);
        let is_copied = |table: &String| export::TABLES.iter().any(|(name, _)| name == table);
        // `import` sets the first two from the source's last heartbeat. The rest are about the file.
        assert_eq!(
            Vec::from_iter(tables.filter(|it| !is_copied(it))),
            ["service_clock", "restarts", "journal", "stamp"]
        );
    }
}
