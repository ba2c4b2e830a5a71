//! The one connection that writes SQLite, and the readers that must wait for it.

use std::sync::Arc;

use connect4_protocol::RoomCode;
use rusqlite::{Connection, Result};

use super::journal::{Ledger, Moves};
use super::key;
use super::transaction::atomically;
use super::worker::Worker;
use crate::store::StoreError;

/// Each job is one synced transaction, which sees all that the journal has taken but its moves.
#[derive(Clone)]
pub(super) struct Writer {
    pub(super) worker: Worker,
    /// A store in memory has no journal.
    pub(super) ledger: Option<Arc<Ledger>>,
}

/// Each job sees all that the journal has taken but its moves.
#[derive(Clone)]
pub(super) struct Reader {
    pub(super) worker: Worker,
    pub(super) writer: Writer,
}

impl Writer {
    /// The job must not add or delete a room, nor change its version or its chat.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.transact(Moves::NONE, job).await
    }

    /// The job sees these rooms' moves too, and may open, change or delete them.
    pub(super) async fn run_on_rooms<T: Send + 'static>(
        &self,
        codes: impl IntoIterator<Item = RoomCode>,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let moves = Moves::Of(codes.into_iter().map(key).collect());
        self.transact(moves, job).await
    }

    /// Puts all that the journal has taken so far into SQLite.
    pub(super) async fn fold(&self) -> Result<(), StoreError> {
        if self.ledger.as_ref().is_none_or(|ledger| ledger.unfolded().is_empty()) {
            return Ok(());
        }
        self.transact(Moves::All, |_| Ok(())).await
    }

    async fn transact<T: Send + 'static>(
        &self,
        moves: Moves,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let ledger = self.ledger.clone();
        let transact = move |connection: &Connection| match ledger {
            Some(ledger) => ledger.transact(connection, &moves, job),
            None => atomically(connection, || job(connection)),
        };
        self.worker.run(transact).await
    }
}

impl Reader {
    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        if self.writer.ledger.as_ref().is_some_and(|ledger| !ledger.unfolded().is_indexed()) {
            self.writer.run(|_| Ok(())).await?;
        }
        self.worker.run(job).await
    }
}
