use connect4_protocol::{ErrorCode, ErrorReply};

/// Why an event turns a request down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("There is no such event. It may have been deleted.")]
    NoEvent,
    #[error("That token does not belong to an entrant of this event.")]
    BadToken,
    #[error("That is not the token of this event's organiser.")]
    NotTheOrganiser,
    #[error("You have been removed from this event.")]
    Removed,
    #[error("You have not entered the event.")]
    NotEntered,
    #[error("You have entered this event already.")]
    EnteredAlready,
    #[error("The event is full: it takes {0} entrants.")]
    Full(usize),
    #[error("The event has started, so it takes no more entrants.")]
    HasStarted,
    #[error("Half of the rounds have begun, so the event takes no more entrants.")]
    IsHalfOver,
    #[error("The event has ended.")]
    HasEnded,
    #[error("The event needs at least two entrants.")]
    TooFew,
    #[error("Only an arena has pauses.")]
    NoPauses,
    #[error("A rated event needs a player's key, so send `hello` first.")]
    RatedNeedsKey,
    #[error("People have entered this rated event, and bots are rated only against bots.")]
    RatedForPeople,
    #[error("Bots have entered this rated event, and people are rated only against people.")]
    RatedForBots,
    #[error("This event gives everyone a generated name.")]
    NamesAreGenerated,
    #[error("That entrant has been erased, so they have no name to correct.")]
    NameIsErased,
    #[error("That game is still in play. Its points can be set once it has ended.")]
    StillInPlay,
    #[error("A later round has begun from that game's result, so it can no longer be changed.")]
    IsBuiltOn,
    #[error(
        "That game counts for nobody, since one of the two left before playing half of their games."
    )]
    IsAnnulled,
    #[error("A series has {0} events at most. Make a new event to begin another.")]
    SeriesIsFull(usize),
}

impl From<Refusal> for ErrorReply {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::NoEvent => ErrorCode::NoEvent,
            Refusal::BadToken | Refusal::NotTheOrganiser | Refusal::Removed => ErrorCode::BadToken,
            Refusal::NotEntered => ErrorCode::NotEntered,
            Refusal::Full(_) | Refusal::SeriesIsFull(_) => ErrorCode::EventFull,
            Refusal::HasStarted | Refusal::IsHalfOver | Refusal::HasEnded | Refusal::IsBuiltOn => {
                ErrorCode::TooLate
            }
            Refusal::TooFew | Refusal::StillInPlay => ErrorCode::TooEarly,
            Refusal::RatedNeedsKey
            | Refusal::RatedForPeople
            | Refusal::RatedForBots
            | Refusal::EnteredAlready
            | Refusal::NoPauses
            | Refusal::NamesAreGenerated
            | Refusal::NameIsErased
            | Refusal::IsAnnulled => ErrorCode::NotAllowed,
        };
        Self::new(code, refusal.to_string())
    }
}
