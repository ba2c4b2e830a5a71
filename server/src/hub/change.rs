//! Changing a room: decide, commit, and only then let it be seen.

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_protocol::ErrorReply;
use jiff::Timestamp;
use tokio::sync::MutexGuard;

use super::live_room::{Inner, LiveRoom};
use super::rooms::Loaded;
use crate::room::{Moment, Person, Refusal, Room};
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
        // On a cluster the room in memory is a cache, and only a commit or a read proves it current.
        let mut is_current = self.hub().cluster.is_none();
        loop {
            // Rare steps are boxed, to keep a move's future small.
            if self.inner.lock().in_doubt {
                Box::pin(self.reread()).await?;
                is_current = true;
            }
            // After a freeze this node's time is behind, and the opponent's turn would start in the past.
            if self.hub().cluster.is_some() && !self.hub().uptime.is_fresh() {
                Box::pin(self.hub().ask(self.hub().uptime.freshen())).await?;
                continue;
            }
            let decision = {
                let inner = self.inner.lock();
                let moment = self.moment(&inner);
                (!inner.room.is_overdue(moment.now)).then(|| decide(&inner.room, &moment))
            };
            match decision {
                None => Box::pin(self.call_time()).await?,
                Some(Ok(Some(next))) => {
                    if self.commit(next).await? == Commit::Stored {
                        return Ok(Applied { changed: true, _turn });
                    }
                }
                Some(_) if !is_current => self.inner.lock().in_doubt = true,
                Some(Ok(None)) => return Ok(Applied { changed: false, _turn }),
                Some(Err(refusal)) => return Err(refusal.into()),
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
            self.adopt(&mut self.inner.lock(), next, expires_at);
        }
        Ok(outcome)
    }

    /// Takes over what the store has. The caller holds the room's turn.
    pub(super) async fn reread(self: &Arc<Self>) -> Result<(), ErrorReply> {
        let began = Instant::now();
        self.inner.lock().in_doubt = true;
        let Loaded { room, expires_at, elsewhere } = self.hub().load(self.code()).await?;

        let inner = &mut *self.inner.lock();
        let (version, before) = (inner.room.version(), inner.everyone());
        self.adopt(inner, room, expires_at);
        (inner.elsewhere, inner.read_at) = (elsewhere, began);
        let after = inner.everyone();
        let came_or_went =
            |&person: &Person| before.is_connected(person) != after.is_connected(person);
        if inner.room.version() != version || Person::BOTH.iter().any(came_or_went) {
            self.broadcast(inner);
        } else if after.spectators != before.spectators {
            self.send_count_soon(inner);
        }
        Ok(())
    }

    fn adopt(&self, inner: &mut Inner, stored: Room, expires_at: Timestamp) {
        if let Some(deadline) = stored.deadline() {
            self.hub().set_alarm(self.code(), deadline);
        }
        (inner.room, inner.expires_at, inner.in_doubt) = (stored, expires_at, false);
    }
}
