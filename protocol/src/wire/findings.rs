//! What an operator's search finds.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ChatLine, RoomCode};

/// The answer of `/admin/rooms`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Findings {
    /// In the order of their codes.
    pub rooms: Vec<Found>,
    /// The names of events and of entrants.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<FoundInEvent>,
    /// The names on the leaderboards.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listings: Vec<FoundListing>,
    /// Whether the search was cut short.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub more: bool,
}

/// A room with the text in its chat, or in a name now or in one of its finished games.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Found {
    /// Its code.
    pub room: RoomCode,
    /// The names by seat. A room that waits has no second.
    pub players: [Option<String>; 2],
    /// The last three lines that have the text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<ChatLine>,
}

/// The name of an event, or of one of its entrants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FoundInEvent {
    /// The event's code.
    pub event: RoomCode,
    /// The entrant's number. Absent for the event's own name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entrant: Option<u32>,
    /// The name that has the text.
    pub name: String,
}

/// A name on the leaderboards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FoundListing {
    /// Its player's id.
    pub player: String,
    /// The name that has the text.
    pub name: String,
}
