//! All that is stored of an event apart from its entrants and pairings.

use std::time::Duration;

use connect4_protocol::RoomCode;
use connect4_protocol::event::{EventName, EventStatus};
use serde::{Deserialize, Serialize};

use super::{System, Terms};
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;

/// A running event never expires, so one that is held and forgotten has to end.
pub(super) const LONGEST_HOLD: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) name: EventName,
    pub(super) organiser: TokenHash,
    pub(crate) terms: Terms,
    pub(super) phase: Phase,
    pub(super) began_at: ServiceTime,
    /// From the start, a round robin's entrants in the order of its tables, or a knock-out's by seed.
    pub(super) field: Vec<usize>,
    /// How many rounds have been paired.
    pub(super) round: u32,
    /// The organiser as a player, whose keys work as well as the token.
    pub(crate) player: Option<PlayerId>,
    /// A record has these further on, since the first formats had none.
    #[serde(skip)]
    pub(super) course: Course,
    #[serde(skip)]
    pub(super) links: Links,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Phase {
    Waiting,
    Running,
    /// Nobody is paired any more, and games are still in play.
    Finishing,
    Over,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Course {
    /// An event that an earlier release started keeps that release's tables and ranking.
    pub(super) has_first_rules: bool,
    /// In Unix seconds.
    pub(super) started_on: Option<i64>,
    pub(super) held_since: Option<ServiceTime>,
    /// The holds that are over.
    pub(super) held_for: Duration,
    pub(super) stop: Option<Stop>,
}

/// Why an event has not run its course.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stop {
    Ended,
    NoPairing,
    HeldTooLong,
}

/// What ties an event to the others of its series.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Links {
    pub(super) place: Option<Place>,
    /// How many numbers of members are this event's, once the next has been given those after them.
    pub(super) most_rows: Option<u32>,
    pub(super) next: Option<RoomCode>,
    /// The tokens of those who have asked for this event again, by another secret than its maker's.
    pub(super) further_tokens: Vec<TokenHash>,
}

/// Where an event stands in its series.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) first: RoomCode,
    /// From 1.
    pub(crate) number: u32,
    /// A new member's number is this plus their number as an entrant.
    pub(super) members_before: u32,
}

impl Head {
    pub(crate) fn new(name: EventName, organiser: TokenHash, terms: Terms) -> Self {
        let (player, began_at, field, round, course, links) = Default::default();
        let phase = Phase::Waiting;
        Self { name, organiser, player, terms, phase, began_at, field, round, course, links }
    }

    pub(crate) fn status(&self) -> EventStatus {
        match self.phase {
            Phase::Waiting => EventStatus::Waiting,
            Phase::Running | Phase::Finishing => EventStatus::Running,
            Phase::Over => EventStatus::Over,
        }
    }

    pub(crate) fn has_token(&self, token: TokenHash) -> bool {
        self.organiser == token || self.links.further_tokens.contains(&token)
    }

    pub(crate) fn place(&self) -> Option<Place> {
        self.links.place
    }

    /// From when the event must be looked after, even if nobody is there. The store keeps it.
    pub(crate) fn due(&self) -> Option<ServiceTime> {
        match (self.phase, self.course.held_since) {
            (Phase::Waiting | Phase::Over, _) => None,
            (Phase::Running, Some(since)) => Some(since + LONGEST_HOLD),
            (Phase::Running, None) => Some(self.ends_at().unwrap_or_default()),
            (Phase::Finishing, _) => Some(ServiceTime::default()),
        }
    }

    pub(super) fn is_held(&self) -> bool {
        self.course.held_since.is_some()
    }

    /// For how much longer an arena that has started pairs its entrants.
    pub(super) fn time_left(&self, now: ServiceTime) -> Option<Duration> {
        Some(self.ends_at()?.since(self.course.held_since.unwrap_or(now)))
    }

    /// Zero for an arena, and until the start for those whose field decides it.
    pub(super) fn rounds(&self) -> u32 {
        let field = self.field.len() as u32;
        match self.terms.system {
            System::Arena { .. } => 0,
            System::RoundRobin => 2 * field.next_multiple_of(2).saturating_sub(1),
            System::Swiss { rounds } => rounds,
            System::Knockout => field.next_power_of_two().ilog2(),
        }
    }

    fn ends_at(&self) -> Option<ServiceTime> {
        let System::Arena { duration_s } = self.terms.system else { return None };
        let length = Duration::from_secs(duration_s.into()).saturating_add(self.course.held_for);
        (self.phase != Phase::Waiting).then(|| self.began_at + length)
    }
}
