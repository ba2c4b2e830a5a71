use std::time::Duration;

use connect4_protocol::{Column, ErrorCode, ErrorReply};

/// Why a room turns a command down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("Both seats are taken. You can watch instead.")]
    RoomFull,
    #[error("That token does not belong to a seat in this room.")]
    BadToken,
    #[error("The game has not started: seat 2 is free.")]
    NotStarted,
    #[error("The game is over.")]
    Over,
    #[error("That was meant for another moment: this is game {game}, with {ply} discs played.")]
    Stale { game: u32, ply: usize },
    #[error("It is your opponent's turn.")]
    NotYourTurn,
    #[error("Columns are numbered 1 to 7.")]
    BadColumn,
    #[error("Column {0} is full.")]
    ColumnFull(Column),
    #[error("A game can be claimed once both players have moved and the opponent has gone.")]
    NothingToClaim,
    #[error("Your opponent has {} s left to come back.", .0.as_secs() + 1)]
    GraceRemains(Duration),
    #[error("There is no offer to decline.")]
    NoOffer,
}

impl From<Refusal> for ErrorReply {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::RoomFull => ErrorCode::RoomFull,
            Refusal::BadToken => ErrorCode::BadToken,
            Refusal::NotStarted | Refusal::Over => ErrorCode::NotPlaying,
            Refusal::Stale { .. } => ErrorCode::Stale,
            Refusal::NotYourTurn => ErrorCode::NotYourTurn,
            Refusal::BadColumn => ErrorCode::BadColumn,
            Refusal::ColumnFull(_) => ErrorCode::ColumnFull,
            Refusal::NothingToClaim | Refusal::GraceRemains(_) => ErrorCode::TooEarly,
            Refusal::NoOffer => ErrorCode::NoOffer,
        };
        let mut reply = Self::new(code, refusal.to_string());
        if let Refusal::GraceRemains(wait) = refusal {
            reply.retry_after_ms = Some(crate::time::millis(wait));
        }
        reply
    }
}
