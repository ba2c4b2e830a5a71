//! A room as clients see it. The server stores `Offer`, `OfferKind`, `First` and `Reason` by
//! position, so their order must not change.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Cell, Days, Ending, Game, Grid, Name, RoomCode, Seat, SeatRating, TimeControl};

/// Everything about a room at one moment. No state depends on an earlier one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct State {
    /// The room's code.
    pub room: RoomCode,
    /// Grows with every stored change. A change of presence alone repeats it.
    pub version: u64,
    /// 1 for the room's first game, and one more after each restart.
    pub game: u32,
    /// Where the game stands.
    #[serde(deserialize_with = "super::lenient::status")]
    pub status: Status,
    /// The moves, and the rules that they are played by.
    #[serde(flatten)]
    pub moves: Game,
    /// The rows, top first: `.`, `1` or `2` for each column.
    pub board: Grid,
    /// The seat to move, during play.
    pub turn: Option<Seat>,
    /// Seat 1, then seat 2 once it is taken.
    pub players: [Option<Player>; 2],
    /// How many sockets are watching.
    pub spectators: u32,
    /// The clocks of a timed game.
    pub clock: Option<ClockState>,
    /// An offer that awaits an answer.
    #[serde(default, deserialize_with = "super::lenient::offer")]
    pub offer: Option<Offer>,
    /// How the game ended.
    pub result: Option<GameResult>,
    /// Present while one player is away, or stalls, and the other can claim the game now or soon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Claim>,
    /// Present in a quick room or an event until both players have moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_move: Option<FirstMove>,
    /// The offer that was last turned down, until the next move, offer or game.
    #[serde(default, deserialize_with = "super::lenient::offer")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declined: Option<Offer>,
    /// Whether the mover's time stands because of an outage of the service.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub paused: bool,
    /// Whether this is a game for days or weeks, which cannot be claimed.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub patient: bool,
    /// In a patient room, the days for each move, if there is a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<Days>,
    /// Present while those days run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub move_by: Option<MoveBy>,
    /// Whether the room waits for one player, and takes no other.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub challenge: bool,
    /// Whether a quick match made the room.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub quick: bool,
    /// Whether its creator has listed it in the lobby.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub public: bool,
    /// Who will have seat 1. Present while the room waits, unless that is the host.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<First>,
    /// By seat, whether its player said that it is a bot. Absent if neither did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bots: Option<[bool; 2]>,
    /// `false` where nobody can chat, and otherwise absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat: Option<bool>,
    /// The event that the game is part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<RoomCode>,
    /// Whether the result moves the players' ratings.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub rated: bool,
    /// By seat, in a rated game. A seat that is free or erased has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratings: Option<[Option<SeatRating>; 2]>,
}

/// A state with its `type`, so that whatever handles a socket's states can take this one too.
#[derive(Serialize, JsonSchema)]
pub struct StateMessage {
    r#type: StateType,
    #[serde(flatten)]
    state: State,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum StateType {
    State,
}

impl From<State> for StateMessage {
    fn from(state: State) -> Self {
        Self { r#type: StateType::State, state }
    }
}

impl State {
    /// A waiting room with nobody in it, for the caller to fill in.
    pub fn new(room: RoomCode, moves: Game) -> Self {
        Self {
            room,
            version: 1,
            game: 1,
            status: Status::Waiting,
            moves,
            board: moves.board().grid(),
            turn: None,
            players: [None, None],
            spectators: 0,
            clock: None,
            offer: None,
            result: None,
            claim: None,
            first_move: None,
            declined: None,
            paused: false,
            patient: false,
            days: None,
            move_by: None,
            challenge: false,
            quick: false,
            public: false,
            first: None,
            bots: None,
            chat: None,
            event: None,
            rated: false,
            ratings: None,
        }
    }
}

/// Where a room's game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Seat 2 is free.
    Waiting,
    /// A game is in play.
    Playing,
    /// The game has a result.
    Over,
}

/// Who has seat 1 in a room's first game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum First {
    /// Whoever created the room.
    #[default]
    Host,
    /// Whoever joins it.
    Guest,
    /// Either, by chance.
    Random,
}

/// The person in a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    /// As they gave it.
    pub name: Name,
    /// Whether any socket holds the seat.
    pub connected: bool,
    /// Games won in this room, in either seat.
    pub wins: u32,
    /// Whether they have been erased or removed, so that nobody will hold the seat again.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub gone: bool,
}

/// The clocks at the moment of sending.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ClockState {
    /// The room's time control.
    #[serde(flatten)]
    pub control: TimeControl,
    /// Time left for seat 1 and seat 2.
    pub remaining_ms: [u64; 2],
    /// The seat whose time is running down.
    pub running: Option<Seat>,
}

/// A proposal from one player to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Offer {
    /// What is proposed.
    pub kind: OfferKind,
    /// Who proposes it.
    pub by: Seat,
}

/// What an offer proposes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OfferKind {
    /// End the game with no winner.
    Draw,
    /// Start a new game.
    Restart,
    /// Take back the last move of whoever offers, with any reply to it.
    Takeback,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct GameResult {
    /// `null` for a draw, and for a game that was called off.
    pub winner: Option<Seat>,
    /// What ended it.
    pub reason: Reason,
    /// Each cell that is in a winning line.
    pub line: Vec<Cell>,
}

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Four in a row.
    Four,
    /// A full board.
    Full,
    /// The loser resigned.
    Resign,
    /// A draw by agreement.
    Agreed,
    /// The loser's clock ran out.
    Time,
    /// The winner claimed the game or, with no winner, it was called off.
    Abandoned,
    /// In PopOut, the same position for the third time.
    Repetition,
    /// In PopOut, 400 moves.
    Length,
    /// A reason that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

impl From<Ending> for Reason {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Four(_) => Self::Four,
            Ending::Full => Self::Full,
            Ending::Repetition => Self::Repetition,
            Ending::Length => Self::Length,
        }
    }
}

/// The countdown to a `claim`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    /// The seat that may claim.
    pub by: Seat,
    /// Time left to wait at the moment of sending; 0 when the claim would succeed.
    pub in_ms: u64,
}

/// The countdown to a player's first move. When it ends, a quick game is called off, and an
/// event's game is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FirstMove {
    /// The seat that must move.
    pub seat: Seat,
    /// Time left at the moment of sending.
    pub in_ms: u64,
}

/// The countdown to a move in a game of days a move. When it ends, the game is lost on time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct MoveBy {
    /// The seat that must move.
    pub seat: Seat,
    /// Time left at the moment of sending.
    pub in_ms: u64,
}
