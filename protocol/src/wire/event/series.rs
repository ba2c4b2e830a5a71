//! Events that follow one another, and their table.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::listing::EventListing;
use crate::{Name, RoomCode};

/// A series, as `/api/events/{event}/series` gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Series {
    /// The code of its first event, which leads here even when that event has gone.
    pub series: RoomCode,
    /// The event to which that code leads on.
    pub current: RoomCode,
    /// Oldest first.
    pub events: Vec<EventListing>,
    /// By rank.
    pub standings: Vec<SeriesRow>,
}

/// One member in the table of a series.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SeriesRow {
    /// Their number, which is the same in each event.
    pub member: u32,
    /// Their name in their latest event.
    pub name: Name,
    /// From 1. Equal points share one.
    pub rank: u32,
    /// Their points in all of its events.
    pub points: u32,
    /// How many of its events that have started they are in.
    pub events: u32,
    /// Whether their player said that it is a bot.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
    /// Whether their player has been erased, so that the name is not theirs.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub erased: bool,
}
