//! The map of rooms in memory. It holds weak references, so a room is there for as long as anything
//! else holds it, and a process never has two copies of one.

use std::sync::{Arc, Weak};

use connect4_protocol::RoomCode;
use dashmap::DashMap;
use parking_lot::Mutex;

use super::context::RoomContext;

pub(super) struct Slots<R> {
    by_code: DashMap<RoomCode, Weak<Slot<R>>>,
    pub(super) context: RoomContext,
}

/// A code's place in the map, from before its room is loaded until the room is dropped.
pub(super) struct Slot<R> {
    map: Arc<Slots<R>>,
    pub(super) code: RoomCode,
    pub(super) change_lock: tokio::sync::Mutex<()>,
    pub(super) room: Mutex<Weak<R>>,
}

impl<R> Slots<R> {
    pub(super) fn new(context: RoomContext) -> Self {
        Self { by_code: DashMap::new(), context }
    }

    pub(super) fn slot(self: &Arc<Self>, code: RoomCode) -> Arc<Slot<R>> {
        let mut entry = self.by_code.entry(code).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let (change_lock, room) = Default::default();
            let slot = Arc::new(Slot { map: Arc::clone(self), code, change_lock, room });
            *entry = Arc::downgrade(&slot);
            self.context.metrics.rooms.inc();
            slot
        })
    }

    pub(super) fn room(&self, code: RoomCode) -> Option<Arc<R>> {
        // The map's guard must be gone before the slot can drop, since that locks the map.
        let slot = self.by_code.get(&code)?.upgrade()?;
        slot.room.lock().upgrade()
    }

    pub(super) fn codes(&self) -> Vec<RoomCode> {
        self.by_code.iter().map(|entry| *entry.key()).collect()
    }
}

impl<R> Slot<R> {
    pub(super) fn context(&self) -> &RoomContext {
        &self.map.context
    }
}

impl<R> Drop for Slot<R> {
    fn drop(&mut self) {
        self.map.by_code.remove_if(&self.code, |_, slot| slot.strong_count() == 0);
        self.context().metrics.rooms.dec();
    }
}
