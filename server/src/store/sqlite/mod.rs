//! The default store: one SQLite file in WAL mode, written by one process. Also `--store memory`.

mod backfill;
mod chats;
mod checkpoint;
mod clock;
mod dates;
mod disk;
mod events;
pub(crate) mod export;
mod file;
mod games;
mod health;
mod journal;
mod moderation;
mod players;
mod rooms;
mod sweep;
mod thread;
mod wal;
mod walk;
mod worker;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::{Connection, Row};
use tokio::sync::Notify;

use self::checkpoint::Keeper;
pub(crate) use self::file::{FileError, OwnedFile, back_up};
use self::journal::Journal;
#[cfg(feature = "fuzzing")]
pub use self::journal::fuzz_journal;
use self::worker::Worker;
use super::batch::Batcher;
use super::{Commit, StoreError, Write, filling};
use crate::metrics::CommitMetrics;
use crate::supervisor::Supervisor;

/// When a commit reaches the disk itself. Either way it survives the death of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SyncMode {
    /// Within a second.
    Second,
    /// Before anyone sees it.
    Always,
}

/// Reads have threads and connections of their own, so that no write ever waits for one.
pub(crate) struct Sqlite {
    writer: Worker,
    /// For the short reads that play depends on.
    reader: Worker,
    /// For finished games and other reads that no move waits for.
    archive: Worker,
    commits: Batcher<Write, Commit>,
    /// Only a file that is synced each second has one.
    journal: Option<Arc<Journal>>,
    /// Absent for a store in memory.
    file: Option<OnDisk>,
}

struct OnDisk {
    keeper: Arc<Keeper>,
    stop_syncing: Arc<Notify>,
    path: PathBuf,
    _lock: File,
}

impl Sqlite {
    pub(crate) fn open(
        path: &Path,
        sync: SyncMode,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, FileError> {
        let OwnedFile { connection, path, lock } = OwnedFile::open(path)?;
        let synchronous = if sync == SyncMode::Always { "full" } else { "normal" };
        connection.pragma_update(None, "synchronous", synchronous)?;
        connection.pragma_update(None, "wal_autocheckpoint", 0)?;
        connection.pragma_update(None, "journal_size_limit", 64 << 20)?;
        // This is enough for about 10,000 games in play. The system caches the rest.
        connection.pragma_update(None, "cache_size", -3072)?;
        // What a player has erased must not linger in the file's free space.
        connection.pragma_update(None, "secure_delete", true)?;
        // The first read creates the log, which the background thread then syncs.
        clock::read(&connection)?;

        let writer = Worker::start("sqlite", connection)?;
        let start_journal = || Journal::start(&path, writer.clone(), metrics.clone(), supervisor);
        let journal = (sync == SyncMode::Second).then(start_journal).transpose()?;
        journal.iter().for_each(|journal| journal.renew_lease());
        let keeper = Keeper::open(&path, writer.clone(), journal.clone())?;
        let stop_syncing = Arc::new(Notify::new());
        let (syncing, stop) = (Arc::clone(&keeper).keep_syncing(), Arc::clone(&stop_syncing));
        supervisor.spawn("syncs the store", async move {
            tokio::select! {
                () = syncing => {}
                () = stop.notified() => {}
            }
        });
        Ok(Self {
            reader: start_reader("sqlite-read", &path)?,
            archive: start_reader("sqlite-archive", &path)?,
            commits: start_commits(writer.clone(), journal.clone(), metrics, supervisor),
            journal,
            writer,
            file: Some(OnDisk { keeper, stop_syncing, path, _lock: lock }),
        })
    }

    /// A store that ends with the process. Nothing in it waits for a disk, so it needs no threads.
    pub(crate) fn in_memory(
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, FileError> {
        let writer = Worker::in_place(file::connect_in_memory()?);
        let commits = start_commits(writer.clone(), None, metrics, supervisor);
        let (reader, archive) = (writer.clone(), writer.clone());
        Ok(Self { reader, archive, writer, commits, journal: None, file: None })
    }

    /// Call it before SQL other than a commit's that changes this room.
    async fn release(&self, code: RoomCode) -> Result<(), StoreError> {
        match &self.journal {
            Some(journal) => journal.release(code).await,
            None => Ok(()),
        }
    }

    /// Call it before SQL that deletes the rooms that have expired by `now`.
    async fn release_expired(&self, now: Timestamp) -> Result<(), StoreError> {
        match &self.journal {
            Some(journal) => journal.release_expired(now).await,
            None => Ok(()),
        }
    }
}

fn start_reader(name: &str, path: &Path) -> Result<Worker, FileError> {
    let connection = file::connect(path)?;
    connection.pragma_update(None, "query_only", true)?;
    // Every commit empties a reader's cache, so a larger one would be of no use.
    connection.pragma_update(None, "cache_size", -128)?;
    // The first read opens the log, which must not wait for a time when descriptors have run out.
    clock::read(&connection)?;
    Ok(Worker::start(name, connection)?)
}

fn start_commits(
    writer: Worker,
    journal: Option<Arc<Journal>>,
    metrics: CommitMetrics,
    supervisor: &Supervisor,
) -> Batcher<Write, Commit> {
    let filling = if journal.is_some() { filling::beside_the_journal } else { filling::usual };
    Batcher::start(supervisor, "commits rooms", filling, move |writes: Vec<Write>| {
        let (writer, journal, metrics) = (writer.clone(), journal.clone(), metrics.clone());
        async move {
            let (size, began) = (writes.len(), Instant::now());
            let commit = move |it: &_| Ok(rooms::commit(it, journal.as_deref(), &writes));
            let outcomes = writer.run(commit).await;
            metrics.observe(size, began.elapsed());
            outcomes
        }
    })
}

/// A room's code is kept as its eight bytes, read as one integer.
fn key(code: RoomCode) -> i64 {
    code.as_str().bytes().fold(0, |key, byte| key << 8 | i64::from(byte))
}

/// Runs `work` as one transaction.
fn atomically<T>(
    connection: &Connection,
    work: impl FnOnce() -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let run = |sql| connection.prepare_cached(sql)?.execute([]);
    run("BEGIN IMMEDIATE")?;
    let outcome = work().and_then(|outcome| run("COMMIT").map(|_| outcome));
    if !connection.is_autocommit() {
        run("ROLLBACK")?;
    }
    outcome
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

    use jiff::Timestamp;

    use super::*;
    use crate::domain::room::Access;
    use crate::domain::room::tests::Bench;
    use crate::metrics::Metrics;
    use crate::store::{HealthStore, RoomStore};

    #[tokio::test]
    async fn reads_that_never_end_delay_neither_a_commit_nor_the_heartbeat() {
        let (folder, metrics) = (tempfile::tempdir().unwrap(), Metrics::new().commits);
        let path = folder.path().join("store.db");
        let store = Sqlite::open(&path, SyncMode::Second, metrics, &Supervisor::default()).unwrap();
        let (began, mut has_begun) = tokio::sync::mpsc::unbounded_channel();
        let mut gates = Vec::new();
        for worker in [store.reader.clone(), store.archive.clone()] {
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
        // `import` sets these two from the source's last heartbeat.
        assert_eq!(
            Vec::from_iter(tables.filter(|it| !is_copied(it))),
            ["service_clock", "restarts"]
        );
    }
}
