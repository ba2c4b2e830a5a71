//! Group commit: requests that arrive while one batch is being served make up the next.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::StoreError;

const LARGEST_BATCH: usize = 1024;

/// A batch this large means a busy server, where fewer transactions are worth a millisecond.
const BUSY_BATCH: usize = 8;

type Reply<R> = oneshot::Sender<Result<R, StoreError>>;

pub(super) struct Batcher<Q, R> {
    queue: mpsc::Sender<(Q, Reply<R>)>,
}

impl<Q: Send + 'static, R: Send + 'static> Batcher<Q, R> {
    /// `serve` answers a batch's requests in order.
    pub(super) fn start<F>(mut serve: impl FnMut(Vec<Q>) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<Vec<Result<R, StoreError>>, StoreError>> + Send,
    {
        let (queue, mut waiting) = mpsc::channel::<(Q, Reply<R>)>(4 * LARGEST_BATCH);
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while waiting.recv_many(&mut batch, LARGEST_BATCH).await > 0 {
                let still_wanted = batch.drain(..).filter(|(_, reply)| !reply.is_closed());
                let (requests, replies): (Vec<_>, Vec<_>) = still_wanted.unzip();
                if requests.is_empty() {
                    continue;
                }
                let answers = serve(requests)
                    .await
                    .unwrap_or_else(|error| replies.iter().map(|_| Err(error.clone())).collect());
                let is_busy = replies.len() >= BUSY_BATCH;
                for (reply, answer) in replies.into_iter().zip(answers) {
                    let _ = reply.send(answer);
                }
                if is_busy && waiting.len() < LARGEST_BATCH {
                    // Until the timer's next tick.
                    tokio::time::sleep(Duration::from_micros(1)).await;
                }
            }
        });
        Self { queue }
    }

    pub(super) async fn submit(&self, request: Q) -> Result<R, StoreError> {
        let (reply, answer) = oneshot::channel();
        self.queue.send((request, reply)).await.map_err(|_| StoreError::stopped())?;
        answer.await.map_err(|_| StoreError::stopped())?
    }
}
