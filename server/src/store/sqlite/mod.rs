//! The default store: one SQLite file in WAL mode, written by one process. Also `--store memory`.

mod change;
mod codes;
mod dates;
mod disk;
mod events;
pub(crate) mod export;
#[cfg(test)]
pub(crate) mod faults;
mod file;
mod games;
mod health;
mod journal;
mod keeper;
mod keys;
mod owned;
mod rating_row;
mod rooms;
mod select;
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
use rusqlite::Connection;

use self::change::Change;
use self::codes::key;
use self::file::FileError;
pub(crate) use self::health::bytes_on_disk;
pub(crate) use self::journal::SyncMode;
use self::journal::Unfolded;
#[cfg(feature = "fuzzing")]
pub(crate) use self::journal::fuzz_journal;
use self::keeper::Keeper;
use self::worker::Worker;
use self::writer::Writer;
use super::batch::Batcher;
use super::{Commit, StoreError};
use crate::metrics::CommitMetrics;
use crate::supervisor::Supervisor;

/// Reads have threads and connections of their own, so that no write ever waits for one.
pub(crate) struct Sqlite {
    writer: Writer,
    /// For the short reads that play depends on.
    reader: Worker,
    /// For finished games and other reads that no move waits for.
    archive: Worker,
    /// After a restart every room puts its expiry off at once, which must not take a sync each.
    expiries: Batcher<(RoomCode, Timestamp), ()>,
    metrics: CommitMetrics,
    /// Absent for a store in memory.
    keeper: Option<Arc<Keeper>>,
    #[cfg(test)]
    pub(crate) faults: faults::Faults,
}

impl Sqlite {
    pub(crate) fn open(
        path: &Path,
        sync: SyncMode,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, FileError> {
        let keeper = Keeper::start(path, sync, metrics.clone(), supervisor)?;
        let reader = Worker::start("sqlite-read", file::connect_to_read(&keeper.path)?)?;
        let archive = Worker::start("sqlite-archive", file::connect_to_read(&keeper.path)?)?;
        let store = Self::on(keeper.writer.clone(), [reader, archive], metrics, supervisor);
        Ok(Self { keeper: Some(keeper), ..store })
    }

    /// A store that ends with the process. Nothing in it waits for a disk, so it needs no threads.
    pub(crate) fn in_memory(
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, FileError> {
        let worker = Worker::InPlace(Arc::new(file::connect_in_memory()?.into()));
        let writer = Writer { worker: worker.clone(), ledger: None };
        Ok(Self::on(writer, [worker.clone(), worker], metrics, supervisor))
    }

    fn on(
        writer: Writer,
        [reader, archive]: [Worker; 2],
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Self {
        Self {
            expiries: start_expiries(writer.clone(), supervisor),
            #[cfg(test)]
            faults: faults::Faults::of(writer.clone()),
            writer,
            reader,
            archive,
            metrics,
            keeper: None,
        }
    }

    async fn change(&self, change: Change) -> Result<Commit, StoreError> {
        if let Some(keeper) = &self.keeper {
            return keeper.journal.commit(change).await;
        }
        let began = std::time::Instant::now();
        let commit = self.writer.run(move |connection| change.commit(connection));
        #[cfg(test)]
        let commit = self.faults.strike(commit);
        let outcome = commit.await;
        self.metrics.observe(1, began.elapsed());
        outcome
    }

    /// Looks at what the journal has and SQLite may lack. Call it before asking SQLite.
    async fn unfolded<T>(&self, look: impl FnOnce(&Unfolded) -> Option<T>) -> Option<T> {
        self.keeper.as_ref()?.journal.look(look).await
    }

    /// The archive, once it sees all that the journal has taken but its moves.
    async fn caught_up(&self) -> Result<&Worker, StoreError> {
        self.writer.fold_all_but_moves().await.map(|()| &self.archive)
    }
}

fn start_expiries(writer: Writer, supervisor: &Supervisor) -> Batcher<(RoomCode, Timestamp), ()> {
    const SQL: &str = "UPDATE rooms SET expires_at = max(expires_at, ?) WHERE code = ?";
    Batcher::start(supervisor, "keeps rooms", move |rooms: Vec<(_, Timestamp)>| {
        let (writer, codes) = (writer.clone(), Vec::from_iter(rooms.iter().map(|&(code, _)| code)));
        let keep = move |connection: &Connection| {
            let mut keep = connection.prepare_cached(SQL)?;
            let keep = |(code, date): (_, Timestamp)| {
                keep.execute([date.as_second(), key(code)]).map(|_| Ok(()))
            };
            rooms.into_iter().map(keep).collect()
        };
        async move { writer.run_on_rooms(codes, keep).await }
    })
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
        for worker in [store.reader.clone(), store.archive.clone()] {
            let (began, (gate, held)) = (began.clone(), std::sync::mpsc::channel::<()>());
            let read = move |connection: &Connection| {
                connection.query_row("SELECT now FROM service_clock", [], |_| {
                    Ok((began.send(()), held.recv()))
                })
            };
            tokio::spawn(async move { worker.query(read).await });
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
        let is_copied = |table: &String| export::TABLES.contains(&table.as_str());
        // `import` sets the first two from the source's last heartbeat. The rest are about the file.
        assert_eq!(
            Vec::from_iter(tables.filter(|it| !is_copied(it))),
            ["service_clock", "restarts", "journal", "stamp"]
        );
    }
}
