//! Rooms as a store takes and gives them.

use connect4_protocol::{RoomCode, Status};
use jiff::Timestamp;

use super::GameRow;
use crate::domain::player::PlayerId;
use crate::domain::rating::NewRating;
use crate::domain::room::{Cause, Person, Room, TokenHash, record};
use crate::domain::time::ServiceTime;

/// A room's next version, with all else that must be stored in the same transaction.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub(crate) room: RoomRow,
    /// The game that this version concludes. It is boxed, since few versions do.
    pub(crate) game: Option<Box<GameRow>>,
    /// The token that this version seats in a quick room.
    pub(crate) quick_token: Option<TokenHash>,
    /// Present within a [`LastSeat::fence`].
    pub(crate) last_seat: Option<LastSeat>,
    /// What this version changes in the index of players' rooms. A move changes nothing in it.
    pub(crate) seats: Vec<SeatRow>,
    /// Each becomes a pending notice for each of its player's devices, in place of the room's others of its kind.
    pub(crate) causes: Vec<Cause>,
    /// What its game makes of its players' ratings.
    pub(crate) ratings: Vec<NewRating>,
}

/// The quick room in which a token had last taken a seat when quick match looked, if any.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LastSeat(pub(crate) Option<RoomCode>);

tokio::task_local! {
    static LAST_SEAT: LastSeat;
}

impl LastSeat {
    /// Takes a seat that was chosen on this knowledge. A write can outlast its round, and a round
    /// its lock, so the store refuses the seat if its token has taken another since.
    pub(crate) fn fence<F: Future>(self, seating: F) -> impl Future<Output = F::Output> {
        LAST_SEAT.scope(self, seating)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RoomRow {
    pub(crate) code: RoomCode,
    pub(crate) version: i64,
    pub(crate) deadline: Option<ServiceTime>,
    pub(crate) expires_at: Timestamp,
    pub(crate) record: Vec<u8>,
    /// Whether seat 2 can no longer be taken.
    pub(crate) is_settled: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SeatRow {
    pub(crate) is_host: bool,
    /// Absent once the seat has lost its player.
    pub(crate) player: Option<PlayerId>,
    pub(crate) is_active: bool,
    pub(crate) changed_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredRoom {
    pub(crate) expires_at: Timestamp,
    pub(crate) record: Vec<u8>,
    /// How many lines its players have said.
    pub(crate) said: u64,
}

impl Write {
    pub(crate) fn new(code: RoomCode, before: Option<&Room>, room: &Room, now: Timestamp) -> Self {
        let concludes = before.is_some_and(|before| room.concludes(before));
        let changed_seat = |person| SeatRow::if_changed(person, before, room, now);
        Self {
            room: RoomRow::new(code, room, expiry(room, now)),
            game: concludes.then(|| GameRow::new(code, room, now)).flatten().map(Box::new),
            quick_token: room.quick_token_since(before),
            last_seat: LAST_SEAT.try_with(|seat| *seat).ok(),
            seats: Person::BOTH.into_iter().filter_map(changed_seat).collect(),
            causes: Vec::new(),
            ratings: Vec::new(),
        }
    }

    pub(super) fn only_changes_its_room(&self) -> bool {
        let has_more = self.game.is_some() || self.quick_token.is_some() || !self.seats.is_empty();
        self.room.version > 1 && !has_more && self.causes.is_empty() && self.ratings.is_empty()
    }
}

impl SeatRow {
    fn if_changed(
        person: Person,
        before: Option<&Room>,
        room: &Room,
        changed_at: Timestamp,
    ) -> Option<Self> {
        // A challenge is listed under its invitee too, so that their erasure or merge finds it.
        let is_shown =
            |it: &Room| person == Person::Host || it.invitee().is_none_or(|it| it.is_told);
        let entry = |it: &Room| Some((it.player_meant_as(person)?, it.is_active() && is_shown(it)));
        let (player, is_active) =
            (room.player_meant_as(person), room.is_active() && is_shown(room));
        let row = Self { is_host: person == Person::Host, player, is_active, changed_at };
        (before.and_then(entry) != entry(room)).then_some(row)
    }
}

impl RoomRow {
    pub(crate) fn new(code: RoomCode, room: &Room, expires_at: Timestamp) -> Self {
        let version = room.version().cast_signed();
        let (deadline, record) = (room.soonest_end(), record::encode_room(room));
        let is_settled = room.is_closed() || room.status() != Status::Waiting;
        Self { code, version, deadline, expires_at, record, is_settled }
    }
}

/// When a room expires if `now` is the last that happens in it.
pub(crate) fn expiry(room: &Room, now: Timestamp) -> Timestamp {
    now.checked_add(room.lifetime()).unwrap_or(Timestamp::MAX)
}
