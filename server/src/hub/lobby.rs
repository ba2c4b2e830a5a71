//! The list of public rooms, and the sockets that follow it.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorReply, Listing, ServerMessage, Status};
use parking_lot::Mutex;
use slab::Slab;
use tokio::time::Instant;

use super::{Hub, in_time};
use crate::room::{Moment, record};
use crate::socket::{Frame, Outbox};

const MOST_ROOMS: usize = 100;
const MOST_WAITING: usize = 50;
const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Lobby {
    /// Locked while a new one is made, so that requests which arrive together share it.
    edition: tokio::sync::Mutex<Option<Arc<Edition>>>,
    followers: Mutex<Slab<Follower>>,
}

/// The list at one moment.
pub(crate) struct Edition {
    pub(crate) rooms: Vec<Listing>,
    frame: Frame,
    /// Grows when more than the time on a running clock has changed.
    number: u64,
    begun_at: Instant,
    was_costly: bool,
}

struct Follower {
    outbox: Arc<Outbox>,
    has_number: u64,
    sent_at: Instant,
}

/// Dropping it ends the updates.
pub(super) struct Subscription {
    hub: Arc<Hub>,
    key: usize,
}

impl Hub {
    /// The current list or, on a server too busy to make one for each request, a recent one.
    pub(crate) async fn lobby(&self) -> Result<Arc<Edition>, ErrorReply> {
        let asked_at = Instant::now();
        let mut latest = self.lobby.edition.lock().await;
        let will_do = |edition: &&Arc<Edition>| {
            edition.begun_at > asked_at
                || (edition.was_costly && asked_at < edition.begun_at + INTERVAL)
        };
        if let Some(edition) = latest.as_ref().filter(will_do) {
            return Ok(Arc::clone(edition));
        }
        let begun_at = Instant::now();
        let candidates = self.public_rooms().await?;
        let was_costly = candidates.len() > MOST_ROOMS;
        let rooms = select(candidates);
        let number =
            latest.as_ref().map_or(0, |old| old.number + u64::from(differ(&old.rooms, &rooms)));
        let frame = Frame::new(&ServerMessage::Lobby { rooms: rooms.clone() });
        Ok(Arc::clone(latest.insert(Arc::new(Edition {
            rooms,
            frame,
            number,
            begun_at,
            was_costly,
        }))))
    }

    pub(super) async fn subscribe_to_lobby(
        self: &Arc<Self>,
        outbox: &Arc<Outbox>,
    ) -> Result<Subscription, ErrorReply> {
        let edition = self.lobby().await?;
        outbox.send(&edition.frame);
        let (outbox, has_number) = (Arc::clone(outbox), edition.number);
        let key = self.lobby.followers.lock().insert(Follower {
            outbox,
            has_number,
            sent_at: Instant::now(),
        });
        Ok(Subscription { hub: Arc::clone(self), key })
    }

    pub(super) async fn keep_lobby_current(self: Arc<Self>) {
        loop {
            tokio::time::sleep(INTERVAL / 2).await;
            let keys: Vec<usize> = self.lobby.followers.lock().iter().map(|(key, _)| key).collect();
            if keys.is_empty() {
                continue;
            }
            let Ok(edition) = in_time(self.lobby()).await else { continue };
            for key in keys {
                if self.lobby.followers.lock().get_mut(key).is_some_and(|it| it.offer(&edition)) {
                    tokio::task::yield_now().await;
                }
            }
        }
    }

    async fn public_rooms(&self) -> Result<Vec<Listing>, ErrorReply> {
        let Some(cluster) = &self.cluster else {
            let rooms = self.directory.listed().into_iter().filter_map(|code| self.rooms.get(code));
            return Ok(rooms.map(|room| room.state().into()).collect());
        };
        let rooms = self.ask(cluster.public_rooms(MOST_ROOMS + 1)).await?.into_iter();
        let (now, grace) = (self.uptime.now(), self.settings.grace);
        let listings = rooms.filter_map(|(code, stored, presence)| {
            let room = record::decode_room(&stored).ok()?;
            Some(room.state(code, &Moment { now, presence, grace }).into())
        });
        Ok(listings.collect())
    }
}

impl Follower {
    /// Says whether the edition was sent.
    fn offer(&mut self, edition: &Edition) -> bool {
        let is_due = self.has_number < edition.number && self.sent_at.elapsed() >= INTERVAL;
        if is_due {
            self.outbox.send(&edition.frame);
            (self.has_number, self.sent_at) = (edition.number, Instant::now());
        }
        is_due
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.hub.lobby.followers.lock().remove(self.key);
    }
}

fn select(mut rooms: Vec<Listing>) -> Vec<Listing> {
    rooms.sort_unstable_by_key(|it| (Reverse(it.spectators), it.status == Status::Over, it.room));
    let (mut waiting, started): (Vec<_>, Vec<_>) =
        rooms.into_iter().partition(|listing| listing.status == Status::Waiting);
    waiting.truncate(MOST_WAITING);
    waiting.into_iter().chain(started).take(MOST_ROOMS).collect()
}

fn differ(old: &[Listing], new: &[Listing]) -> bool {
    let without_time = |listing: &Listing| {
        let mut listing = listing.clone();
        if let Some(clock) = &mut listing.clock
            && let Some(seat) = clock.running
        {
            clock.remaining_ms[seat.index()] = 0;
        }
        listing
    };
    !old.iter().map(without_time).eq(new.iter().map(without_time))
}
