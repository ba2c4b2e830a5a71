use super::Person;
use crate::time::ServiceTime;

/// Who is in a room. It is no part of the room's version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Presence {
    /// By person: absent while any socket holds their seat.
    pub(crate) away_since: [Option<ServiceTime>; 2],
    pub(crate) spectators: u32,
}

impl Presence {
    pub(crate) fn empty_since(time: ServiceTime) -> Self {
        Self { away_since: [Some(time); 2], spectators: 0 }
    }

    pub(crate) fn is_connected(&self, person: Person) -> bool {
        self.away_since[person.index()].is_none()
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.has_player() && self.spectators == 0
    }

    /// Two nodes' presence as one: a person is away since they left the last of them.
    pub(crate) fn with(self, other: Self) -> Self {
        let away_since =
            [0, 1].map(|person| Some(self.away_since[person]?.max(other.away_since[person]?)));
        Self { away_since, spectators: self.spectators.saturating_add(other.spectators) }
    }

    pub(crate) fn has_player(&self) -> bool {
        self.away_since.contains(&None)
    }
}
