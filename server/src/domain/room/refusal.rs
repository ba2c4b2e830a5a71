use std::time::Duration;

use connect4_protocol::{Column, ErrorCode, ErrorReply};

use crate::domain::time::{TRY_AGAIN, millis};

/// Why a room turns a command down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("Both seats are taken. You can watch instead.")]
    RoomFull,
    #[error("The free seat is kept for the player who was challenged. You can watch instead.")]
    Reserved,
    #[error("That token does not belong to a seat in this room.")]
    BadToken,
    #[error("You have no seat in this room.")]
    NoSeat,
    #[error("Your seat in this room has been erased.")]
    Erased,
    #[error("The game has not started: seat 2 is free.")]
    NotStarted,
    #[error("The game is over.")]
    Over,
    #[error("That was meant for another moment: this is game {game}, with {ply} moves made.")]
    Stale { game: u32, ply: usize },
    #[error("It is your opponent's turn.")]
    NotYourTurn,
    #[error("Columns are numbered 1 to {0}.")]
    BadColumn(u8),
    #[error("Column {0} is full.")]
    ColumnFull(Column),
    #[error("A disc can be popped only in PopOut.")]
    NotPopOut,
    #[error("You have no disc at the bottom of column {0}.")]
    NotOwnDisc(Column),
    #[error("This game is not played with the swap rule.")]
    NoSwapRule,
    #[error("Seat 2 can swap once the first disc has been played.")]
    NothingToSwap,
    #[error("Seats can be swapped only once, in answer to the first disc.")]
    TooLateToSwap,
    #[error("Moves can be taken back only during a private, unrated game between two people.")]
    NoTakebacks,
    #[error("You have no move to take back.")]
    NothingToTakeBack,
    #[error("A game can be claimed once both players have moved and the opponent has gone.")]
    NothingToClaim,
    #[error("A patient game cannot be claimed.")]
    Patient,
    #[error("Your opponent has {} s left.", whole_seconds(*.0))]
    GraceRemains(Duration),
    #[error("There is no such offer.")]
    NoOffer,
    #[error("Your opponent has left for good, so there can be no rematch.")]
    OpponentIsGone,
    #[error("You can make another offer in {} s.", whole_seconds(*.0))]
    OffersTooOften(Duration),
    #[error("Both players have moved, so the game can no longer be called off.")]
    TooLateToAbort,
    #[error("The game has started, so the room can no longer be closed.")]
    TooLateToCancel,
    #[error("There is no such room. It has been closed.")]
    Closed,
    #[error("This seat is open in too many places. Close one. The wait is {} seconds.", TRY_AGAIN.as_secs())]
    SeatIsCrowded,
    #[error("An event's game is played out, under the names that its players entered with.")]
    NotInAnEvent,
    #[error("A rated game needs a player's key, so send `hello` first.")]
    RatedNeedsKey,
    #[error("This rated game is for people, and bots are rated only against bots.")]
    RatedForPeople,
    #[error("This rated game is for bots, and people are rated only against people.")]
    RatedForBots,
    #[error("A rated game is played to its result, so it cannot be started again.")]
    NoRatedRestart,
}

impl From<Refusal> for ErrorReply {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::RoomFull | Refusal::Reserved => ErrorCode::RoomFull,
            Refusal::BadToken => ErrorCode::BadToken,
            Refusal::NoSeat => ErrorCode::NotAPlayer,
            Refusal::Erased => ErrorCode::NotInRoom,
            Refusal::NotStarted | Refusal::Over => ErrorCode::NotPlaying,
            Refusal::Stale { .. } => ErrorCode::Stale,
            Refusal::NotYourTurn => ErrorCode::NotYourTurn,
            Refusal::BadColumn(_) => ErrorCode::BadColumn,
            Refusal::NotPopOut | Refusal::NotOwnDisc(_) => ErrorCode::BadPop,
            Refusal::NothingToSwap | Refusal::NothingToTakeBack => ErrorCode::TooEarly,
            Refusal::NoSwapRule | Refusal::NoTakebacks => ErrorCode::NotAllowed,
            Refusal::RatedNeedsKey
            | Refusal::RatedForPeople
            | Refusal::RatedForBots
            | Refusal::NoRatedRestart => ErrorCode::NotAllowed,
            Refusal::ColumnFull(_) => ErrorCode::ColumnFull,
            Refusal::NothingToClaim | Refusal::Patient | Refusal::GraceRemains(_) => {
                ErrorCode::TooEarly
            }
            Refusal::OffersTooOften(_) | Refusal::SeatIsCrowded => ErrorCode::RateLimited,
            Refusal::TooLateToAbort | Refusal::TooLateToCancel | Refusal::TooLateToSwap => {
                ErrorCode::TooLate
            }
            Refusal::Closed => ErrorCode::NoRoom,
            Refusal::NoOffer => ErrorCode::NoOffer,
            Refusal::NotInAnEvent | Refusal::OpponentIsGone => ErrorCode::NotAllowed,
        };
        let mut reply = Self::new(code, refusal.to_string());
        reply.retry_after_ms = match refusal {
            Refusal::GraceRemains(wait) | Refusal::OffersTooOften(wait) => Some(millis(wait)),
            Refusal::SeatIsCrowded => Some(millis(TRY_AGAIN)),
            _ => None,
        };
        reply
    }
}

fn whole_seconds(wait: Duration) -> u64 {
    millis(wait).div_ceil(1000)
}
