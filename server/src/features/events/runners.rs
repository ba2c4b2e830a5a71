//! The runners on this node, and the requests on their way to them.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use connect4_protocol::{ErrorReply, RoomCode};
use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};

use super::Parts;
use super::runner::{Request, Runner};
use super::subscribers::Publisher;
use crate::domain::event::{Event, Refusal};
use crate::domain::time::ServiceTime;
use crate::features::queue;
use crate::live::{in_time, unavailable};
use crate::supervisor::Supervisor;

pub(super) struct Runners {
    parts: Arc<Parts>,
    queues: Mutex<HashMap<RoomCode, mpsc::Sender<Box<dyn Request>>>>,
    /// Runners work among the games, whichever thread asks for one.
    runtime: Handle,
    supervisor: Supervisor,
}

impl Runners {
    pub(super) fn new(parts: Arc<Parts>, supervisor: Supervisor) -> Arc<Self> {
        Arc::new(Self { parts, queues: Mutex::default(), runtime: Handle::current(), supervisor })
    }

    /// Lets `decide` change the event as it is now, stores that, and answers with what `then` makes.
    pub(super) async fn ask<T: Send + 'static, U: Send + 'static>(
        self: &Arc<Self>,
        code: RoomCode,
        decide: impl FnMut(&mut Event, ServiceTime) -> Result<T, Refusal> + Send + 'static,
        then: impl FnOnce(T, &mut Publisher<'_>) -> U + Send + 'static,
    ) -> Result<U, ErrorReply> {
        let (reply, answer) = oneshot::channel();
        self.start(code, Some(Box::new(Call { decide, decision: None, then, reply })))?;
        in_time(async { answer.await.map_err(|_| unavailable())? }).await
    }

    /// The request is queued under the map's lock, so that no runner leaves with one waiting.
    pub(super) fn start(
        self: &Arc<Self>,
        code: RoomCode,
        request: Option<Box<dyn Request>>,
    ) -> Result<(), ErrorReply> {
        let mut queues = self.queues.lock();
        let requests = queues.entry(code).or_insert_with(|| {
            let (requests, waiting) = mpsc::channel(queue::LONGEST);
            let work = AssertUnwindSafe(Arc::clone(self).run(code, waiting)).catch_unwind();
            let supervisor = self.supervisor.clone();
            self.runtime.spawn(async move {
                if work.await.is_err() {
                    supervisor.give_up(format!("the task that runs event {code} has panicked"));
                }
            });
            self.parts.metrics.events.inc();
            requests
        });
        request.map_or(Ok(()), |it| requests.try_send(it).map_err(|_| queue::is_full("this event")))
    }

    async fn run(self: Arc<Self>, code: RoomCode, mut waiting: mpsc::Receiver<Box<dyn Request>>) {
        let mut runner = Runner::new(Arc::clone(&self.parts), code);
        loop {
            runner.serve_until_idle(&mut waiting).await;
            let mut queues = self.queues.lock();
            if waiting.is_empty() {
                self.parts.metrics.events.dec();
                return drop(queues.remove(&code));
            }
        }
    }
}

struct Call<D, F, T, U> {
    decide: D,
    decision: Option<Result<T, Refusal>>,
    then: F,
    reply: oneshot::Sender<Result<U, ErrorReply>>,
}

impl<D, F, T: Send, U: Send> Request for Call<D, F, T, U>
where
    D: FnMut(&mut Event, ServiceTime) -> Result<T, Refusal> + Send,
    F: FnOnce(T, &mut Publisher<'_>) -> U + Send,
{
    fn decide(&mut self, event: &mut Event, now: ServiceTime) {
        self.decision = Some((self.decide)(event, now));
    }

    fn finish(self: Box<Self>, stored: Result<&mut Publisher<'_>, ErrorReply>) {
        let Self { decision, then, reply, .. } = *self;
        if !reply.is_closed() {
            let answer = |publisher| Ok(then(decision.ok_or_else(unavailable)??, publisher));
            let _ = reply.send(stored.and_then(answer));
        }
    }

    fn is_abandoned(&self) -> bool {
        self.reply.is_closed()
    }
}
