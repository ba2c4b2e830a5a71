//! The layout of stored rooms and finished games.
//!
//! Postcard goes by position, so these types and all that they hold are the format. Never reorder
//! or change a released one: a new layout takes a new format byte, and the old ones stay readable.

use std::borrow::Cow;

use connect4_protocol::{Days, First, Offer, Seat, TimeControl};
use serde::{Deserialize, Serialize};

use crate::domain::room::kept_ratings::Shown;
use crate::domain::room::offers::History;
use crate::domain::room::outcome::Outcome;
use crate::domain::room::{Invitee, Occupant, Owner};
use crate::domain::setup::Setup;
use crate::domain::time::ServiceTime;

/// A room of format 1. From format 2, [`Additions`] follow it, from format 3 a [`Variant`] too,
/// and from format 4 its ratings, if it is rated.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredRoom<'a> {
    pub(super) version: u64,
    pub(super) access: StoredAccess,
    pub(super) time_control: Option<TimeControl>,
    pub(super) opened_at_us: i64,
    pub(super) host: Cow<'a, Occupant>,
    #[serde(borrow)]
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
pub(super) struct StoredContest<'a> {
    pub(super) guest: Cow<'a, Occupant>,
    pub(super) number: u32,
    pub(super) host_seat: Seat,
    #[serde(borrow)]
    pub(super) play: StoredPlay<'a>,
    pub(super) clock: Option<StoredClock>,
    /// Open, unless the additions say that it was declined.
    pub(super) offer: Option<Offer>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPlay<'a> {
    pub(super) moves: &'a str,
    /// Only what the moves do not show.
    pub(super) ending: Option<Outcome>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredClock {
    pub(super) banked_us: [i64; 2],
    /// Only in format 1. Format 2 has a [`StoredTurn`] instead.
    pub(super) running_since: Option<ServiceTime>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Additions {
    pub(super) is_patient: bool,
    pub(super) is_closed: bool,
    pub(super) turn: Option<StoredTurn>,
    pub(super) offer_is_declined: bool,
    /// By seat.
    pub(super) offer_history: [History; 2],
    /// The host's, then the guest's.
    pub(super) owners: [Owner; 2],
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Variant {
    pub(super) setup: Option<Setup>,
    pub(super) first: First,
    pub(super) rematches: u32,
    pub(super) days: Option<Days>,
    pub(super) invitee: Option<Invitee>,
    pub(super) changed_at_s: Option<i64>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct GameVariant {
    pub(super) setup: Option<Setup>,
    pub(super) is_patient: bool,
    pub(super) days: Option<Days>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTurn {
    pub(super) used_us: i64,
    pub(super) counted_from: ServiceTime,
    pub(super) began_in_outage: bool,
    pub(super) first_move_limit_us: Option<i64>,
}

/// A finished game of format 1. From format 2, [`GameAdditions`] follow it, from format 3 a
/// [`GameVariant`] too, and from format 4 its [`GameRatings`].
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
    /// In a timed game: its time control, and each seat's milliseconds left.
    pub(super) clock: Option<(TimeControl, [u64; 2])>,
    pub(super) event: Option<[u8; 8]>,
}

/// By seat, if it was rated.
pub(super) type GameRatings = Option<[Option<Shown>; 2]>;
