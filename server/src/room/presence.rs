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

    pub(crate) fn has_player(&self) -> bool {
        self.away_since.contains(&None)
    }
}
