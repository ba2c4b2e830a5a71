//! Sockets that follow many rooms at once. They are served in rounds: each changed room is encoded
//! once, and each socket gets all its changes in one write.

mod channel;
mod wall;

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use connect4_protocol::RoomCode;
use parking_lot::Mutex;
use slab::Slab;
use tokio::sync::Notify;
use tokio::task::yield_now;

use self::channel::Channel;
use self::wall::Wall;
use crate::live::LiveRoom;
use crate::supervisor::Supervisor;
use crate::ws::Outbox;

const SHORTEST_REST: Duration = Duration::from_millis(100);
const LONGEST_REST: Duration = Duration::from_secs(2);
/// A rest is this many times as long as the work before it, so most moves never meet a round.
const REST_FACTOR: u32 = 9;
/// How much is done before the players get to go first again.
const WORK_AT_A_STRETCH: Duration = Duration::from_micros(50);

#[derive(Default)]
pub(crate) struct Walls {
    channels: Mutex<HashMap<RoomCode, Weak<Channel>>>,
    walls: Mutex<Slab<Arc<Mutex<Wall>>>>,
    has_changes: Arc<Notify>,
}

/// One socket's hold on its wall. Dropping it ends the updates.
pub(crate) struct Viewer {
    walls: Arc<Walls>,
    wall: Arc<Mutex<Wall>>,
    key: usize,
}

impl Walls {
    pub(crate) fn start(supervisor: &Supervisor) -> Arc<Self> {
        let walls = Arc::<Self>::default();
        supervisor.spawn("keeps walls current", Arc::clone(&walls).keep_current());
        walls
    }

    /// Gives a socket an empty wall.
    pub(crate) fn admit(self: &Arc<Self>, outbox: &Arc<Outbox>) -> Viewer {
        let wall = Arc::new(Mutex::new(Wall::new(Arc::clone(outbox))));
        let key = self.walls.lock().insert(Arc::clone(&wall));
        Viewer { walls: Arc::clone(self), wall, key }
    }

    async fn keep_current(self: Arc<Self>) {
        loop {
            self.has_changes.notified().await;
            let mut channels = Vec::new();
            self.channels.lock().retain(|_, channel| {
                channels.extend(channel.upgrade());
                channel.strong_count() > 0
            });
            let encoding = in_stretches(channels, |channel| channel.refresh()).await;
            let walls = self.walls.lock().iter().map(|(_, wall)| Arc::clone(wall)).collect();
            let sending = in_stretches(walls, |wall| wall.lock().send_changes()).await;
            let rest = (encoding + sending) * REST_FACTOR;
            tokio::time::sleep(rest.clamp(SHORTEST_REST, LONGEST_REST)).await;
        }
    }

    /// The one channel that all walls share for this room.
    fn channel(&self, room: &Arc<LiveRoom>) -> Arc<Channel> {
        let mut channels = self.channels.lock();
        let entry = channels.entry(room.code()).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let channel = Arc::new(Channel::new(Arc::clone(room), Arc::clone(&self.has_changes)));
            *entry = Arc::downgrade(&channel);
            channel
        })
    }
}

impl Viewer {
    /// Puts these rooms in the place of those on the wall. `None` stands for a wrong code.
    pub(crate) fn follow(&self, rooms: &[Option<Arc<LiveRoom>>]) {
        let channels = rooms.iter().map(|room| Some(self.walls.channel(room.as_ref()?))).collect();
        self.wall.lock().show(channels);
        // The next round forgets the channels that no wall has any more.
        self.walls.has_changes.notify_one();
    }

    /// The room with this code, if it is on the wall.
    pub(crate) fn followed(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        let wall = self.wall.lock();
        wall.channels().map(Channel::room).find(|room| room.code() == code).cloned()
    }

    /// Sends now what the next round would.
    pub(crate) fn catch_up(&self) {
        let mut wall = self.wall.lock();
        wall.channels().for_each(Channel::refresh);
        wall.send_changes();
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.walls.walls.lock().remove(self.key);
        self.walls.has_changes.notify_one();
    }
}

/// Does `work` for each item, with pauses for other tasks. Gives the time taken, without the pauses.
async fn in_stretches<T>(items: Vec<T>, work: impl Fn(T)) -> Duration {
    let (mut worked, mut began) = (Duration::ZERO, Instant::now());
    for item in items {
        work(item);
        let stretch = began.elapsed();
        if stretch >= WORK_AT_A_STRETCH {
            worked += stretch;
            yield_now().await;
            began = Instant::now();
        }
    }
    worked + began.elapsed()
}
