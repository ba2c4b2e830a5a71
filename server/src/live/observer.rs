//! A way to see a room's states without being in the room. An observer is not counted as a
//! spectator, hears no chat, and costs a move nothing but a wake-up.

use std::sync::Arc;

use connect4_protocol::ServerMessage;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::LiveRoom;
use crate::ws::Frame;

/// Keeps a room in memory and in step with the other nodes, and encodes each state once for all the
/// walls that show it.
pub(crate) struct Observer {
    pub(crate) room: Arc<LiveRoom>,
    has_changes: Arc<Notify>,
    latest: Mutex<Update>,
}

#[derive(Clone, Default)]
pub(crate) struct Update {
    /// Grows with each change, and starts above zero.
    pub(crate) number: u64,
    /// Absent once the room has been closed.
    pub(crate) frame: Option<Frame>,
}

impl Observer {
    pub(crate) fn new(room: Arc<LiveRoom>, has_changes: Arc<Notify>) -> Self {
        room.update(|live| live.observers.push(Arc::clone(&has_changes)));
        Self { room, has_changes, latest: Mutex::default() }
    }

    pub(crate) fn refresh(&self) {
        let mut latest = self.latest.lock();
        if let Some(update) = self.read_after(latest.number) {
            *latest = update;
        }
    }

    /// What the last refresh found, if that is newer than `seen`. A wall that has seen nothing gets
    /// the room as it is now, since a running clock has moved on from the last change.
    pub(crate) fn update_after(&self, seen: u64) -> Option<Update> {
        if seen == 0 {
            return self.read_after(seen);
        }
        let latest = self.latest.lock();
        (latest.number > seen).then(|| latest.clone())
    }

    fn read_after(&self, seen: u64) -> Option<Update> {
        let (number, state) = self.room.read(|live| {
            let state = || (!live.room().is_closed()).then(|| live.state(self.room.context()));
            (live.changes >= seen).then(|| (live.changes + 1, state()))
        })?;
        Some(Update { number, frame: state.map(|it| Frame::new(&ServerMessage::WallState(it))) })
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        // Its successor may be there already with the same signal, so only one entry goes.
        let is_own = |it: &mut Arc<Notify>| Arc::ptr_eq(it, &self.has_changes);
        self.room.update(|live| live.observers.extract_if(.., is_own).next());
    }
}
