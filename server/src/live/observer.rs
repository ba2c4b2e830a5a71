//! A way to see a room's states without being in the room. Whoever observes a room is not counted as a
//! spectator, hears no chat, and costs a move nothing but a wake-up.

use std::sync::Arc;

use connect4_protocol::State;
use tokio::sync::Notify;

use super::LiveRoom;

/// Keeps a room in memory and in step with the other nodes, until it is dropped.
pub(crate) struct Observer {
    room: Arc<LiveRoom>,
    bell: Arc<Notify>,
}

/// A room at one moment.
pub(crate) struct Glimpse {
    /// Grows with each change, and starts above zero.
    pub(crate) number: u64,
    /// Absent once the room has been closed.
    pub(crate) state: Option<State>,
}

/// A room's side of its observers.
#[derive(Default)]
pub(super) struct Observers {
    bells: Vec<Arc<Notify>>,
    changes: u64,
}

impl Observer {
    /// `bell` is rung after each change.
    pub(crate) fn new(room: Arc<LiveRoom>, bell: Arc<Notify>) -> Self {
        room.update(|live| live.observers_mut().bells.push(Arc::clone(&bell)));
        Self { room, bell }
    }

    pub(crate) fn room(&self) -> &Arc<LiveRoom> {
        &self.room
    }

    /// The room as it is now, unless the glimpse with this number is still current.
    pub(crate) fn glimpse_after(&self, seen: u64) -> Option<Glimpse> {
        self.room.read(|live| {
            let number = live.observers().changes + 1;
            let state = || (!live.room().is_closed()).then(|| live.state(self.room.context()));
            (number > seen).then(|| Glimpse { number, state: state() })
        })
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.room.update(|live| {
            // Several observers may share a bell, so only one of its entries goes.
            let bells = &mut live.observers_mut().bells;
            if let Some(index) = bells.iter().position(|bell| Arc::ptr_eq(bell, &self.bell)) {
                bells.swap_remove(index);
            }
        });
    }
}

impl Observers {
    pub(super) fn any(&self) -> bool {
        !self.bells.is_empty()
    }

    pub(super) fn note_change(&mut self) {
        self.changes += 1;
        self.bells.iter().for_each(|bell| bell.notify_one());
    }
}
