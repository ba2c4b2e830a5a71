//! The changes that time makes to a live room.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorReply, Status};
use tokio::time::Instant;

use super::{ChangeLock, LiveRoom};
use crate::domain::room::{Moment, Person, Room};
use crate::live::state::LiveState;
use crate::store::expiry;

/// A stay puts the expiry off in steps of this size, so that it seldom costs a write.
const EXPIRY_STEP: Duration = Duration::from_secs(60 * 60);

/// While this lasts, the time since a move arrived is not charged to its player.
pub(super) struct WaitingMove<'a>(&'a LiveRoom);

impl Drop for WaitingMove<'_> {
    fn drop(&mut self) {
        self.0.state.lock().members.waiting_move = None;
    }
}

impl LiveRoom {
    /// A move can wait behind another change, or for the store. `None` if its wait is of no account.
    pub(super) fn note_move(&self, by: Person) -> Option<WaitingMove<'_>> {
        let mut live = self.state.lock();
        let counts = live.members.waiting_move.is_none() && live.room().timed_mover() == Some(by);
        counts.then(|| {
            live.members.waiting_move = Some((by, Instant::now()));
            WaitingMove(self)
        })
    }

    /// Acts on whichever deadline has come, and sets the alarm for the next.
    pub(in crate::live) async fn act_on_time(self: &Arc<Self>) -> Result<(), ErrorReply> {
        let must_change = {
            let mut live = self.state.lock();
            live.clear_alarm(self.context());
            let (room, moment) = (live.room(), live.members.moment(self.context(), None));
            room.is_overdue(&moment) || room.settle_outage(&moment).is_some()
        };
        if must_change {
            return self.settle().await;
        }
        // The alarm may be for a version that this node has not heard of.
        if self.read(|live| live.room().status() == Status::Playing) {
            self.catch_up().await?;
        }
        self.update(|_| ());
        Ok(())
    }

    /// Ends any doubt, and stores whatever time has done to the room.
    pub(in crate::live) async fn settle(self: &Arc<Self>) -> Result<(), ErrorReply> {
        self.edit(Room::settle_outage).await
    }

    /// Ends the game, if the store agrees that the service was up for all of the mover's time.
    pub(super) async fn time_out(
        self: &Arc<Self>,
        lock: &ChangeLock<'_>,
        returning: Option<Person>,
    ) -> Result<(), ErrorReply> {
        let context = self.context();
        let moment = |live: &LiveState| live.members.moment(context, returning);
        let Some(deadline) = self.read(|it| it.room().ends_at(&moment(it))) else { return Ok(()) };
        let now = context.health.ask(context.clock.confirm(deadline)).await?;
        let ended = self.read(|live| live.room().time_out(&Moment { now, ..moment(live) }));
        if let Some(ended) = ended
            && let Some(stored) = self.commit(lock, ended).await?
        {
            self.update(|live| live.adopt(stored, context));
        }
        Ok(())
    }

    /// Puts the expiry off because someone is here.
    pub(crate) fn keep_alive(self: &Arc<Self>) {
        let mut live = self.state.lock();
        let wanted = expiry(live.room(), self.context().clock.date());
        if wanted.duration_since(live.expires_at).as_secs() < EXPIRY_STEP.as_secs() as i64 {
            return;
        }
        let (stored, room) = (std::mem::replace(&mut live.expires_at, wanted), Arc::clone(self));
        tokio::spawn(async move {
            let context = room.context();
            if context.health.ask(context.store.keep_until(room.code(), wanted)).await.is_err() {
                room.state.lock().expires_at = stored;
            }
        });
    }
}
