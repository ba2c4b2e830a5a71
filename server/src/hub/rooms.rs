//! The map of rooms in memory. A room is there for as long as anything holds it, and is loaded
//! again on demand; a process never has two copies of one.

use std::sync::{Arc, Weak};

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};
use dashmap::DashMap;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::live_room::LiveRoom;
use super::{Hub, parse_code};
use crate::room::{Room, record};
use crate::secret;
use crate::store::{Commit, StoreError, Write};

#[derive(Default)]
pub(super) struct Rooms(DashMap<RoomCode, Weak<Slot>>);

/// A code's place in the map, from before its room is loaded until the room is dropped.
pub(super) struct Slot {
    pub(super) hub: Arc<Hub>,
    pub(super) code: RoomCode,
    /// Held across each load and each commit, so that they happen one at a time.
    pub(super) turn: tokio::sync::Mutex<()>,
    room: Mutex<Weak<LiveRoom>>,
}

impl Rooms {
    pub(super) fn get(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        // The map's guard must be gone before a slot can drop, since that locks the map.
        let slot = self.0.get(&code)?.upgrade()?;
        slot.room()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Arc<LiveRoom>> {
        let codes: Vec<RoomCode> = self.0.iter().map(|entry| *entry.key()).collect();
        codes.into_iter().filter_map(|code| self.get(code))
    }
}

impl Hub {
    /// The room that a person named.
    pub(super) async fn find(self: &Arc<Self>, typed: &str) -> Result<Arc<LiveRoom>, ErrorReply> {
        self.open(parse_code(typed)?).await
    }

    pub(super) async fn open(
        self: &Arc<Self>,
        code: RoomCode,
    ) -> Result<Arc<LiveRoom>, ErrorReply> {
        let slot = self.slot(code);
        if let Some(room) = slot.room() {
            return Ok(room);
        }
        let _turn = slot.turn.lock().await;
        if let Some(room) = slot.room() {
            return Ok(room);
        }
        let (room, expires_at) = self.load(code).await?;
        if expires_at <= Timestamp::now() {
            return Err(no_room());
        }
        Ok(slot.fill(room, expires_at))
    }

    /// Stores a new room under a fresh code.
    pub(super) async fn create(self: &Arc<Self>, room: Room) -> Result<Arc<LiveRoom>, ErrorReply> {
        loop {
            let slot = self.slot(secret::new_room_code()?);
            let _turn = slot.turn.lock().await;
            let write = Write::new(slot.code, None, &room, Timestamp::now());
            let expires_at = write.room.expires_at;
            if self.ask(self.store.commit(write)).await? == Commit::Stored {
                tracing::debug!(room = %slot.code, "opened");
                self.metrics.stored_rooms.inc();
                return Ok(slot.fill(room, expires_at));
            }
        }
    }

    /// The stored room and when it expires. A failed load is an error of its own, never `no_room`.
    pub(super) async fn load(&self, code: RoomCode) -> Result<(Room, Timestamp), ErrorReply> {
        let load = async {
            let Some(stored) = self.store.room(code).await? else { return Ok(None) };
            let room = record::decode_room(&stored.record);
            Ok(Some((room.map_err(|damage| StoreError::damaged(code, damage))?, stored.expires_at)))
        };
        self.ask(load).await?.ok_or_else(no_room)
    }

    fn slot(self: &Arc<Self>, code: RoomCode) -> Arc<Slot> {
        let mut entry = self.rooms.0.entry(code).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let (turn, room) = Default::default();
            let slot = Arc::new(Slot { hub: Arc::clone(self), code, turn, room });
            *entry = Arc::downgrade(&slot);
            self.metrics.rooms.inc();
            slot
        })
    }
}

impl Slot {
    fn room(&self) -> Option<Arc<LiveRoom>> {
        self.room.lock().upgrade()
    }

    fn fill(self: &Arc<Self>, room: Room, expires_at: Timestamp) -> Arc<LiveRoom> {
        let live = LiveRoom::new(Arc::clone(self), room, expires_at);
        *self.room.lock() = Arc::downgrade(&live);
        live
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.hub.rooms.0.remove_if(&self.code, |_, slot| slot.strong_count() == 0);
        self.hub.metrics.rooms.dec();
    }
}

fn no_room() -> ErrorReply {
    ErrorReply::new(ErrorCode::NoRoom, "There is no such room. It may have expired.")
}
