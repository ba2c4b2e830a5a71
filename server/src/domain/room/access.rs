//! How people find a room.

use std::time::Duration;

use connect4_protocol::RoomCode;

use super::Policy;

/// An event cannot end while a game waits, so its first moves have a limit even where others have none.
const LONGEST_FIRST_MOVE: Duration = Duration::from_secs(10 * 60);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Private,
    Public,
    Quick,
    /// An event has reserved both seats.
    Event(Hosting),
}

/// What a room knows of its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hosting {
    pub(crate) event: RoomCode,
    pub(crate) has_chat: bool,
    pub(crate) generates_names: bool,
}

impl Access {
    /// Whether the lobby shows such a room.
    pub(crate) fn is_listed(self) -> bool {
        matches!(self, Self::Public | Self::Quick)
    }

    pub(super) fn first_move_limit(self, policy: &Policy) -> Option<Duration> {
        policy.first_move.or(matches!(self, Self::Event(_)).then_some(LONGEST_FIRST_MOVE))
    }
}
