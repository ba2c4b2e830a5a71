//! A way to see a room's states without being in the room. Whoever taps a room is not counted as a
//! spectator, hears no chat, and costs a move nothing but a wake-up.

use std::sync::Arc;

use connect4_protocol::State;
use tokio::sync::Notify;

use super::LiveRoom;

/// Keeps a room in memory and in step with the other nodes, until it is dropped.
pub(crate) struct Tap {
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

/// A scene's side of its taps.
#[derive(Default)]
pub(super) struct Taps {
    bells: Vec<Arc<Notify>>,
    changes: u64,
}

impl Tap {
    /// `bell` is rung after each change.
    pub(crate) fn new(room: Arc<LiveRoom>, bell: Arc<Notify>) -> Self {
        room.update(|scene| scene.taps_mut().bells.push(Arc::clone(&bell)));
        Self { room, bell }
    }

    pub(crate) fn room(&self) -> &Arc<LiveRoom> {
        &self.room
    }

    /// The room as it is now, unless the glimpse with this number is still current.
    pub(crate) fn glimpse_after(&self, seen: u64) -> Option<Glimpse> {
        self.room.read(|scene| {
            let number = scene.taps().changes + 1;
            let state = || (!scene.room().is_closed()).then(|| scene.state(self.room.context()));
            (number > seen).then(|| Glimpse { number, state: state() })
        })
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        self.room.update(|scene| {
            // Several taps may share a bell, so only one of its entries goes.
            let bells = &mut scene.taps_mut().bells;
            if let Some(index) = bells.iter().position(|bell| Arc::ptr_eq(bell, &self.bell)) {
                bells.swap_remove(index);
            }
        });
    }
}

impl Taps {
    pub(super) fn any(&self) -> bool {
        !self.bells.is_empty()
    }

    pub(super) fn note_change(&mut self) {
        self.changes += 1;
        self.bells.iter().for_each(|bell| bell.notify_one());
    }
}
