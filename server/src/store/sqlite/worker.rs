//! A SQLite connection, and the place where its work is done.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode};

use super::thread::Thread;
use super::transaction::is_damage;
use crate::store::StoreError;

/// Jobs run in order, so a read sees every write handed over before it, even an abandoned one.
#[derive(Clone)]
pub(crate) struct Worker {
    place: Place,
    /// Why writes were last refused.
    refusal: Arc<Mutex<Option<String>>>,
}

#[derive(Clone)]
enum Place {
    Thread(Thread<Connection>),
    /// Jobs run on their caller's thread.
    Caller(Arc<Mutex<Connection>>),
}

impl Worker {
    /// For a database in memory, which never keeps a job waiting.
    pub(super) fn in_place(connection: Connection) -> Self {
        Self { place: Place::Caller(Arc::new(Mutex::new(connection))), refusal: Arc::default() }
    }

    pub(super) fn start(name: &str, connection: Connection) -> io::Result<Self> {
        Ok(Self { place: Place::Thread(Thread::start(name, connection)?), refusal: Arc::default() })
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let thread = match &self.place {
            Place::Thread(thread) => thread,
            Place::Caller(connection) => {
                tokio::task::coop::consume_budget().await;
                return Ok(job(&connection.lock())?);
            }
        };
        thread.run(|connection| job(connection)).await?.map_err(|error| {
            let refused = error.sqlite_error_code() == Some(ErrorCode::ReadOnly);
            let cause = self.refusal.lock().clone().filter(|_| refused);
            cause.map_or_else(|| error.into(), StoreError::Down)
        })
    }

    /// From when this returns, every write fails as `StoreError::Down`, and reads go on.
    pub(super) async fn refuse_writes(&self, cause: String) -> Result<(), StoreError> {
        *self.refusal.lock() = Some(cause);
        self.run(|connection| connection.pragma_update(None, "query_only", true)).await
    }

    pub(super) async fn allow_writes(&self) -> Result<(), StoreError> {
        self.run(|connection| connection.pragma_update(None, "query_only", false)).await
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        let kind = if is_damage(&error) { Self::Damaged } else { Self::Down };
        kind(error.to_string())
    }
}
