//! The one connection that writes SQLite.

use std::sync::Arc;

use connect4_protocol::RoomCode;
use rusqlite::{Connection, ErrorCode, Params, Result};

use super::codes::key;
use super::journal::{Ledger, Moves};
use super::transaction::atomically;
use super::worker::Worker;
use crate::store::StoreError;

/// Each job is one synced transaction, which sees all that the journal has taken but its moves.
#[derive(Clone)]
pub(crate) struct Writer {
    pub(super) worker: Worker,
    /// A store in memory has no journal.
    pub(super) ledger: Option<Arc<Ledger>>,
}

impl Writer {
    /// The job must not add or delete a room, nor change its version, its chat or a rating.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.transact(Moves::NONE, job).await
    }

    /// [Runs](Self::run) one statement, and says how many rows it changed.
    pub(super) async fn execute(
        &self,
        sql: &'static str,
        values: impl Params + Send + 'static,
    ) -> Result<usize, StoreError> {
        self.run(move |connection| connection.prepare_cached(sql)?.execute(values)).await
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

    /// The job may change any rating.
    pub(super) async fn run_on_ratings<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.through(job, |ledger, connection, job| ledger.transact_on_ratings(connection, job))
            .await
    }

    /// Puts all that the journal has taken so far into SQLite.
    pub(super) async fn fold(&self) -> Result<(), StoreError> {
        if self.ledger.as_ref().is_none_or(|ledger| ledger.unfolded().is_empty()) {
            return Ok(());
        }
        self.transact(Moves::All, |_| Ok(())).await?;
        // The next fold is seconds away, and wants other pages.
        self.worker.query(Connection::release_memory).await
    }

    pub(super) async fn fold_all_but_moves(&self) -> Result<(), StoreError> {
        if self.ledger.as_ref().is_none_or(|ledger| ledger.unfolded().is_indexed()) {
            return Ok(());
        }
        self.run(|_| Ok(())).await
    }

    /// While this is on, every job fails as `StoreError::Down`, with the ledger's refusal.
    pub(super) async fn set_read_only(&self, is_on: bool) -> Result<(), StoreError> {
        self.worker.query(move |it| it.pragma_update(None, "query_only", is_on)).await
    }

    async fn transact<T: Send + 'static>(
        &self,
        moves: Moves,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.through(job, move |ledger, connection, job| ledger.transact(connection, &moves, job))
            .await
    }

    /// `with_ledger` runs the job, unless there is no journal.
    async fn through<T: Send + 'static, J: FnOnce(&Connection) -> Result<T> + Send + 'static>(
        &self,
        job: J,
        with_ledger: impl FnOnce(&Ledger, &Connection, J) -> Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let Some(ledger) = &self.ledger else {
            return self.worker.query(|it| atomically(it, || job(it))).await;
        };
        let shared = Arc::clone(ledger);
        let outcome = self.worker.run(move |it| with_ledger(&shared, it, job)).await?;
        if outcome.as_ref().is_err_and(|it| it.sqlite_error_code() == Some(ErrorCode::ReadOnly)) {
            ledger.refusal.check()?;
        }
        Ok(outcome?)
    }
}
