//! A thread that owns something slow, so that a slow disk never blocks a socket.

use std::io;

use tokio::sync::{mpsc, oneshot};

use crate::runtime;
use crate::store::StoreError;

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

/// Jobs run in order. One that was given up on before its turn does not run.
pub(super) struct Thread<S> {
    jobs: mpsc::Sender<Job<S>>,
}

impl<S> Clone for Thread<S> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone() }
    }
}

impl<S: Send + 'static> Thread<S> {
    pub(super) fn start(name: &str, owned: S) -> io::Result<Self> {
        Self::spawn(name, owned, mpsc::Receiver::blocking_recv)
    }

    /// For jobs that take microseconds on a sound disk. See [`runtime::Helper`].
    pub(super) fn start_among_sockets(name: &str, owned: S) -> io::Result<Self> {
        let mut helper = runtime::Helper::default();
        Self::spawn(name, owned, move |jobs| helper.next(jobs))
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
        Ok(Self { jobs })
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut S) -> T + Send + 'static,
    ) -> Result<T, StoreError> {
        let (reply, answer) = oneshot::channel();
        let job = Box::new(move |owned: &mut S| {
            if !reply.is_closed() {
                let _ = reply.send(job(owned));
            }
        });
        self.jobs.send(job).await.map_err(|_| StoreError::stopped())?;
        answer.await.map_err(|_| StoreError::stopped())
    }
}
