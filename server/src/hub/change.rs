//! Changing a room: decide, commit, and only then let it be seen.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::ErrorReply;
use jiff::Timestamp;
use tokio::sync::MutexGuard;

use super::live_room::LiveRoom;
use crate::room::{Moment, Refusal, Room};
use crate::store::{Commit, Write, expiry};

/// A stay puts the expiry off in steps of this size, so that it seldom costs a write.
const EXPIRY_STEP: Duration = Duration::from_secs(60 * 60);

/// A command that has been carried out. The room takes no other until this is dropped, which
/// gives the caller time to send the state.
pub(super) struct Applied<'a> {
    pub(super) changed: bool,
    _turn: MutexGuard<'a, ()>,
}

impl LiveRoom {
    /// Stores the room that `decide` makes of the latest one.
    ///
    /// It may be cancelled at any await: the room then stays in doubt until it has been reread.
    pub(super) async fn change(
        self: &Arc<Self>,
        decide: impl Fn(&Room, &Moment) -> Result<Option<Room>, Refusal>,
    ) -> Result<Applied<'_>, ErrorReply> {
        let _turn = self.slot.turn.lock().await;
        loop {
            // Rare steps are boxed, to keep a move's future small.
            if self.inner.lock().in_doubt {
                Box::pin(self.reread()).await?;
            }
            let decision = {
                let inner = self.inner.lock();
                let moment = self.moment(&inner);
                (!inner.room.is_overdue(moment.now)).then(|| decide(&inner.room, &moment))
            };
            match decision.transpose()? {
                None => Box::pin(self.call_time()).await?,
                Some(None) => return Ok(Applied { changed: false, _turn }),
                Some(Some(next)) => {
                    if self.commit(next).await? == Commit::Stored {
                        return Ok(Applied { changed: true, _turn });
                    }
                }
            }
        }
    }

    /// Resolves any doubt, and ends the game if its clock has run out.
    pub(super) async fn settle(self: &Arc<Self>) -> Result<(), ErrorReply> {
        self.change(|_, _| Ok(None)).await.map(drop)
    }

    /// Puts the expiry off because someone is here.
    pub(super) fn keep_alive(self: &Arc<Self>) {
        let (stored, wanted) = {
            let inner = &mut *self.inner.lock();
            let wanted = expiry(&inner.room, Timestamp::now());
            if wanted.duration_since(inner.expires_at).unsigned_abs() < EXPIRY_STEP {
                return;
            }
            (std::mem::replace(&mut inner.expires_at, wanted), wanted)
        };
        let room = Arc::clone(self);
        tokio::spawn(async move {
            let hub = room.hub();
            if hub.ask(hub.store.keep_until(room.code(), wanted)).await.is_err() {
                room.inner.lock().expires_at = stored;
            }
        });
    }

    /// Flags the player to move, if the store agrees that the service was up for all their time.
    async fn call_time(self: &Arc<Self>) -> Result<(), ErrorReply> {
        let Some(deadline) = self.inner.lock().room.deadline() else { return Ok(()) };
        let now = self.hub().ask(self.hub().uptime.confirm(deadline)).await?;
        let Some(flagged) = self.inner.lock().room.flag(now) else { return Ok(()) };
        if self.commit(flagged).await? == Commit::Stored {
            self.broadcast(&mut self.inner.lock());
        }
        Ok(())
    }

    async fn commit(self: &Arc<Self>, next: Room) -> Result<Commit, ErrorReply> {
        let hub = self.hub();
        let write = {
            let mut inner = self.inner.lock();
            inner.in_doubt = true;
            Write::new(self.code(), Some(&inner.room), &next, Timestamp::now())
        };
        let (expires_at, concludes) = (write.room.expires_at, write.game.is_some());
        let outcome = hub.ask(hub.store.commit(write)).await?;
        if outcome == Commit::Stored {
            if concludes {
                hub.metrics.games_finished.inc();
            }
            self.adopt(next, expires_at);
        }
        Ok(outcome)
    }

    async fn reread(self: &Arc<Self>) -> Result<(), ErrorReply> {
        let (stored, expires_at) = self.hub().load(self.code()).await?;
        let is_news = stored.version() != self.inner.lock().room.version();
        self.adopt(stored, expires_at);
        if is_news {
            self.broadcast(&mut self.inner.lock());
        }
        Ok(())
    }

    fn adopt(&self, stored: Room, expires_at: Timestamp) {
        if let Some(deadline) = stored.deadline() {
            self.hub().set_alarm(self.code(), deadline);
        }
        let inner = &mut *self.inner.lock();
        (inner.room, inner.expires_at, inner.in_doubt) = (stored, expires_at, false);
    }
}
