//! The layout of stored rooms and finished games.
//!
//! Postcard goes by position, so these structs and enums are the format. Never reorder or change
//! a released one: a new layout takes a new format byte, and the old ones stay readable.

use connect4_protocol::Seat;
use serde::{Deserialize, Serialize};

/// A room of format 1. In format 2, [`Additions`] follow it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredRoom<'a> {
    pub(super) version: u64,
    pub(super) access: StoredAccess,
    pub(super) time_control: Option<(u32, u32)>,
    pub(super) opened_at_us: i64,
    #[serde(borrow)]
    pub(super) host: StoredOccupant<'a>,
    pub(super) contest: Option<StoredContest<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredAccess {
    Private,
    Public,
    Quick,
    /// From format 2.
    Event {
        code: [u8; 8],
        has_chat: bool,
        generates_names: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredOccupant<'a> {
    pub(super) name: &'a str,
    pub(super) token: [u8; 16],
    pub(super) wins: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredContest<'a> {
    #[serde(borrow)]
    pub(super) guest: StoredOccupant<'a>,
    pub(super) number: u32,
    pub(super) host_seat: Seat,
    pub(super) play: StoredPlay<'a>,
    pub(super) clock: Option<StoredClock>,
    pub(super) offer: Option<StoredOffer>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPlay<'a> {
    pub(super) moves: &'a str,
    /// Only what the moves do not show.
    pub(super) ending: Option<StoredEnding>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredEnding {
    Resignation {
        winner: Seat,
    },
    Agreed,
    Time {
        winner: Seat,
    },
    Abandoned {
        winner: Seat,
    },
    /// Only in rooms, from format 2.
    CalledOff {
        blame: Option<Seat>,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredClock {
    pub(super) banked_us: [i64; 2],
    /// Only in format 1. Format 2 has a [`StoredTurn`] instead.
    pub(super) running_since_us: Option<i64>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum StoredOffer {
    Draw(Seat),
    Restart(Seat),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Additions {
    pub(super) is_patient: bool,
    pub(super) is_closed: bool,
    pub(super) turn: Option<StoredTurn>,
    pub(super) offer_is_declined: bool,
    /// By seat.
    pub(super) offer_history: [StoredHistory; 2],
    /// The host's, then the guest's.
    pub(super) owners: [StoredOwner; 2],
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) enum StoredOwner {
    #[default]
    Nobody,
    Player {
        id: [u8; 16],
        is_bot: bool,
        tokens: [Option<[u8; 16]>; 2],
    },
    Erased,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTurn {
    pub(super) used_us: i64,
    pub(super) counted_from_us: i64,
    pub(super) began_in_outage: bool,
    pub(super) first_move_limit_us: Option<i64>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct StoredHistory {
    pub(super) since_last_move: u8,
    pub(super) offered_at_us: Option<i64>,
    pub(super) refused_at_us: Option<i64>,
}

/// A finished game of format 1. In format 2, [`GameAdditions`] follow it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredGame<'a> {
    #[serde(borrow)]
    pub(super) players: [&'a str; 2],
    pub(super) play: StoredPlay<'a>,
    pub(super) ended_at_s: i64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct GameAdditions {
    /// By seat.
    pub(super) bots: [bool; 2],
    /// In a timed game: its initial time and increment in seconds, and each seat's milliseconds left.
    pub(super) clock: Option<(u32, u32, [u64; 2])>,
    pub(super) event: Option<[u8; 8]>,
}
