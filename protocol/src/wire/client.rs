//! The messages of the first release, as programs build them by literal. They can gain no field,
//! so they stay as they are, and [`request`](crate::request) has every message as it is now.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Number;

use crate::request::{Frame, Message};
use crate::{ChatText, ErrorCode, ErrorReply, Name, TimeControl, Token};

/// One frame from a client, with the fields of the first release. [`Frame`] has them all.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Request {
    /// What the client asks for.
    #[serde(flatten)]
    pub message: ClientMessage,
    /// An integer that an `error` in answer repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<i64>")]
    pub id: Option<Number>,
}

/// What a client could ask for in the first release. [`Message`] has everything.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// Opens a room and takes seat 1.
    Create {
        /// The creator's name.
        name: Option<Name>,
        /// Absent for an untimed game.
        clock: Option<TimeControl>,
        /// Whether the lobby lists the room.
        public: Option<bool>,
    },
    /// Takes the free seat or, with a token, a seat held before.
    Join {
        /// A room code or an invite link.
        room: String,
        /// The name for a newly taken seat.
        name: Option<Name>,
        /// The token of a seat held before.
        token: Option<Token>,
        /// 22 to 128 secret characters to be the seat's token, which makes this safe to repeat.
        new_token: Option<Token>,
    },
    /// Enters a room as a spectator.
    Watch {
        /// A room code or an invite link.
        room: String,
        /// The name on the spectator's chat lines.
        name: Option<Name>,
    },
    /// Meets whoever has waited longest for the same clock, or starts waiting.
    Quick {
        /// The sender's name.
        name: Option<Name>,
        /// Absent for an untimed game.
        clock: Option<TimeControl>,
    },
    /// Drops a disc.
    Move {
        /// 1 to 7.
        column: i64,
        /// Refuses the move as `stale` unless this is the room's game number.
        game: Option<i64>,
        /// Refuses the move as `stale` unless this many discs are on the board.
        ply: Option<i64>,
    },
    /// Gives up the game.
    Resign {
        /// Refuses this as `stale` unless it is the room's game number.
        game: Option<i64>,
    },
    /// Offers a draw, or accepts one.
    Draw {
        /// Refuses this as `stale` unless it is the room's game number.
        game: Option<i64>,
    },
    /// Offers a new game, or accepts one.
    Restart {
        /// Refuses this as `stale` unless it is the room's game number.
        game: Option<i64>,
    },
    /// Wins against an opponent who has been away for the grace time.
    Claim {
        /// Refuses this as `stale` unless it is the room's game number.
        game: Option<i64>,
    },
    /// Refuses the opponent's offer, or withdraws one's own.
    Decline,
    /// Says something to the players or, as a spectator, to the spectators.
    Chat {
        /// The line.
        text: ChatText,
    },
    /// Follows the list of public rooms until the socket next enters a room.
    Lobby,
    /// Leaves the room. The seat stays its token's.
    Leave,
    /// Asks for a `pong`.
    Ping,
}

impl From<ClientMessage> for Request {
    fn from(message: ClientMessage) -> Self {
        Self { message, id: None }
    }
}

impl Request {
    /// Reads one text frame, or gives the `bad_message` error that answers it.
    pub fn decode(frame: &str) -> Result<Self, ErrorReply> {
        let Frame { message, id, .. } = Frame::decode(frame)?;
        let message = match message {
            Message::Create(it) => {
                ClientMessage::Create { name: it.name, clock: it.clock, public: it.public }
            }
            Message::Join(it) => ClientMessage::Join {
                room: it.room,
                name: it.name,
                token: it.token,
                new_token: it.new_token,
            },
            Message::Watch(it) => ClientMessage::Watch { room: it.room, name: it.name },
            Message::Quick(it) => ClientMessage::Quick { name: it.name, clock: it.clock },
            Message::Move(it) => {
                ClientMessage::Move { column: it.column, game: it.game, ply: it.ply }
            }
            Message::Resign(it) => ClientMessage::Resign { game: it.game },
            Message::Draw(it) => ClientMessage::Draw { game: it.game },
            Message::Restart(it) => ClientMessage::Restart { game: it.game },
            Message::Claim(it) => ClientMessage::Claim { game: it.game },
            Message::Decline(_) => ClientMessage::Decline,
            Message::Chat(it) => ClientMessage::Chat { text: it.text },
            Message::Lobby(_) => ClientMessage::Lobby,
            Message::Leave(_) => ClientMessage::Leave,
            Message::Ping(_) => ClientMessage::Ping,
            _ => {
                let cause = "That `type` is newer than `Request`. Read it as a `request::Frame`.";
                return Err(ErrorReply { id, ..ErrorReply::new(ErrorCode::BadMessage, cause) });
            }
        };
        Ok(Self { message, id })
    }
}
