//! What a live room does when the store may have lost some of what the room has shown.

use std::sync::atomic::Ordering;

use connect4_protocol::{ErrorReply, Status};

use super::LiveRoom;
use crate::domain::conversation::Conversation;
use crate::domain::room::{Room, record};
use crate::live::context::{Loaded, RoomContext};
use crate::live::state::LiveState;
use crate::live::{start_over, unavailable};
use crate::store::Era;

impl LiveRoom {
    /// The era in which the room was last read.
    pub(super) fn era(&self) -> Era {
        Era(self.era.load(Ordering::Acquire))
    }

    /// Whether the store may have something other than what is in memory.
    pub(super) fn is_in_doubt(&self) -> bool {
        self.read(LiveState::is_in_doubt) || !self.context().history.is_present(self.era())
    }

    /// Gives a check that fails once the room has gone back, for a change that was asked for before.
    pub(super) fn unless_rewound(&self) -> impl Fn() -> Result<(), ErrorReply> {
        let before = self.rewinds.load(Ordering::Acquire);
        move || {
            (self.rewinds.load(Ordering::Acquire) == before).then_some(()).ok_or_else(unavailable)
        }
    }

    /// Moves into `era`, in which the store has `stored`. Unless that goes on from what has been
    /// shown, everyone is sent away before the live state adopts it.
    pub(super) fn enter_era(&self, live: &mut LiveState, era: Era, stored: Option<&mut Loaded>) {
        self.era.store(era.0, Ordering::Release);
        let goes_on = stored.is_some_and(|Loaded { room, conversation, .. }| {
            let conversation = conversation.get_or_insert_default();
            room_goes_on(live, room, self.context()) && chat_goes_on(live, conversation)
        });
        if goes_on {
            return;
        }
        tracing::warn!(
            room = %self.code(),
            version = live.room().version(),
            "history has changed: the database has lost what this room showed, so its people start over"
        );
        self.rewinds.fetch_add(1, Ordering::AcqRel);
        let members = &live.members;
        let players = members.players.iter().map(|player| &player.outbox);
        players.chain(members.spectators.outboxes()).for_each(start_over);
        // The new version may have the old one's number, which would not count as a change.
        live.wake_observers();
    }
}

fn room_goes_on(live: &LiveState, stored: &Room, context: &RoomContext) -> bool {
    let held = live.room();
    if stored.version() <= held.version() {
        return record::encode_room(stored) == record::encode_room(held);
    }
    // Another node has been writing, on top of this version or of an earlier one.
    let old = live.state(context);
    let new = stored.state(old.room, &live.members.moment(context, None));
    // A takeback elsewhere looks like a loss, which costs only a new connection.
    let game_goes_on = new.moves.as_str().starts_with(old.moves.as_str())
        && (new.moves.is_swapped() == old.moves.is_swapped()
            || old.moves.ply() == 0
            || old.moves.can_swap())
        && (old.result.is_none() || new.result == old.result)
        && (old.status == Status::Waiting || new.status != Status::Waiting);
    let seats_stay = live.members.players.iter().all(|player| player.has_seat_in(stored));
    stored.is_closed()
        || seats_stay && (new.game > old.game || new.game == old.game && game_goes_on)
}

fn chat_goes_on(live: &LiveState, stored: &Conversation) -> bool {
    let (room, heard) = (live.room(), live.conversation().said());
    let mut earlier = stored.lines_after(0, room);
    earlier.truncate(earlier.len() - stored.lines_after(heard, room).len());
    // After an erasure, everyone is sent the whole of what is left.
    stored.has_lost_lines_since(heard)
        || stored.said() >= heard && live.conversation().lines_after(0, room).ends_with(&earlier)
}
