//! An event's games.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Game, GameResult, RoomCode};

/// One page of `/api/events/{event}/games`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EventGames {
    /// In the order paired.
    pub games: Vec<EventGame>,
    /// Pass it as `before` for the next page. `null` on the last one.
    pub next: Option<String>,
}

/// A game of an event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EventGame {
    /// Its room. A game that was forfeited before it began has only the code.
    pub room: RoomCode,
    /// The entrants in seat 1 and seat 2, after any swap.
    pub entrants: [u32; 2],
    /// The moves so far, and the rules that they are played by.
    #[serde(flatten)]
    pub moves: Game,
    /// `null` in play. `abandoned` with no winner is worth nothing.
    pub result: Option<GameResult>,
    /// Its round. An arena has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// Why it was not played out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<Forfeit>,
    /// What it gives each seat, if it is `corrected` or `annulled`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<[u32; 2]>,
    /// Whether the organiser has set its points.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub corrected: bool,
    /// Whether it counts for nobody, since one of the two left a round robin early.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub annulled: bool,
    /// Whether it follows a level match of a knock-out, on half the clock.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub tie_break: bool,
    /// The path of its replay, if it was played in a room and has a result there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

/// Why a game was not played out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Forfeit {
    /// The loser missed their first move.
    NoShow,
    /// Neither was there, and neither scores.
    BothAbsent,
    /// The loser had left the event.
    Withdrawn,
    /// The loser had been removed.
    Removed,
    /// Something that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
