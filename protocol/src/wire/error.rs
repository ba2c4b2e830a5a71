use std::borrow::Cow;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

/// A refusal. Nothing has changed, unless the code is `unavailable`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{code}: {message}")]
pub struct ErrorReply {
    /// The cause, for programs.
    pub code: ErrorCode,
    /// The cause, for people.
    pub message: Cow<'static, str>,
    /// The `id` of the refused message.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<i64>")]
    pub id: Option<Number>,
    /// How long to wait before trying again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
}

impl ErrorReply {
    /// A refusal with no `id` and no time to wait.
    pub fn new(code: ErrorCode, message: impl Into<Cow<'static, str>>) -> Self {
        Self { code, message: message.into(), id: None, retry_after_ms: None }
    }
}

/// Why something was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The frame is not a well-formed message.
    BadMessage,
    /// The room code is unknown or has expired.
    NoRoom,
    /// Both seats are taken.
    RoomFull,
    /// The token is not this room's.
    BadToken,
    /// The socket is in no room.
    NotInRoom,
    /// The socket is a spectator.
    NotAPlayer,
    /// No game is in play.
    NotPlaying,
    /// A `game`, `ply` or `in_room` guard is not current.
    Stale,
    /// The opponent is to move.
    NotYourTurn,
    /// The board has no such column.
    BadColumn,
    /// The column has no free cell.
    ColumnFull,
    /// The rules have no pops, or the column's bottom disc is not the mover's.
    BadPop,
    /// It is too soon to claim, swap or take back, or the event cannot start.
    TooEarly,
    /// There is no such offer to accept or decline.
    NoOffer,
    /// The socket or its address is over a limit.
    RateLimited,
    /// The server holds as many sockets or rooms as it may.
    ServerFull,
    /// The store did not answer. The command may have been applied.
    Unavailable,
    /// The game can no longer be called off or swapped, the room closed, or the event entered.
    TooLate,
    /// It is turned off on this server, or in this room.
    NotAllowed,
    /// The event's code is unknown, or the event has been deleted.
    NoEvent,
    /// The socket, or its player, has not entered the event.
    NotEntered,
    /// The event has as many entrants as it may.
    EventFull,
    /// A code that this version of the crate does not know.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The code as it stands on the wire.
impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
