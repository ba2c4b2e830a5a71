//! A thread that owns something slow, such as a connection, so that a slow disk never blocks a socket.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Params, Row};
use tokio::sync::{mpsc, oneshot};

use crate::runtime;
use crate::store::StoreError;

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

/// Jobs run in order. One that was given up on before its turn does not run.
pub(crate) enum Worker<S = Connection> {
    Thread(mpsc::Sender<Job<S>>),
    /// A database in memory never keeps a job waiting, so its jobs run on their caller's thread.
    InPlace(Arc<Mutex<S>>),
}

impl<S> Clone for Worker<S> {
    fn clone(&self) -> Self {
        match self {
            Self::Thread(jobs) => Self::Thread(jobs.clone()),
            Self::InPlace(owned) => Self::InPlace(Arc::clone(owned)),
        }
    }
}

impl<S: Send + 'static> Worker<S> {
    pub(super) fn start(name: &str, owned: S) -> io::Result<Self> {
        Self::spawn(name, owned, mpsc::Receiver::blocking_recv)
    }

    /// For jobs that take microseconds on a sound disk. See [`runtime::JobWaiter`].
    pub(super) fn start_among_sockets(name: &str, owned: S) -> io::Result<Self> {
        let mut waiter = runtime::JobWaiter::default();
        Self::spawn(name, owned, move |jobs| waiter.next(jobs))
    }

    fn spawn(
        name: &str,
        mut owned: S,
        mut next: impl FnMut(&mut mpsc::Receiver<Job<S>>) -> Option<Job<S>> + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, mut waiting) = mpsc::channel::<Job<S>>(256);
        std::thread::Builder::new().name(name.into()).spawn(move || {
            while let Some(job) = next(&mut waiting) {
                job(&mut owned);
            }
        })?;
        Ok(Self::Thread(jobs))
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut S) -> T + Send + 'static,
    ) -> Result<T, StoreError> {
        let jobs = match self {
            Self::Thread(jobs) => jobs,
            Self::InPlace(owned) => {
                tokio::task::coop::consume_budget().await;
                return Ok(job(&mut owned.lock()));
            }
        };
        let (reply, answer) = oneshot::channel();
        let job = Box::new(move |owned: &mut S| {
            if !reply.is_closed() {
                let _ = reply.send(job(owned));
            }
        });
        jobs.send(job).await.map_err(|_| StoreError::stopped())?;
        answer.await.map_err(|_| StoreError::stopped())
    }
}

impl Worker {
    pub(super) async fn query<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        Ok(self.run(|connection| job(connection)).await??)
    }

    pub(super) async fn rows<T: Send + 'static>(
        &self,
        sql: &'static str,
        values: impl Params + Send + 'static,
        read: fn(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>, StoreError> {
        self.query(move |it| it.prepare_cached(sql)?.query_map(values, read)?.collect()).await
    }

    pub(super) async fn row<T: Send + 'static>(
        &self,
        sql: &'static str,
        values: impl Params + Send + 'static,
        read: fn(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>, StoreError> {
        self.query(move |it| it.prepare_cached(sql)?.query_row(values, read).optional()).await
    }
}
