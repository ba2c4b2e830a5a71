use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::event::{Entered, EventLeft, EventView};
use crate::{
    ChatText, ClockState, Days, ErrorReply, Game, GameResult, Name, Player, Restricted, RoomCode,
    Rules, Seat, SeatRating, State, Status, Token,
};

/// One frame from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(clippy::large_enum_variant, reason = "nearly every message is a state")]
pub enum ServerMessage {
    /// The socket has entered a room, or its seat has changed. A state follows.
    Joined(Joined),
    /// The room as it is now.
    State(State),
    /// Someone spoke. Players hear only players, and spectators only spectators.
    Chat(ChatLine),
    /// The public rooms.
    Lobby {
        /// Up to 50 that wait for a player, then the most watched: 100 at most.
        rooms: Vec<Listing>,
    },
    /// A message was refused.
    Error(ErrorReply),
    /// The answer to `leave`, or word that the room has been closed or the socket's seat erased.
    Left,
    /// The answer to `ping`.
    Pong,
    /// What the players have said so far. It follows a player's first state, if they have said
    /// anything, and comes again when lines have been erased.
    ChatLog(ChatLog),
    /// The answer to `hello`, and to the `rename` of a restricted player.
    Welcome(Welcome),
    /// The answer to `wall`. It is sent again when one of the rooms is closed.
    Wall(WallRooms),
    /// A room on the socket's wall, as it is now.
    WallState(State),
    /// The answer to `enter`. An `event` follows.
    Entered(Entered),
    /// The event that the socket has entered or follows, as it is now.
    Event(Box<EventView>),
    /// The socket's entrant has gone, or its event has been deleted.
    EventLeft(EventLeft),
    /// The `quick` that has just been answered can meet only people at the socket's own address.
    Apart(Apart),
    /// A message that this version of the crate does not know. Ignore it.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// A search that is kept from people elsewhere, since its address has walked out of too many matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Apart {
    /// How long that lasts, unless there is another walk-out.
    pub in_ms: u64,
}

/// Whose socket this is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Welcome {
    /// The player's public id, which gives access to nothing.
    pub player: String,
    /// Present while the operator has restricted them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restricted: Option<Restricted>,
}

/// A socket's place in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Joined {
    /// The room's code.
    pub room: RoomCode,
    /// `null` for a spectator.
    pub seat: Option<Seat>,
    /// The secret that takes the seat again. `null` for a spectator.
    pub token: Option<Token>,
}

/// One line of chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChatLine {
    /// The speaker's name.
    pub name: Name,
    /// `null` for a spectator.
    pub seat: Option<Seat>,
    /// What they said.
    pub text: ChatText,
}

/// The players' last 50 lines of chat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ChatLog {
    /// Oldest first, each with the seat that its speaker holds now.
    pub lines: Vec<ChatLine>,
}

/// The rooms that a socket follows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct WallRooms {
    /// Their codes in the order asked for, with `null` where there is no such room.
    pub rooms: Vec<Option<RoomCode>>,
}

/// A public room in the lobby, with the fields of its state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    /// The room's code.
    pub room: RoomCode,
    /// Where the game stands.
    #[serde(deserialize_with = "super::lenient::status")]
    pub status: Status,
    /// Seat 1, then seat 2 once it is taken.
    pub players: [Option<Player>; 2],
    /// How many sockets are watching.
    pub spectators: u32,
    /// The clocks of a timed game.
    pub clock: Option<ClockState>,
    /// In a patient room, the days for each move, if there is a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<Days>,
    /// Absent under the ordinary rules.
    #[serde(default, skip_serializing_if = "Rules::is_default")]
    pub rules: Rules,
    /// By seat, whether its player said that it is a bot. Absent if neither did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<[bool; 2]>,
    /// Whether the result moves the players' ratings.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rated: bool,
    /// By seat, in a rated game. A seat that is free or erased has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratings: Option<[Option<SeatRating>; 2]>,
}

impl From<State> for Listing {
    fn from(state: State) -> Self {
        let State { room, status, players, spectators, clock, days, bots, rated, ratings, .. } =
            state;
        let rules = state.moves.rules();
        Self { room, status, players, spectators, clock, days, rules, bots, rated, ratings }
    }
}

/// A game with a result, as `/api/rooms/{room}/games/{game}` gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FinishedGame {
    /// The room it was played in.
    pub room: RoomCode,
    /// Its number in that room.
    pub game: u32,
    /// The names in seat 1 and seat 2 of that game.
    pub players: [Name; 2],
    /// The moves, and the rules that they were played by.
    #[serde(flatten)]
    pub moves: Game,
    /// How it ended.
    pub result: GameResult,
    /// When it ended, in RFC 3339.
    pub ended_at: String,
    /// By seat, whether its player said that it is a bot. Absent if neither did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<[bool; 2]>,
    /// The clocks as the game ended. Absent if it was untimed, or was stored without them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<ClockState>,
    /// Whether its room was patient. Older games do not say.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub patient: bool,
    /// The days for each move, if it had them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<Days>,
    /// The event that it was part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<RoomCode>,
    /// Whether the result moves the players' ratings.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rated: bool,
    /// By seat, in a rated game. A seat that is free or erased has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratings: Option<[Option<SeatRating>; 2]>,
}

/// One page of `/api/rooms/{room}/games`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RoomGames {
    /// Newest first.
    pub games: Vec<FinishedGame>,
    /// Pass it as `before` for the next page. `null` on the last one.
    pub next: Option<String>,
}

/// The service as a whole, as `/api/server` gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ServerInfo {
    /// What its operator calls it.
    pub name: String,
    /// Open sockets, on all nodes.
    pub online: u64,
    /// People who wait for a quick match.
    pub seeking: u64,
    /// The most of a move's round trip that is not charged to the clock.
    pub max_lag_ms: u64,
    /// Whether people can chat.
    pub chat: bool,
    /// Whether everyone is given a name, whatever they type.
    pub generated_names: bool,
    /// Whether the server has an admin token, without which nobody can read reports.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub moderated: bool,
    /// The public VAPID key, in base64url. Absent if notices are turned off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub push_key: Option<String>,
}
