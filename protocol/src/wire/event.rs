//! Events: competitions in which the server pairs the entrants and keeps the standings.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use super::text::EventName;
use crate::{Game, GameResult, Name, RoomCode, Rules, TimeControl, Token};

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
    /// The latest round of a round robin that has started, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// How many rounds that round robin has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u32>,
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
    /// A format that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// How far an event has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EventStatus {
    /// Its organiser has not started it.
    Waiting,
    /// Games are in play, or more will come.
    Running,
    /// Its standings are final.
    Over,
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
    /// Two for a win and one for a tie.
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
}

/// What an entrant waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Waiting {
    /// The organiser's start.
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
    /// The last games of the event.
    End,
    /// Their address to earn another game, since it has had as many as the server allows.
    RateLimit,
    /// Something that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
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
    /// A reason that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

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
    /// Its room.
    pub room: RoomCode,
    /// The entrants in seat 1 and seat 2, after any swap.
    pub entrants: [u32; 2],
    /// The moves so far, and the rules that they are played by.
    #[serde(flatten)]
    pub moves: Game,
    /// `null` in play. `abandoned` with no winner is a game whose room was closed, worth nothing.
    pub result: Option<GameResult>,
    /// Its round, in a round robin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// The path of its replay, once it has a result that counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

/// An event that a player has entered or organises.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct EventListing {
    /// Its code.
    pub event: RoomCode,
    /// Its name.
    pub name: EventName,
    /// How far it has come.
    pub status: EventStatus,
}
