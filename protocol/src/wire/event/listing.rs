//! An event in a list.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::RoomCode;
use crate::wire::text::EventName;

/// An event that a player has entered or organises, or that is part of a series.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EventListing {
    /// Its code.
    pub event: RoomCode,
    /// Its name.
    pub name: EventName,
    /// How far it has come.
    pub status: EventStatus,
}

/// How far an event has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventStatus {
    /// It has not started.
    Waiting,
    /// Games are in play, or more will come.
    Running,
    /// Its standings are final.
    Over,
}
