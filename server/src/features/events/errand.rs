//! Requests on their way to an event's steward.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use connect4_protocol::{ErrorReply, RoomCode};
use futures_util::FutureExt;
use tokio::sync::{mpsc, oneshot};

use super::Events;
use super::gallery::Stage;
use super::steward::Steward;
use crate::domain::event::{Event, Refusal};
use crate::domain::time::ServiceTime;
use crate::live::{in_time, unavailable};

pub(super) type Errands = mpsc::UnboundedReceiver<Box<dyn Errand>>;

pub(super) trait Errand: Send {
    /// It is called again, on the newer event, if another node's change got there first.
    fn decide(&mut self, event: &mut Event, now: ServiceTime);

    /// Answers, once the last decision has been stored or cannot be.
    fn finish(self: Box<Self>, stored: Result<&mut Stage<'_>, ErrorReply>);

    fn is_abandoned(&self) -> bool;
}

struct Call<D, F, T, U> {
    decide: D,
    decision: Option<Result<T, Refusal>>,
    then: F,
    reply: oneshot::Sender<Result<U, ErrorReply>>,
}

impl<D, F, T: Send, U: Send> Errand for Call<D, F, T, U>
where
    D: FnMut(&mut Event, ServiceTime) -> Result<T, Refusal> + Send,
    F: FnOnce(T, &mut Stage<'_>) -> U + Send,
{
    fn decide(&mut self, event: &mut Event, now: ServiceTime) {
        self.decision = Some((self.decide)(event, now));
    }

    fn finish(self: Box<Self>, stored: Result<&mut Stage<'_>, ErrorReply>) {
        let Self { decision, then, reply, .. } = *self;
        if !reply.is_closed() {
            let answer = |stage| Ok(then(decision.ok_or_else(unavailable)??, stage));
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
        then: impl FnOnce(T, &mut Stage<'_>) -> U + Send + 'static,
    ) -> Result<U, ErrorReply> {
        let (reply, answer) = oneshot::channel();
        self.summon_steward(code, Some(Box::new(Call { decide, decision: None, then, reply })));
        in_time(async { answer.await.map_err(|_| unavailable())? }).await
    }

    /// The errand is handed over under the map's lock, so that no steward leaves with one waiting.
    pub(super) fn summon_steward(
        self: &Arc<Self>,
        code: RoomCode,
        errand: Option<Box<dyn Errand>>,
    ) {
        let mut stewards = self.stewards.lock();
        let steward = stewards.entry(code).or_insert_with(|| {
            let (sender, errands) = mpsc::unbounded_channel();
            let work = Steward::new(Arc::clone(self), code).serve(errands);
            let supervisor = self.supervisor.clone();
            self.runtime.spawn(async move {
                if AssertUnwindSafe(work).catch_unwind().await.is_err() {
                    supervisor.give_up(format!("the task that runs event {code} has panicked"));
                }
            });
            sender
        });
        if let Some(errand) = errand {
            let _ = steward.send(errand);
        }
        self.parts.metrics.events.set(stewards.len() as i64);
    }

    /// Says whether the steward may go, which it may not if it has been given more to do.
    pub(super) fn dismiss_steward(&self, code: RoomCode, errands: &Errands) -> bool {
        let mut stewards = self.stewards.lock();
        let may_go = errands.is_empty();
        if may_go {
            stewards.remove(&code);
            self.parts.metrics.events.set(stewards.len() as i64);
        }
        may_go
    }
}
