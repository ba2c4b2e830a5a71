//! Requests on their way to an event's runner.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use connect4_protocol::{ErrorReply, RoomCode};
use futures_util::FutureExt;
use tokio::sync::{mpsc, oneshot};

use super::Events;
use super::runner::Runner;
use super::subscribers::Publisher;
use crate::domain::event::{Event, Refusal};
use crate::domain::time::ServiceTime;
use crate::live::{in_time, unavailable};

pub(super) type Requests = mpsc::UnboundedReceiver<Box<dyn Request>>;

pub(super) trait Request: Send {
    /// It is called again, on the newer event, if another node's change got there first.
    fn decide(&mut self, event: &mut Event, now: ServiceTime);

    /// Answers, once the last decision has been stored or cannot be.
    fn finish(self: Box<Self>, stored: Result<&mut Publisher<'_>, ErrorReply>);

    fn is_abandoned(&self) -> bool;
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

impl Events {
    /// Lets `decide` change the event as it is now, stores that, and answers with what `then` makes.
    pub(super) async fn ask<T: Send + 'static, U: Send + 'static>(
        self: &Arc<Self>,
        code: RoomCode,
        decide: impl FnMut(&mut Event, ServiceTime) -> Result<T, Refusal> + Send + 'static,
        then: impl FnOnce(T, &mut Publisher<'_>) -> U + Send + 'static,
    ) -> Result<U, ErrorReply> {
        let (reply, answer) = oneshot::channel();
        self.start_runner(code, Some(Box::new(Call { decide, decision: None, then, reply })));
        in_time(async { answer.await.map_err(|_| unavailable())? }).await
    }

    /// The request is handed over under the map's lock, so that no runner leaves with one waiting.
    pub(super) fn start_runner(
        self: &Arc<Self>,
        code: RoomCode,
        request: Option<Box<dyn Request>>,
    ) {
        let mut runners = self.runners.lock();
        let runner = runners.entry(code).or_insert_with(|| {
            let (sender, requests) = mpsc::unbounded_channel();
            let work = Runner::new(Arc::clone(self), code).serve(requests);
            let supervisor = self.supervisor.clone();
            self.runtime.spawn(async move {
                if AssertUnwindSafe(work).catch_unwind().await.is_err() {
                    supervisor.give_up(format!("the task that runs event {code} has panicked"));
                }
            });
            sender
        });
        if let Some(request) = request {
            let _ = runner.send(request);
        }
        self.parts.metrics.events.set(runners.len() as i64);
    }

    /// Says whether the runner may go, which it may not if it has been given more to do.
    pub(super) fn dismiss_runner(&self, code: RoomCode, requests: &Requests) -> bool {
        let mut runners = self.runners.lock();
        let may_go = requests.is_empty();
        if may_go {
            runners.remove(&code);
            self.parts.metrics.events.set(runners.len() as i64);
        }
        may_go
    }
}
