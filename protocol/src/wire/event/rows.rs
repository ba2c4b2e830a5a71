//! An event's entrants.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bracket::Match;
use crate::{Name, RoomCode};

/// One entrant in the standings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "EventRow")]
pub struct Row {
    /// Their number, from 1 in the order of entry.
    pub entrant: u32,
    /// Their name in this event.
    pub name: Name,
    /// From 1. Equal entrants share one.
    pub rank: u32,
    /// Two for a win, one for a tie and four for a bye in a Swiss.
    pub points: u32,
    /// Games won.
    pub won: u32,
    /// Games drawn.
    pub tied: u32,
    /// Games lost.
    pub lost: u32,
    /// The sum, over their games, of the points scored times that opponent's points.
    pub sonneborn_berger: u64,
    /// Whether their player said that it is a bot.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
    /// Whether they are not being paired.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub paused: bool,
    /// Whether they have no socket, in an event that is not over.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub absent: bool,
    /// Whether they have left since the start.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub withdrawn: bool,
    /// Whether their player has been erased, so that the name is not theirs.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub erased: bool,
    /// Whether they left a round robin so early that their games count for nobody.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub annulled: bool,
    /// Whether they rank last for not having played.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unplayed: bool,
    /// Whether the organiser has set the points of one of their games.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub corrected: bool,
    /// The round of a Swiss in which they had a bye.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bye: Option<u32>,
    /// Their seed in a knock-out that has started, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    /// Whether they have lost a match of a knock-out.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub eliminated: bool,
    /// The room of their game in play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
}

/// An entrant's own place in an event.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct You {
    /// Their row.
    #[serde(flatten)]
    pub row: Row,
    /// Absent while they play, and once the event is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiting: Option<Waiting>,
    /// The time that a `rest` or a `rate_limit` has left, as of sending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest_ms: Option<u64>,
    /// The room of their latest finished game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_room: Option<RoomCode>,
    /// Their match in the present round of a Swiss or a knock-out.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub own_match: Option<Match>,
}

/// What an entrant waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Waiting {
    /// The start.
    Start,
    /// The end of the pause after a game.
    Rest,
    /// Someone else to be free.
    Opponent,
    /// The other games of the round.
    Round,
    /// The end of a round in which they have no game.
    Bye,
    /// Nothing, until they resume.
    Paused,
    /// The last games of the event. They have none left themselves.
    End,
    /// The organiser, who holds the event.
    Held,
    /// Their address to earn another game, since it has had as many as the server allows.
    RateLimit,
    /// Something that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}
