//! The part of the upgrade to schema 2 that SQL cannot do: reading each finished game's record, to
//! fill its new columns.

use connect4_protocol::{RoomCode, Seat};
use jiff::Timestamp;

use super::GameRow;
use crate::domain::room::{Person, record};

pub(super) const GAMES_AT_ONCE: i64 = 2000;

/// Takes games by room, and each room's from the last to the first.
#[derive(Default)]
pub(super) struct Backfill {
    later_game: Option<(RoomCode, Option<Seat>)>,
}

impl Backfill {
    /// Schema 1 did not store who sat where. But it stored every result, and seats swapped after
    /// each, so the host's seat can be traced back from the room.
    pub(super) fn complete(
        &mut self,
        (code, number): (RoomCode, u32),
        record: Vec<u8>,
        room_record: Option<&[u8]>,
    ) -> GameRow {
        let host_seat = match self.later_game {
            Some((same, seat)) if same == code => seat.map(Seat::other),
            _ => room_record.and_then(|it| record::decode_room(it).ok()).map(|room| {
                let seat = room.seat_of(Person::Host);
                if room.game_number() == Some(number) { seat } else { seat.other() }
            }),
        };
        self.later_game = Some((code, host_seat));
        // SQL has filled in the date.
        let ended_at = Timestamp::UNIX_EPOCH;
        GameRow { code, number, ended_at, record, players: [None; 2], host_seat }
    }
}
