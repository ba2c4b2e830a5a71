//! The thread that owns the SQLite connection, so that a slow disk never blocks a socket.

use std::io;

use rusqlite::{Connection, ErrorCode};
use tokio::sync::{mpsc, oneshot};

use crate::store::StoreError;

type Job = Box<dyn FnOnce(&Connection) + Send>;

/// Jobs run in order, so a read sees every write handed over before it, even an abandoned one.
#[derive(Clone)]
pub(super) struct Worker {
    jobs: mpsc::Sender<Job>,
}

impl Worker {
    pub(super) fn start(name: &str, connection: Connection) -> io::Result<Self> {
        let (jobs, mut waiting) = mpsc::channel::<Job>(256);
        std::thread::Builder::new().name(name.into()).spawn(move || {
            while let Some(job) = waiting.blocking_recv() {
                job(&connection);
            }
        })?;
        Ok(Self { jobs })
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        let job = Box::new(move |connection: &Connection| {
            if !reply.is_closed() {
                let _ = reply.send(job(connection));
            }
        });
        self.jobs.send(job).await.map_err(|_| StoreError::stopped())?;
        Ok(answer.await.map_err(|_| StoreError::stopped())??)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::ConstraintViolation) => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Down(error.to_string()),
        }
    }
}
