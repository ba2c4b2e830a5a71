//! The default store: one SQLite file in WAL mode, written by one process.

mod checkpoint;
mod disk;
pub(crate) mod export;
mod file;
mod queries;
mod wal;
mod worker;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use rusqlite::Connection;
use tokio::task::JoinHandle;

use self::checkpoint::Keeper;
pub(crate) use self::file::{FileError, OwnedFile, back_up};
use self::queries::Sweep;
use self::worker::Worker;
use super::batch::Batcher;
use super::{Commit, Store, StoreError, StoredRoom, Write};
use crate::metrics::CommitMetrics;
use crate::time::ServiceTime;

/// When a commit reaches the disk itself. Either way it survives the death of the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SyncMode {
    /// Within a second.
    Second,
    /// Before anyone sees it.
    Always,
}

pub(crate) struct Sqlite {
    worker: Worker,
    commits: Batcher<Write, Commit>,
    keeper: Arc<Keeper>,
    syncing: JoinHandle<()>,
    path: PathBuf,
    _lock: File,
}

impl Sqlite {
    pub(crate) fn open(
        path: &Path,
        sync: SyncMode,
        metrics: CommitMetrics,
    ) -> Result<Self, FileError> {
        let OwnedFile { connection, path, lock } = OwnedFile::open(path)?;
        let synchronous = if sync == SyncMode::Always { "full" } else { "normal" };
        connection.pragma_update(None, "synchronous", synchronous)?;
        connection.pragma_update(None, "wal_autocheckpoint", 0)?;
        connection.pragma_update(None, "journal_size_limit", 64 << 20)?;
        // Enough for about 10,000 games in play. The system caches the rest.
        connection.pragma_update(None, "cache_size", -3072)?;
        // The first read creates the log, which the background thread then syncs.
        queries::service_time(&connection)?;

        let worker = Worker::start("sqlite", connection)?;
        let keeper = Keeper::open(&path, worker.clone())?;
        let syncing = tokio::spawn(Arc::clone(&keeper).keep_syncing());
        let writer = worker.clone();
        let commits = Batcher::start(move |writes: Vec<Write>| {
            let (writer, metrics) = (writer.clone(), metrics.clone());
            async move {
                let (size, began) = (writes.len(), Instant::now());
                let outcomes = writer.run(move |connection| Ok(commit(connection, &writes))).await;
                metrics.observe(size, began.elapsed());
                outcomes
            }
        });
        Ok(Self { worker, commits, keeper, syncing, path, _lock: lock })
    }

    async fn sweep(&self, sweep: &'static Sweep, cutoff: Timestamp) -> Result<u64, StoreError> {
        let (mut after, mut remaining) = (0, 0);
        while let Some((last, kept)) =
            self.worker.run(move |it| sweep.step(it, after, cutoff)).await?
        {
            after = last;
            remaining += kept;
        }
        Ok(remaining)
    }
}

fn commit(connection: &Connection, writes: &[Write]) -> Vec<Result<Commit, StoreError>> {
    match queries::commit(connection, writes).map_err(StoreError::from) {
        Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
        // One damaged room must not fail the others in its batch.
        Err(StoreError::Damaged(_)) if writes.len() > 1 => {
            writes.chunks(1).flat_map(|write| commit(connection, write)).collect()
        }
        Err(error) => vec![Err(error); writes.len()],
    }
}

#[async_trait]
impl Store for Sqlite {
    async fn commit(&self, write: Write) -> Result<Commit, StoreError> {
        self.commits.submit(write).await
    }

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        self.worker.run(move |connection| queries::room(connection, code)).await
    }

    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        self.worker.run(move |connection| queries::game(connection, code, number)).await
    }

    async fn advance_clock(&self, credit: Duration) -> Result<ServiceTime, StoreError> {
        self.worker.run(move |connection| queries::advance_clock(connection, credit)).await
    }

    async fn check_space(&self) -> Result<(), StoreError> {
        let path = self.path.clone();
        let outcome = self.worker.run(move |_| Ok(file::check_space(&path))).await?;
        outcome.map_err(|error| StoreError::down(&error))
    }

    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError> {
        self.worker.run(move |connection| queries::due(connection, time)).await
    }

    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError> {
        self.worker.run(move |connection| queries::keep_until(connection, code, expires_at)).await
    }

    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError> {
        self.sweep(&Sweep::ROOMS, now).await
    }

    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError> {
        self.sweep(&Sweep::GAMES, ended_before).await.map(drop)
    }

    async fn close(&self) -> Result<(), StoreError> {
        self.syncing.abort();
        self.keeper.close().await
    }
}
