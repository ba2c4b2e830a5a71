//! Rooms and games as a store takes and gives them.

use connect4_protocol::RoomCode;
use jiff::Timestamp;

use crate::domain::room::{Room, TokenHash, record};
use crate::domain::time::ServiceTime;

/// A room's next version, with all else that must be stored in the same transaction.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub(crate) room: RoomRow,
    /// The game that this version concludes.
    pub(crate) game: Option<GameRow>,
    /// The token that this version seats in a quick room.
    pub(crate) quick_token: Option<TokenHash>,
}

#[derive(Clone, Debug)]
pub(crate) struct RoomRow {
    pub(crate) code: RoomCode,
    pub(crate) version: i64,
    pub(crate) deadline: Option<ServiceTime>,
    pub(crate) expires_at: Timestamp,
    pub(crate) record: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct GameRow {
    pub(crate) code: RoomCode,
    pub(crate) number: u32,
    pub(crate) ended_at: Timestamp,
    pub(crate) record: Vec<u8>,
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
        let game = concludes.then(|| record::encode_game(room, now)).flatten();
        Self {
            room: RoomRow::new(code, room, expiry(room, now)),
            game: game.map(|(number, record)| GameRow { code, number, ended_at: now, record }),
            quick_token: room.newest_quick_token(),
        }
    }
}

impl RoomRow {
    pub(crate) fn new(code: RoomCode, room: &Room, expires_at: Timestamp) -> Self {
        let version = room.version().cast_signed();
        let (deadline, record) = (room.soonest_end(), record::encode_room(room));
        Self { code, version, deadline, expires_at, record }
    }
}

/// When a room expires if `now` is the last that happens in it.
pub(crate) fn expiry(room: &Room, now: Timestamp) -> Timestamp {
    now.checked_add(room.lifetime()).unwrap_or(Timestamp::MAX)
}
