//! Finding a room, in memory or else in the store, and making a new one.

use std::sync::Arc;

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode};

use super::LiveRoom;
use super::context::{Loaded, RoomContext};
use super::slots::{Slot, Slots};
use crate::cluster::Change;
use crate::domain::room::{Room, record};
use crate::domain::seal::Unreadable;
use crate::store::{Commit, Write};

#[derive(Clone)]
pub(crate) struct Rooms(Arc<Slots<LiveRoom>>);

impl Rooms {
    pub(super) fn new(context: RoomContext) -> Self {
        Self(Arc::new(Slots::new(context)))
    }

    /// The room as it is now. Whoever comes from another node is never shown an older version
    /// than they saw there.
    pub(crate) async fn open(&self, code: RoomCode) -> Result<Arc<LiveRoom>, ErrorReply> {
        let room = match self.get(code) {
            Some(room) => room,
            None => {
                let slot = self.0.slot(code);
                let _lock = slot.change_lock.lock().await;
                let Some(room) = self.get(code) else { return load(&slot).await };
                room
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
        let stored = self.context().health.ask(self.context().store.room(code)).await?;
        let is_damaged =
            |it: &Vec<u8>| matches!(record::decode_room(it), Err(Unreadable::Damaged(_)));
        Ok(stored.map(|stored| stored.record).filter(is_damaged))
    }

    /// Deletes a damaged room, since nothing else can take a name out of it. Says whether it was one.
    pub(crate) async fn discard_if_damaged(&self, code: RoomCode) -> Result<bool, ErrorReply> {
        let Some(record) = self.damaged_record(code).await? else { return Ok(false) };
        let context = self.context();
        context.health.ask(context.store.discard(code, record)).await?;
        tracing::warn!(room = %code, "deleted, since its record is damaged");
        // A node that read the room before the damage may still have people in it.
        context.cluster.send(code, Change::Any);
        self.get(code).iter().for_each(|room| room.reread_soon(Change::Any));
        Ok(true)
    }

    /// Stores a new room. `None` if the code is taken.
    pub(super) async fn create(
        &self,
        code: RoomCode,
        mut room: Room,
    ) -> Result<Option<Arc<LiveRoom>>, ErrorReply> {
        let (context, slot) = (self.context(), self.0.slot(code));
        context.look_up_ratings(&mut room).await?;
        let _lock = slot.change_lock.lock().await;
        let era = context.history.present().await?;
        let causes = room.causes_since(None, context.clock.now(), |_| true);
        let write = Write { causes, ..Write::new(code, None, &room, context.clock.date()) };
        let expires_at = write.room.expires_at;
        if self.get(code).is_some()
            || context.health.ask(context.store.commit(write)).await? == Commit::Conflict
        {
            return Ok(None);
        }
        tracing::debug!(room = %code, "opened");
        self.count_new(1);
        if room.invitee().is_some() {
            context.new_notices.notify_one();
        }
        Ok(Some(LiveRoom::fill(&slot, Loaded { room, expires_at, conversation: None }, None, era)))
    }

    /// The room, if it is in memory.
    pub(super) fn get(&self, code: RoomCode) -> Option<Arc<LiveRoom>> {
        self.0.room(code)
    }

    /// The rooms in memory.
    pub(crate) fn all(&self) -> impl Iterator<Item = Arc<LiveRoom>> + Send {
        self.0.codes().into_iter().filter_map(|code| self.get(code))
    }

    /// How many rooms the store had when they were last counted, and those made here since.
    pub(crate) fn stored(&self) -> u64 {
        self.context().metrics.stored_rooms.get().cast_unsigned()
    }

    pub(crate) fn count_new(&self, rooms: u64) {
        self.context().metrics.stored_rooms.inc_by(rooms.cast_signed());
    }

    /// Takes a count that was begun when [`stored`](Self::stored) gave `before`. It may have missed
    /// the rooms made since, so those stay counted.
    pub(crate) fn recount(&self, before: u64, count: u64) {
        self.context().metrics.stored_rooms.inc_by(count.wrapping_sub(before).cast_signed());
    }

    pub(super) fn context(&self) -> &RoomContext {
        &self.0.context
    }
}

async fn load(slot: &Arc<Slot<LiveRoom>>) -> Result<Arc<LiveRoom>, ErrorReply> {
    let (context, code) = (slot.context(), slot.code);
    let era = context.history.present().await?;
    let (loaded, report) = tokio::try_join!(context.load(code, 0), context.ask_elsewhere(code))?;
    let today = context.clock.date_surely_past();
    let none = || ErrorReply::new(ErrorCode::NoRoom, "There is no such room. It may have expired.");
    let loaded = loaded.filter(|it| it.expires_at > today && !it.room.is_closed());
    Ok(LiveRoom::fill(slot, loaded.ok_or_else(none)?, report, era))
}

/// Reads a code as a person typed it.
pub(crate) fn parse_code(typed: &str) -> Result<RoomCode, ErrorReply> {
    let refuse = |why| ErrorReply::new(ErrorCode::NoRoom, format!("There is no such room: {why}."));
    typed.parse().map_err(refuse)
}
