//! Sockets that follow many rooms at once. They are served in rounds: each changed room is encoded
//! once, and each socket gets all its changes in one write.

mod wall;

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use connect4_protocol::RoomCode;
use parking_lot::Mutex;
use slab::Slab;
use tokio::sync::Notify;
use tokio::task::yield_now;

use self::wall::Wall;
use crate::live::{LiveRoom, Observer};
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
    observers: Mutex<HashMap<RoomCode, Weak<Observer>>>,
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
            let mut observers = Vec::new();
            self.observers.lock().retain(|_, observer| {
                observers.extend(observer.upgrade());
                observer.strong_count() > 0
            });
            let encoding = in_stretches(observers, |observer| observer.refresh()).await;
            let walls = self.walls.lock().iter().map(|(_, wall)| Arc::clone(wall)).collect();
            let sending = in_stretches(walls, |wall| wall.lock().send_changes()).await;
            let rest = (encoding + sending) * REST_FACTOR;
            tokio::time::sleep(rest.clamp(SHORTEST_REST, LONGEST_REST)).await;
        }
    }

    /// The one observer that all walls share for this room.
    fn observer(&self, room: &Arc<LiveRoom>) -> Arc<Observer> {
        let mut observers = self.observers.lock();
        let entry = observers.entry(room.code()).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let observer = Arc::new(Observer::new(Arc::clone(room), Arc::clone(&self.has_changes)));
            *entry = Arc::downgrade(&observer);
            observer
        })
    }
}

impl Viewer {
    /// Puts these rooms in the place of those on the wall. `None` stands for a wrong code.
    pub(crate) fn follow(&self, rooms: &[Option<Arc<LiveRoom>>]) {
        let observers =
            rooms.iter().map(|room| Some(self.walls.observer(room.as_ref()?))).collect();
        self.wall.lock().show(observers);
        // The next round forgets the observers that no wall has any more.
        self.walls.has_changes.notify_one();
    }

    /// The room with this code, if it is on the wall.
    pub(crate) fn followed(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        let wall = self.wall.lock();
        wall.observers().map(|it| &it.room).find(|room| room.code() == code).cloned()
    }

    /// Sends now what the next round would.
    pub(crate) fn catch_up(&self) {
        let mut wall = self.wall.lock();
        wall.observers().for_each(Observer::refresh);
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
