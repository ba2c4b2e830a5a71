//! Group commit: requests that arrive while one batch is being served make up the next.

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::Instant;

use super::StoreError;
use super::spacing::Spacing;
use crate::supervisor::Supervisor;

const LARGEST_BATCH: usize = 1024;

/// One answer for each request of a batch, in order, or one error for them all.
pub(crate) type Answers<R> = Result<Vec<Result<R, StoreError>>, StoreError>;

type Reply<R> = oneshot::Sender<Result<R, StoreError>>;

pub(crate) struct Batcher<Q, R> {
    queue: mpsc::Sender<(Q, Reply<R>)>,
    is_serving: watch::Receiver<bool>,
}

impl<Q: Send + 'static, R: Send + 'static> Batcher<Q, R> {
    /// `job` says what the batches are for, as in "the task that …".
    pub(crate) fn start<F: Future<Output = Answers<R>> + Send>(
        supervisor: &Supervisor,
        job: &'static str,
        serve: impl FnMut(Vec<Q>) -> F + Send + 'static,
    ) -> Self {
        Self::start_spaced(supervisor, job, None, serve)
    }

    pub(crate) fn start_spaced<F: Future<Output = Answers<R>> + Send>(
        supervisor: &Supervisor,
        job: &'static str,
        mut spacing: Option<Spacing>,
        mut serve: impl FnMut(Vec<Q>) -> F + Send + 'static,
    ) -> Self {
        let (queue, mut waiting) = mpsc::channel::<(Q, Reply<R>)>(4 * LARGEST_BATCH);
        let (serving, is_serving) = watch::channel(false);
        supervisor.spawn(job, async move {
            let mut batch = Vec::new();
            while waiting.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
                if let Some(spacing) = &mut spacing {
                    spacing.hold(batch.len(), waiting.recv_many(&mut batch, 1)).await;
                }
                // One more look at the sockets costs far less than a second sync for what is there.
                tokio::task::yield_now().await;
                let room = LARGEST_BATCH - batch.len();
                batch.extend(std::iter::from_fn(|| waiting.try_recv().ok()).take(room));
                let (size, began) = (batch.len(), Instant::now());
                serving.send_replace(true);
                let still_wanted = batch.drain(..).filter(|(_, reply)| !reply.is_closed());
                let (requests, replies): (Vec<_>, Vec<_>) = still_wanted.unzip();
                let answers =
                    if requests.is_empty() { Ok(Vec::new()) } else { serve(requests).await };
                serving.send_replace(false);
                if let Some(spacing) = &mut spacing {
                    spacing.note_served(size, began);
                }

                let answers = answers
                    .unwrap_or_else(|error| replies.iter().map(|_| Err(error.clone())).collect());
                for (reply, answer) in replies.into_iter().zip(answers) {
                    let _ = reply.send(answer);
                }
            }
        });
        Self { queue, is_serving }
    }

    pub(crate) async fn submit(&self, request: Q) -> Result<R, StoreError> {
        let (reply, answer) = oneshot::channel();
        self.queue.send((request, reply)).await.map_err(|_| StoreError::stopped())?;
        answer.await.map_err(|_| StoreError::stopped())?
    }

    /// Waits for the batch that is being served. After it, every request that was given up on
    /// before this call has either been carried out or never will be.
    pub(crate) async fn settled(&self) {
        let mut is_serving = self.is_serving.clone();
        if *is_serving.borrow_and_update() {
            let _ = is_serving.changed().await;
        }
    }
}
