//! The map of rooms in memory. A room is there for as long as anything holds it, and is loaded
//! again on demand; a process never has two copies of one.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};
use dashmap::DashMap;
use parking_lot::Mutex;
use tokio::sync::MutexGuard;

use super::LiveRoom;
use super::context::{Loaded, Report, RoomContext};
use crate::cluster::Change;
use crate::domain::room::{Room, record};
use crate::domain::seal::Unreadable;
use crate::store::{Commit, Era, LastSeat, Write};

#[derive(Clone)]
pub(crate) struct Rooms(Arc<Map>);

struct Map {
    slots: DashMap<RoomCode, Weak<Slot>>,
    /// How many rooms the store had when they were last counted, and those made here since.
    stored: AtomicU64,
    context: RoomContext,
}

/// A code's place in the map, from before its room is loaded until the room is dropped.
pub(super) struct Slot {
    map: Arc<Map>,
    code: RoomCode,
    change_lock: tokio::sync::Mutex<()>,
    room: Mutex<Weak<LiveRoom>>,
}

impl Rooms {
    pub(super) fn new(context: RoomContext) -> Self {
        Self(Arc::new(Map { slots: DashMap::new(), stored: AtomicU64::new(0), context }))
    }

    /// The room as it is now. Whoever comes from another node is never shown an older version
    /// than they saw there.
    pub(crate) async fn open(&self, code: RoomCode) -> Result<Arc<LiveRoom>, ErrorReply> {
        let slot = self.slot(code);
        let room = match slot.room() {
            Some(room) => room,
            None => {
                let _lock = slot.lock_changes().await;
                match slot.room() {
                    Some(room) => room,
                    None => return slot.load().await,
                }
            }
        };
        room.catch_up().await?;
        room.check_open()?;
        Ok(room)
    }

    /// Like [`open`](Self::open), but it is no error if there is no such room.
    pub(crate) async fn find(&self, code: RoomCode) -> Result<Option<Arc<LiveRoom>>, ErrorReply> {
        match self.open(code).await {
            Err(ErrorReply { code: ErrorCode::NoRoom, .. }) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Like [`find`](Self::find), but a damaged room counts as missing, so that it holds up no work
    /// on other rooms.
    pub(crate) async fn find_sound(
        &self,
        code: RoomCode,
    ) -> Result<Option<Arc<LiveRoom>>, ErrorReply> {
        match self.find(code).await {
            Err(_) if self.damaged_record(code).await?.is_some() => Ok(None),
            found => found,
        }
    }

    /// The room's stored record, if it is one that no release could read.
    async fn damaged_record(&self, code: RoomCode) -> Result<Option<Vec<u8>>, ErrorReply> {
        let stored = self.context().health.ask(self.context().rooms.room(code)).await?;
        let is_damaged =
            |it: &Vec<u8>| matches!(record::decode_room(it), Err(Unreadable::Damaged(_)));
        Ok(stored.map(|stored| stored.record).filter(is_damaged))
    }

    /// Deletes a damaged room, since nothing else can take a name out of it. Says whether it was one.
    pub(crate) async fn discard_if_damaged(&self, code: RoomCode) -> Result<bool, ErrorReply> {
        let Some(record) = self.damaged_record(code).await? else { return Ok(false) };
        let context = self.context();
        context.health.ask(context.rooms.discard(code, record)).await?;
        tracing::warn!(room = %code, "deleted, since its record is damaged");
        // A node that read the room before the damage may still have people in it.
        context.news.send(code, Change::Any);
        self.get(code).iter().for_each(|room| room.reread_soon(Change::Any));
        Ok(true)
    }

    /// Stores a new room. `None` if the code is taken.
    pub(super) async fn create(
        &self,
        code: RoomCode,
        room: Room,
        last_seat: Option<LastSeat>,
    ) -> Result<Option<Arc<LiveRoom>>, ErrorReply> {
        let (context, slot) = (self.context(), self.slot(code));
        let _lock = slot.lock_changes().await;
        let era = context.history.present().await?;
        let write = Write { last_seat, ..Write::new(code, None, &room, context.clock.date()) };
        let expires_at = write.room.expires_at;
        if slot.room().is_some()
            || context.health.ask(context.rooms.commit(write)).await? == Commit::Conflict
        {
            return Ok(None);
        }
        tracing::debug!(room = %code, "opened");
        self.count_new(1);
        Ok(Some(slot.fill(Loaded { room, expires_at, conversation: None }, None, era)))
    }

    /// The room, if it is in memory.
    pub(super) fn get(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        // The map's guard must be gone before the slot can drop, since that locks the map.
        let slot = self.0.slots.get(&code)?.upgrade()?;
        slot.room()
    }

    /// The rooms in memory.
    pub(crate) fn all(&self) -> impl Iterator<Item = Arc<LiveRoom>> + Send {
        let codes: Vec<RoomCode> = self.0.slots.iter().map(|entry| *entry.key()).collect();
        codes.into_iter().filter_map(|code| self.get(code))
    }

    pub(crate) fn stored(&self) -> u64 {
        self.0.stored.load(Ordering::Relaxed)
    }

    pub(crate) fn count_new(&self, rooms: u64) {
        self.0.stored.fetch_add(rooms, Ordering::Relaxed);
        self.context().metrics.stored_rooms.inc_by(rooms.cast_signed());
    }

    /// Takes a count that was begun when [`stored`](Self::stored) gave `before`. It may have missed
    /// the rooms made since, so those stay counted.
    pub(crate) fn recount(&self, before: u64, count: u64) {
        self.0.stored.fetch_add(count.wrapping_sub(before), Ordering::Relaxed);
        self.context().metrics.stored_rooms.inc_by(count.wrapping_sub(before).cast_signed());
    }

    pub(super) fn context(&self) -> &RoomContext {
        &self.0.context
    }

    fn slot(&self, code: RoomCode) -> Arc<Slot> {
        let mut entry = self.0.slots.entry(code).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let (change_lock, room) = Default::default();
            let slot = Arc::new(Slot { map: Arc::clone(&self.0), code, change_lock, room });
            *entry = Arc::downgrade(&slot);
            self.context().metrics.rooms.inc();
            slot
        })
    }
}

