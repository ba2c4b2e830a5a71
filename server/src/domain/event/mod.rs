//! An event as a pure state machine.
//!
//! It is a head, a row for each entrant and a row for each pairing, and all else follows from those.
//! A change is made in place and noted in a draft, which is then stored or taken back. So its cost
//! depends on the rows that it touches, and not on the size of the event.
//!
//! Whatever derives `Serialize` here is stored as it stands, so its order must not change.

mod arena;
mod draft;
mod entry;
mod notices;
mod openings;
mod owners;
mod pairings;
mod progress;
mod rated;
mod record;
mod refusal;
mod round_robin;
mod scores;
#[cfg(test)]
mod tests;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use connect4_protocol::event::{EventName, EventStatus};
use connect4_protocol::{Name, RoomCode, Rules, TimeControl};
use serde::{Deserialize, Serialize};

pub(crate) use self::draft::Rows;
pub(crate) use self::entry::{Applicant, Proof};
pub(crate) use self::pairings::{Ending, Pairing, Pairings, Verdict};
pub(crate) use self::refusal::Refusal;
use self::scores::Scores;
pub(crate) use self::view::Crowd;
use super::player::PlayerId;
use super::room::{Hosting, Occupant, Owner, TokenHash};
use super::time::ServiceTime;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    head: Head,
    /// In the order of entry. An entrant's index is their number less one.
    entrants: Vec<Entrant>,
    pairings: Pairings,
    /// The pairings that have no result.
    open: BTreeSet<usize>,
    scores: Scores,
    draft: Draft,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) name: EventName,
    pub(crate) organiser: TokenHash,
    pub(crate) terms: Terms,
    phase: Phase,
    began_at: ServiceTime,
    /// The entrants of a round robin that has started, in the order of its tables.
    field: Vec<usize>,
    /// How many of its rounds have been paired.
    round: u32,
    /// The organiser as a player, whose keys work as well as the token.
    pub(crate) player: Option<PlayerId>,
}

/// What the organiser has chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) system: System,
    pub(crate) clock: TimeControl,
    pub(crate) rest_s: u32,
    pub(crate) has_chat: bool,
    pub(crate) generates_names: bool,
    /// A record has these last two further on, since the first formats had none.
    #[serde(skip)]
    pub(crate) rules: Rules,
    #[serde(skip)]
    pub(crate) is_rated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum System {
    RoundRobin,
    Arena { duration_s: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    Waiting,
    Running,
    /// Nobody is paired any more, and games are still in play.
    Finishing,
    Over,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrant {
    pub(crate) name: Name,
    pub(crate) token: TokenHash,
    pub(crate) player: Option<PlayerId>,
    /// The hash of the token that their player's key gives them on any device.
    key_token: Option<TokenHash>,
    is_bot: bool,
    is_paused: bool,
    /// When they entered, or last resumed.
    ready_from: ServiceTime,
    standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Standing {
    Entered,
    /// Their player has erased themselves. The points stay, and nobody can play as them again.
    Erased,
    /// By the organiser, or by an erasure before the start.
    Removed,
}

/// The rows that have changed since the event was last as stored, as they were then.
#[derive(Clone, Debug, Default, PartialEq)]
struct Draft {
    head: Option<Head>,
    /// A new row was `None`.
    entrants: BTreeMap<usize, Option<Entrant>>,
    pairings: BTreeMap<usize, Option<Pairing>>,
}

impl Head {
    pub(crate) fn new(name: EventName, organiser: TokenHash, terms: Terms) -> Self {
        let (player, began_at, field, round) = Default::default();
        Self { name, organiser, player, terms, phase: Phase::Waiting, began_at, field, round }
    }

    pub(crate) fn status(&self) -> EventStatus {
        match self.phase {
            Phase::Waiting => EventStatus::Waiting,
            Phase::Running | Phase::Finishing => EventStatus::Running,
            Phase::Over => EventStatus::Over,
        }
    }

    /// From when the event must be looked after, even if nobody is there. The store keeps it.
    pub(crate) fn due(&self) -> Option<ServiceTime> {
        match self.phase {
            Phase::Waiting | Phase::Over => None,
            Phase::Running => Some(self.ends_at().unwrap_or_default()),
            Phase::Finishing => Some(ServiceTime::default()),
        }
    }

    /// When an arena that has started stops pairing.
    fn ends_at(&self) -> Option<ServiceTime> {
        let System::Arena { duration_s } = self.terms.system else { return None };
        let has_started = self.phase != Phase::Waiting;
        has_started.then(|| self.began_at + Duration::from_secs(duration_s.into()))
    }
}

impl Terms {
    pub(crate) fn hosting(&self, event: RoomCode) -> Hosting {
        Hosting { event, has_chat: self.has_chat, generates_names: self.generates_names }
    }

    fn rest(&self) -> Duration {
        Duration::from_secs(self.rest_s.into())
    }
}

impl Entrant {
    pub(crate) fn is_removed(&self) -> bool {
        self.standing == Standing::Removed
    }

    /// Whether they have been erased or removed.
    pub(crate) fn has_gone(&self) -> bool {
        self.standing != Standing::Entered
    }

    pub(crate) fn has_token(&self, token: TokenHash) -> bool {
        self.token == token || self.key_token == Some(token)
    }

    /// What the seats of their games begin with.
    pub(crate) fn occupant(&self) -> Occupant {
        let (is_bot, tokens) = (self.is_bot, [self.key_token, None]);
        let owner = self.player.map_or(Owner::Nobody, |id| Owner::Player { id, is_bot, tokens });
        let occupant = Occupant { owner, ..Occupant::new(self.name.clone(), self.token) };
        if self.has_gone() { occupant.erased() } else { occupant }
    }
}

impl Event {
    pub(crate) fn new(head: Head) -> Self {
        let (entrants, pairings, open, scores, draft) = Default::default();
        Self { head, entrants, pairings, open, scores, draft }
    }

    pub(crate) fn head(&self) -> &Head {
        &self.head
    }

    /// With those who were removed.
    pub(crate) fn entrants(&self) -> &[Entrant] {
        &self.entrants
    }

    pub(crate) fn pairings(&self) -> &Pairings {
        &self.pairings
    }

    pub(crate) fn open_pairings(&self) -> impl Iterator<Item = (usize, &Pairing)> {
        self.open.iter().map(|&index| (index, &self.pairings[index]))
    }

    /// In the order paired.
    pub(crate) fn pairings_of(&self, entrant: usize) -> impl DoubleEndedIterator<Item = &Pairing> {
        self.scores[entrant].pairings.iter().map(|&index| &self.pairings[index])
    }

    /// The room of an entrant's game in play.
    pub(crate) fn room_of(&self, entrant: usize) -> Option<RoomCode> {
        self.pairings_of(entrant).next_back().filter(|it| it.ending.is_none()).map(|it| it.room)
    }

    /// The entrants who have not been removed.
    fn remaining(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&index| !self.entrants[index].is_removed())
    }
}
