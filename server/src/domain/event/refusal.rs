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
    #[error("The round robin has started, so it takes no more entrants.")]
    HasStarted,
    #[error("The event has ended.")]
    HasEnded,
    #[error("A round robin needs at least two entrants.")]
    TooFew,
    #[error("A round robin has no pauses.")]
    NoPauses,
    #[error("A rated event needs a player's key, so send `hello` first.")]
    RatedNeedsKey,
    #[error("People have entered this rated event, and bots are rated only against bots.")]
    RatedForPeople,
    #[error("Bots have entered this rated event, and people are rated only against people.")]
    RatedForBots,
}

impl From<Refusal> for ErrorReply {
    fn from(refusal: Refusal) -> Self {
        let code = match refusal {
            Refusal::NoEvent => ErrorCode::NoEvent,
            Refusal::BadToken | Refusal::NotTheOrganiser | Refusal::Removed => ErrorCode::BadToken,
            Refusal::NotEntered => ErrorCode::NotEntered,
            Refusal::Full(_) => ErrorCode::EventFull,
            Refusal::HasStarted | Refusal::HasEnded => ErrorCode::TooLate,
            Refusal::RatedNeedsKey | Refusal::RatedForPeople | Refusal::RatedForBots => {
                ErrorCode::NotAllowed
            }
            Refusal::TooFew => ErrorCode::TooEarly,
            Refusal::EnteredAlready | Refusal::NoPauses => ErrorCode::NotAllowed,
        };
        Self::new(code, refusal.to_string())
    }
}
