//! The list of public rooms, and the sockets that follow it.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorReply, Listing, ServerMessage, Status};
use futures_util::future::join_all;
use parking_lot::Mutex;
use slab::Slab;
use tokio::time::Instant;

use crate::cluster::Directory;
use crate::live::{Live, in_time};
use crate::supervisor::Supervisor;
use crate::ws::{Frame, Outbox};

const MOST_ROOMS: usize = 100;
const MOST_WAITING: usize = 50;
const INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Lobby {
    directory: Arc<dyn Directory>,
    live: Live,
    /// Locked while a new one is made, so that requests which arrive together share it.
    list: tokio::sync::Mutex<Option<Arc<List>>>,
    followers: Mutex<Slab<Follower>>,
}

/// The list at one moment.
pub(crate) struct List {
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
pub(crate) struct Subscription {
    lobby: Arc<Lobby>,
    key: usize,
}

impl Lobby {
    pub(crate) fn start(
        directory: Arc<dyn Directory>,
        live: Live,
        supervisor: &Supervisor,
    ) -> Arc<Self> {
        let (list, followers) = Default::default();
        let lobby = Arc::new(Self { directory, live, list, followers });
        supervisor.spawn("keeps the lobby current", Arc::clone(&lobby).keep_current());
        lobby
    }

    /// The current list or, on a server too busy to make one for each request, a recent one.
    pub(crate) async fn list(&self) -> Result<Arc<List>, ErrorReply> {
        let asked_at = Instant::now();
        let mut latest = self.list.lock().await;
        let will_do = |list: &&Arc<List>| {
            list.begun_at > asked_at || (list.was_costly && asked_at < list.begun_at + INTERVAL)
        };
        if let Some(list) = latest.as_ref().filter(will_do) {
            return Ok(Arc::clone(list));
        }
        let begun_at = Instant::now();
        let rooms = self.public_rooms().await?;
        let was_costly = rooms.len() == MOST_ROOMS;
        let number =
            latest.as_ref().map_or(0, |old| old.number + u64::from(differ(&old.rooms, &rooms)));
        let frame = Frame::new(&ServerMessage::Lobby { rooms: rooms.clone() });
        Ok(Arc::clone(latest.insert(Arc::new(List { rooms, frame, number, begun_at, was_costly }))))
    }

    pub(crate) async fn subscribe(
        self: &Arc<Self>,
        outbox: &Arc<Outbox>,
    ) -> Result<Subscription, ErrorReply> {
        let list = self.list().await?;
        outbox.send(&list.frame);
        let (outbox, has_number) = (Arc::clone(outbox), list.number);
        let key =
            self.followers.lock().insert(Follower { outbox, has_number, sent_at: Instant::now() });
        Ok(Subscription { lobby: Arc::clone(self), key })
    }

    async fn keep_current(self: Arc<Self>) {
        loop {
            tokio::time::sleep(INTERVAL / 2).await;
            let keys: Vec<usize> = self.followers.lock().iter().map(|(key, _)| key).collect();
            if keys.is_empty() {
                continue;
            }
            let Ok(list) = in_time(self.list()).await else { continue };
            for key in keys {
                if self.followers.lock().get_mut(key).is_some_and(|it| it.offer(&list)) {
                    tokio::task::yield_now().await;
                }
            }
        }
    }

    /// The directory chooses the rooms, and their states give the order.
    async fn public_rooms(&self) -> Result<Vec<Listing>, ErrorReply> {
        let listed = |is_waiting, most| {
            self.live.health.ask_to_read(self.directory.listed(is_waiting, most))
        };
        let mut codes = listed(true, MOST_WAITING).await?;
        let started = listed(false, MOST_ROOMS - codes.len()).await?;
        // A room that has just started can be in both parts.
        codes.retain(|code| !started.contains(code));
        codes.extend(started);

        let rooms = join_all(codes.into_iter().map(|code| self.live.rooms.open(code))).await;
        // One damaged room must not hide the others.
        let states = rooms.into_iter().flatten().map(|room| room.state());
        let mut listings: Vec<Listing> = states.map(Listing::from).collect();
        listings.retain(|it| it.players.iter().flatten().any(|player| player.connected));
        listings.sort_unstable_by_key(|it| {
            (
                it.status != Status::Waiting,
                Reverse(it.spectators),
                it.status == Status::Over,
                it.room,
            )
        });
        Ok(listings)
    }
}

impl Follower {
    /// Says whether the list was sent.
    fn offer(&mut self, list: &List) -> bool {
        let is_due = self.has_number < list.number && self.sent_at.elapsed() >= INTERVAL;
        if is_due {
            self.outbox.send(&list.frame);
            (self.has_number, self.sent_at) = (list.number, Instant::now());
        }
        is_due
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.lobby.followers.lock().remove(self.key);
    }
}

fn differ(old: &[Listing], new: &[Listing]) -> bool {
    let without_time = |room: &Listing| {
        let mut room = room.clone();
        if let Some(clock) = &mut room.clock
            && let Some(seat) = clock.running
        {
            clock.remaining_ms[seat.index()] = 0;
        }
        room
    };
    !old.iter().map(without_time).eq(new.iter().map(without_time))
}
