//! The map of rooms in memory. A room is there for as long as anything holds it, and is loaded
//! again on demand; a process never has two copies of one.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};
use std::time::Instant;

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};
use dashmap::DashMap;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::live_room::LiveRoom;
use super::{Hub, parse_code};
use crate::room::{Presence, Room, record};
use crate::secret;
use crate::store::{Commit, StoreError, StoredRoom, Write};

#[derive(Default)]
pub(super) struct Rooms(DashMap<RoomCode, Weak<Slot>>);

/// A code's place in the map, from before its room is loaded until the room is dropped.
pub(super) struct Slot {
    pub(super) hub: Arc<Hub>,
    pub(super) code: RoomCode,
    /// Held across each load and each commit, so that they happen one at a time.
    pub(super) turn: tokio::sync::Mutex<()>,
    pub(super) reread_is_queued: AtomicBool,
    room: Mutex<Weak<LiveRoom>>,
}

/// A room as the store has it.
pub(super) struct Loaded {
    pub(super) room: Room,
    pub(super) expires_at: Timestamp,
    /// Who is in it on other nodes.
    pub(super) elsewhere: Option<Presence>,
}

impl Rooms {
    /// The map's guard is gone before the slot can drop, which locks the map.
    pub(super) fn slot(&self, code: RoomCode) -> Option<Arc<Slot>> {
        self.0.get(&code)?.upgrade()
    }

    pub(super) fn get(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        self.slot(code)?.room()
    }

    pub(super) fn codes(&self) -> Vec<RoomCode> {
        self.0.iter().map(|entry| *entry.key()).collect()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Arc<LiveRoom>> {
        self.codes().into_iter().filter_map(|code| self.get(code))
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
        let (slot, asked_at) = (self.slot(code), Instant::now());
        if let (Some(room), None) = (slot.room(), &self.cluster) {
            return Ok(room);
        }
        let _turn = slot.turn.lock().await;
        if let Some(room) = slot.room() {
            // Whoever comes from another node must not be shown an older version than they saw.
            if self.cluster.is_some() && room.inner.lock().read_at <= asked_at {
                room.reread().await?;
            }
            return Ok(room);
        }
        let loaded = self.load(code).await?;
        if loaded.expires_at <= Timestamp::now() {
            return Err(no_room());
        }
        Ok(slot.fill(loaded, asked_at))
    }

    /// Stores a new room under a fresh code.
    pub(super) async fn create(self: &Arc<Self>, room: Room) -> Result<Arc<LiveRoom>, ErrorReply> {
        loop {
            let slot = self.slot(secret::new_room_code()?);
            let _turn = slot.turn.lock().await;
            let write = Write::new(slot.code, None, &room, Timestamp::now());
            let (expires_at, began) = (write.room.expires_at, Instant::now());
            if self.ask(self.store.commit(write)).await? == Commit::Stored {
                tracing::debug!(room = %slot.code, "opened");
                self.metrics.stored_rooms.inc();
                return Ok(slot.fill(Loaded { room, expires_at, elsewhere: None }, began));
            }
        }
    }

    /// A failed load is an error of its own, never `no_room`.
    pub(super) async fn load(&self, code: RoomCode) -> Result<Loaded, ErrorReply> {
        let load = async {
            let Some(stored) = self.store.room(code).await? else { return Ok(None) };
            let StoredRoom { expires_at, record, elsewhere } = stored;
            let room = record::decode_room(&record).map_err(|it| StoreError::damaged(code, it))?;
            Ok(Some(Loaded { room, expires_at, elsewhere }))
        };
        self.ask(load).await?.ok_or_else(no_room)
    }

    fn slot(self: &Arc<Self>, code: RoomCode) -> Arc<Slot> {
        let mut entry = self.rooms.0.entry(code).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let (turn, reread_is_queued, room) = Default::default();
            let slot = Arc::new(Slot { hub: Arc::clone(self), code, turn, reread_is_queued, room });
            *entry = Arc::downgrade(&slot);
            self.metrics.rooms.inc();
            slot
        })
    }
}

impl Slot {
    pub(super) fn room(&self) -> Option<Arc<LiveRoom>> {
        self.room.lock().upgrade()
    }

    fn fill(self: &Arc<Self>, loaded: Loaded, read_at: Instant) -> Arc<LiveRoom> {
        let live = LiveRoom::new(Arc::clone(self), loaded, read_at);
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
