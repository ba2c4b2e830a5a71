//! What a room depends on but does not store.

use std::time::Duration;

use super::Person;
use crate::domain::time::{ServiceTime, Span};

/// A failure is dated by its node's last sign of life, so it may have come this much later.
const DOUBT_OVER_FAILURES: Duration = Duration::from_millis(2500);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub(crate) now: ServiceTime,
    /// Whether service time stands still, as it does while the store fails.
    pub(crate) time_stands: bool,
    pub(crate) presence: Presence,
    /// By person: how much of a turn is spent on the way, and so is not charged.
    pub(crate) lag: [Duration; 2],
    pub(crate) policy: Policy,
}

/// The operator's settings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    /// How long a player may be away before the game can be claimed.
    pub(crate) grace: Duration,
    /// How long each first move of a quick game may take.
    pub(crate) first_move: Option<Duration>,
    pub(crate) has_chat: bool,
    /// Whether everyone is given a name, whatever they type.
    pub(crate) generates_names: bool,
}

/// Who is in a room. It is no part of the room's version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Presence {
    /// By person.
    pub(crate) people: [Attendance; 2],
    pub(crate) spectators: u32,
}

/// Whether one player is connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Attendance {
    /// Absent while any socket holds their seat.
    pub(crate) away_since: Option<ServiceTime>,
    /// The time that an outage of ours has cost them, or still may, and for which nothing of
    /// theirs runs down.
    pub(crate) excused: Option<Span>,
}

impl Presence {
    pub(crate) fn of(&self, person: Person) -> Attendance {
        self.people[person.index()]
    }

    pub(crate) fn is_connected(&self, person: Person) -> bool {
        self.of(person).is_connected()
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.people.iter().any(|person| person.is_connected()) && self.spectators == 0
    }

    /// Two nodes' presence as one.
    pub(crate) fn with(self, other: Self) -> Self {
        let people = Person::BOTH.map(|person| self.of(person).with(other.of(person)));
        Self { people, spectators: self.spectators.saturating_add(other.spectators) }
    }
}

impl Attendance {
    pub(crate) const HERE: Self = Self { away_since: None, excused: None };

    /// For someone who went of their own accord.
    pub(crate) fn left_at(time: ServiceTime) -> Self {
        Self { away_since: Some(time), excused: None }
    }

    /// For someone whom the service dropped at `time`, and who has `return_time` to come back.
    pub(crate) fn dropped_at(time: ServiceTime, return_time: Duration) -> Self {
        let excused = Span { from: time, until: time + return_time };
        Self { away_since: Some(time), excused: (!return_time.is_zero()).then_some(excused) }
    }

    pub(crate) fn is_connected(self) -> bool {
        self.away_since.is_none()
    }

    /// When their grace time starts to run.
    pub(crate) fn unexcused_since(self) -> Option<ServiceTime> {
        let since = self.away_since?;
        Some(self.excused.map_or(since, |excused| excused.until.max(since)))
    }

    /// The latest that they may have gone.
    fn latest_departure(self) -> Option<ServiceTime> {
        let doubt = self.excused.map_or(Duration::ZERO, |_| DOUBT_OVER_FAILURES);
        self.away_since.map(|time| time + doubt)
    }

    /// Someone is connected if any node has them, and otherwise the node they left last knows why.
    fn with(self, other: Self) -> Self {
        match (self.latest_departure(), other.latest_departure()) {
            (None, None) => Self { excused: self.excused.and(other.excused), ..self },
            (None, Some(_)) => self,
            (Some(here), Some(there)) if here > there => self,
            (Some(_), _) => other,
        }
    }
}
