//! What a player's devices are told by Web Push.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::event::EventName;
use crate::{Name, OfferKind, RoomCode};

/// The content of a push message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    /// What has happened.
    pub kind: NoticeKind,
    /// The room in which it has. Absent for an `event`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub room: Option<RoomCode>,
    /// The event, or that of the room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<RoomCode>,
    /// For an `event`, its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<EventName>,
    /// The opponent, or the challenger.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// Whether that is a bot.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
    /// Whether the player is to move.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub to_move: bool,
    /// For an `offer`, what is offered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offer: Option<OfferKind>,
    /// In a game of days a move, the time that the player has left, as of sending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_ms: Option<u64>,
}

/// Why a player is told. The server stores its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    /// It has become their turn.
    Turn,
    /// Someone has taken the free seat of their room.
    Joined,
    /// They have been challenged.
    Challenge,
    /// Their opponent has made an offer.
    Offer,
    /// Their days for a move are running out.
    Deadline,
    /// An event that they have entered has started, or has a game for them.
    Event,
}

/// A player's subscriptions, as `/api/me/push` gives them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Devices {
    /// Oldest first.
    pub devices: Vec<Device>,
}

/// A browser that is sent notices.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Device {
    /// The first 32 hexadecimal digits of its endpoint's SHA-256.
    pub id: String,
    /// What it has called itself, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// When it subscribed, in RFC 3339.
    pub added_at: String,
}

impl Notice {
    /// One that says nothing more, for the caller to fill in.
    pub fn new(kind: NoticeKind) -> Self {
        let (room, event, title, name, bot, to_move, offer, in_ms) = Default::default();
        Self { kind, room, event, title, name, bot, to_move, offer, in_ms }
    }
}

impl NoticeKind {
    /// In the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Turn, Self::Joined, Self::Challenge, Self::Offer, Self::Deadline, Self::Event];
}