impl Slot {
    pub(super) fn code(&self) -> RoomCode {
        self.code
    }

    pub(super) fn context(&self) -> &RoomContext {
        &self.map.context
    }

    pub(super) async fn lock_changes(&self) -> MutexGuard<'_, ()> {
        self.change_lock.lock().await
    }

    fn room(&self) -> Option<Arc<LiveRoom>> {
        self.room.lock().upgrade()
    }

    async fn load(self: &Arc<Self>) -> Result<Arc<LiveRoom>, ErrorReply> {
        let (context, code) = (self.context(), self.code);
        let era = context.history.present().await?;
        let (loaded, report) =
            tokio::try_join!(context.load(code, 0), context.ask_elsewhere(code))?;
        let today = context.clock.date_surely_past();
        match loaded.filter(|loaded| loaded.expires_at > today && !loaded.room.is_closed()) {
            Some(loaded) => Ok(self.fill(loaded, report, era)),
            None => Err(ErrorReply::new(
                ErrorCode::NoRoom,
                "There is no such room. It may have expired.",
            )),
        }
    }

    fn fill(self: &Arc<Self>, loaded: Loaded, report: Option<Report>, era: Era) -> Arc<LiveRoom> {
        let live = LiveRoom::new(Arc::clone(self), loaded, report, era);
        *self.room.lock() = Arc::downgrade(&live);
        live
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.map.slots.remove_if(&self.code, |_, slot| slot.strong_count() == 0);
        self.context().metrics.rooms.dec();
    }
}

/// Reads a code as a person typed it.
pub(crate) fn parse_code(typed: &str) -> Result<RoomCode, ErrorReply> {
    let refuse = |why| ErrorReply::new(ErrorCode::NoRoom, format!("There is no such room: {why}."));
    typed.parse().map_err(refuse)
}
