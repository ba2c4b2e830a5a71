//! Reports, restrictions and what an operator is shown.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::text::clean;
use crate::{BadText, ChatLine, RoomCode, Seat};

/// The body of `POST /api/reports`. It has either `room` or `event`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NewReport {
    /// A room's code, or a link to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// An event's code, or a link to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    /// What is wrong, in up to 1,000 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl NewReport {
    /// The text as one line, cleaned as a chat line is. It may be empty.
    pub fn clean_text(&self) -> Result<String, BadText> {
        let words = self.text.iter().flat_map(|text| text.split_whitespace());
        match clean(&Vec::from_iter(words).join(" "), 1000) {
            Err(BadText::Empty) => Ok(String::new()),
            cleaned => cleaned,
        }
    }
}

/// One page of `/admin/reports`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reports {
    /// Newest first.
    pub reports: Vec<Report>,
    /// Pass it as `before` for the next page. Absent on the last one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// A report that waits for the operator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// Its number.
    pub id: u64,
    /// When it was made, in RFC 3339.
    pub made_at: String,
    /// What the reporter wrote. It may be empty.
    pub text: String,
    /// The room or the event as it was then, without anyone who has been erased since.
    #[serde(flatten)]
    pub kept: Writings,
}

/// All that people have typed into a room or an event.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Writings {
    /// The code, if it is a room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
    /// A room's players, by seat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<SeatedName>,
    /// The players' chat, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<ChatLine>,
    /// The code, if it is an event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<RoomCode>,
    /// An event's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// An event's entrants, by number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entrants: Vec<EnteredName>,
}

/// One of a room's two people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SeatedName {
    /// It changes with each rematch.
    pub seat: Seat,
    /// Whether they opened the room. That never changes.
    pub host: bool,
    /// Their name there.
    pub name: String,
}

/// One of an event's entrants.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EnteredName {
    /// Their number in the event.
    pub entrant: u32,
    /// Their name there.
    pub name: String,
}

/// The body of `POST /admin/rooms/{room}/seats/{seat}/restrict`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NewRestriction {
    /// For how long from now: 1 to 365.
    pub days: u32,
}

/// The answer of `/admin/restrictions`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Restrictions {
    /// The newest 1,000 that are in force.
    pub restrictions: Vec<Restriction>,
}

/// A restriction, as the operator sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Restriction {
    /// Its number.
    pub id: u64,
    /// The room or the event in which it was imposed.
    pub code: RoomCode,
    /// The player's name there. Absent if they had no key, or have been erased.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// When the last of it ends, in RFC 3339.
    pub until: String,
    /// Until when it holds for new keys at the player's address. Absent if it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address_until: Option<String>,
    /// How many such keys it holds for.
    pub new_keys: u64,
}

/// The answer of `/admin/status`. What needs the store is absent while that does not answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct AdminStatus {
    /// The server's version.
    pub version: String,
    /// Whether the store takes writes.
    pub healthy: bool,
    /// Open sockets, on all nodes.
    pub online: u64,
    /// Rooms in the store, as last counted.
    pub rooms: u64,
    /// Reports that wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reports: Option<u64>,
    /// The size of SQLite's files, or of the PostgreSQL database.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store_bytes: Option<u64>,
    /// What is free on the disk of a SQLite store.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_bytes: Option<u64>,
}
