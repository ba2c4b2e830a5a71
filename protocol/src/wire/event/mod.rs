//! Events: competitions in which the server pairs the entrants and keeps the standings.

mod bracket;
mod games;
mod listing;
mod rows;
mod series;

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::bracket::{DecidedBy, Match};
pub use self::games::{EventGame, EventGames, Forfeit};
pub use self::listing::{EventListing, EventStatus};
pub use self::rows::{Row, Waiting, You};
pub use self::series::{Series, SeriesRow};
pub use super::text::EventName;
use crate::{RoomCode, Rules, TimeControl, Token};

/// An event at one moment, as `/api/events/{event}` and the `event` message give it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EventView {
    /// Its code, which no room has.
    pub event: RoomCode,
    /// What its organiser calls it.
    pub name: EventName,
    /// How its entrants are paired.
    pub format: Format,
    /// How far it has come.
    pub status: EventStatus,
    /// The time control of its games.
    pub clock: TimeControl,
    /// Absent under the ordinary rules.
    #[serde(default, skip_serializing_if = "Rules::is_default")]
    pub rules: Rules,
    /// Whether its games move the entrants' ratings.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rated: bool,
    /// For how long an arena pairs its entrants.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_s: Option<u32>,
    /// The pause after a game.
    pub rest_s: u32,
    /// Whether its rooms have chat.
    pub chat: bool,
    /// Where its entrants' names come from.
    pub names: Naming,
    /// When it starts by itself, in RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts_at: Option<String>,
    /// The time until then, as of sending, while it waits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts_in_ms: Option<u64>,
    /// The code of the first event of its series, once it is part of one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub series: Option<RoomCode>,
    /// The event that was made to follow it, which may have been deleted since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<RoomCode>,
    /// Whether it takes new entrants, if it has room.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub entry_open: bool,
    /// Whether its organiser keeps new games from starting.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub held: bool,
    /// Why it stopped pairing before it had run its course.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_short: Option<CutShort>,
    /// How many games have had their points set by the organiser, if any have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corrections: Option<u32>,
    /// How many entrants it has.
    pub entrants: u32,
    /// How many games have been paired.
    pub games: u32,
    /// How many games are in play.
    pub playing: u32,
    /// The time that a running arena has left, as of sending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends_in_ms: Option<u64>,
    /// Whether it only waits for the games in play to end.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub finishing: bool,
    /// The latest round that has begun, from 1. An arena has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// How many rounds it has. Only a Swiss knows that before its start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u32>,
    /// Between two rounds, the time until the next, as of sending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_round_in_ms: Option<u64>,
    /// A knock-out's matches in each round that has begun. A message leaves a round of over 32 empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bracket: Option<Vec<Vec<Match>>>,
    /// The rooms of up to eight games in play, those of the best-ranked entrants first.
    pub boards: Vec<RoomCode>,
    /// By rank. A message has the first 100, and then the entrant's own row if it is further down.
    pub standings: Vec<Row>,
    /// In a message to an entrant, their own row and what they wait for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub you: Option<You>,
}

/// How an event pairs its entrants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// For a set time, whoever is free plays someone near in rank.
    Arena,
    /// Everyone plays everyone twice.
    RoundRobin,
    /// Each round is a match against someone new who is near in points.
    Swiss,
    /// A bracket of matches, whose winners go on.
    Knockout,
    /// A format that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Why an event has ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CutShort {
    /// Its organiser has ended it, or has been erased.
    Ended,
    /// A Swiss has no round left in which nobody meets an opponent, or has a bye, again.
    NoPairing,
    /// It has been held for 30 days.
    HeldTooLong,
    /// Something that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Where entrants' names come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Naming {
    /// They choose them.
    Typed,
    /// The server does.
    Generated,
}

/// A socket's place in an event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Entered {
    /// The event's code.
    pub event: RoomCode,
    /// The entrant's number.
    pub entrant: u32,
    /// The secret that enters as this entrant again.
    pub token: Token,
}

/// Word that a socket no longer takes part in an event, or follows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EventLeft {
    /// The event's code.
    pub event: RoomCode,
    /// Why.
    pub reason: LeftBecause,
}

/// Why a socket is no longer in an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LeftBecause {
    /// Its entrant was removed.
    Removed,
    /// The event was deleted.
    Deleted,
    /// Its entrant has been withdrawn before the start, and may enter again.
    Withdrawn,
    /// Its player has turned out to have another entrant, to whom `enter` now leads.
    Merged,
    /// A reason that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
