//! What a player is told about themselves.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::event::EventListing;
use crate::{
    BoardRating, Days, FinishedGame, Name, Restricted, Rules, Seat, State, StateMessage,
    TimeControl,
};

/// A player's rooms and record, as `/api/me` gives them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overview {
    /// The player's public id.
    pub player: String,
    /// Those that wait, are in play or have an open offer. Those on the player's turn come first.
    pub rooms: Vec<HeldSeat>,
    /// The challenges that wait for the player's answer, newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub challenges: Vec<Challenge>,
    /// The ids of the players whom they have blocked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<String>,
    /// Present while the operator has restricted them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restricted: Option<Restricted>,
    /// Over all of the player's finished games.
    pub record: Tally,
    /// One for each board on which they have played a rated game, the most played first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ratings: Vec<BoardRating>,
    /// The opponents who have a key, the most played first.
    pub opponents: Vec<Opponent>,
    /// The events that they have entered and that are not over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub events: Vec<EventListing>,
    /// The events whose organiser they are. Those that are over come last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub organised: Vec<EventListing>,
}

/// A player's place in a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct HeldSeat {
    /// The seat that they hold now.
    pub seat: Seat,
    /// The room as it is now.
    #[serde(serialize_with = "as_on_a_socket")]
    #[schemars(with = "StateMessage")]
    pub state: State,
    /// When it was opened or last had a move, an offer or a result, in RFC 3339.
    pub changed_at: String,
    /// The id of the player in the other seat, or of the one who is challenged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
}

/// A room that waits for the player alone. `join` accepts it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Challenge {
    /// Whose it is.
    pub from: Challenger,
    /// The room as it is now.
    #[serde(serialize_with = "as_on_a_socket")]
    #[schemars(with = "StateMessage")]
    pub state: State,
}

/// Whoever has made a challenge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Challenger {
    /// Their public id.
    pub player: String,
    /// Their name in that room.
    pub name: Name,
}

/// The fields of a `create` that makes the same kind of game again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// Absent for an untimed game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    /// Whether it is a game for days or weeks.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub patient: bool,
    /// The days for each move, if there is a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<Days>,
    /// Absent under the ordinary rules.
    #[serde(default, skip_serializing_if = "Rules::is_default")]
    pub rules: Rules,
    /// Whether the result moves the players' ratings.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rated: bool,
}

/// Finished games by their result, from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    /// Games won.
    pub won: u64,
    /// Games drawn.
    pub tied: u64,
    /// Games lost.
    pub lost: u64,
}

/// Someone whom a player has played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Opponent {
    /// Their public id.
    pub player: String,
    /// Their name in the latest game between the two.
    pub name: Name,
    /// Whether they have played the player as a bot.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub bot: bool,
    /// Those of the latest game between the two. Absent if it was an ordinary one with no clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<Settings>,
    /// How the player has done against them.
    #[serde(flatten)]
    pub record: Tally,
}

/// One page of `/api/me/games`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct History {
    /// Newest first.
    pub games: Vec<PlayedGame>,
    /// Pass it as `before` for the next page. `null` on the last one.
    pub next: Option<String>,
}

/// A finished game of a player's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PlayedGame {
    /// The game.
    #[serde(flatten)]
    pub game: FinishedGame,
    /// The seat that the player had in it.
    pub seat: Seat,
    /// The id of the other player, if they have a key. Only the route of a single game gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
}

fn as_on_a_socket<S: Serializer>(state: &State, output: S) -> Result<S::Ok, S::Error> {
    StateMessage::from(state.clone()).serialize(output)
}
