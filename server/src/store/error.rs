use std::error::Error;

use connect4_protocol::RoomCode;

use crate::domain::seal::Unreadable;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// The store as a whole is not working.
    #[error("{0}")]
    Down(String),
    /// This piece of data is unreadable, and the rest may be fine.
    #[error("{0}")]
    Damaged(String),
    /// A later release has written to the store, so this process must leave the work to that one.
    #[error("{0}")]
    Newer(String),
    /// Something is in the way of this request, and the store itself may be fine.
    #[error("the store is busy")]
    Busy,
}

impl StoreError {
    /// Keeps the whole chain of causes, since database drivers put the useful part last.
    pub(crate) fn down(error: &dyn Error) -> Self {
        let causes = std::iter::successors(Some(error), |&error| error.source());
        Self::Down(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }

    pub(crate) fn unreadable(code: RoomCode, why: Unreadable) -> Self {
        Self::for_record(format!("room {code}: {why}"), why)
    }

    pub(crate) fn unreadable_event(code: RoomCode, why: Unreadable) -> Self {
        Self::for_record(format!("event {code}: {why}"), why)
    }

    fn for_record(cause: String, why: Unreadable) -> Self {
        match why {
            Unreadable::Damaged(_) => Self::Damaged(cause),
            Unreadable::Newer(_) => Self::Newer(cause),
        }
    }

    /// Keeps a failure from counting against the store's health, which the heartbeat still judges.
    pub(crate) fn of_one_request(self) -> Self {
        tracing::debug!(error = %self, "a request to the store failed");
        if matches!(self, Self::Down(_)) { Self::Busy } else { self }
    }

    pub(crate) fn stopped() -> Self {
        Self::Down("the store has stopped".into())
    }
}
