//! The matches of a Swiss or a knock-out.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RoomCode;

/// The games of two entrants in one round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "EventMatch")]
pub struct Match {
    /// The second is `null` for a bye.
    pub entrants: [Option<u32>; 2],
    /// What each has scored in it so far.
    pub points: [u32; 2],
    /// The entrant who goes on in a knock-out. `null` until that is known, and in a Swiss.
    pub winner: Option<u32>,
    /// How many of its games have been paired.
    pub games: u32,
    /// Absent unless it took more than the points of its first two games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decided_by: Option<DecidedBy>,
    /// Whether the organiser has overridden the points of one of its games.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub corrected: bool,
    /// The room of its game in play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
}

/// What has decided a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecidedBy {
    /// Further games on half the clock.
    TieBreak,
    /// It stayed level, or neither came, so the higher seed goes on.
    Seed,
    /// The loser left the event, or was removed.
    Forfeit,
    /// Something that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
