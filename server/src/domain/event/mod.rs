//! An event as a pure state machine.
//!
//! It is a head, a row for each entrant and a row for each pairing, and all else follows from those.
//! A change is made in place and noted in a draft, which is then stored or taken back. So its cost
//! depends on the rows that it touches, and not on the size of the event.
//!
//! Whatever derives `Serialize` here is stored as it stands, so its order must not change.

mod arena;
mod control;
mod crowd;
mod draft;
mod entrant;
mod entry;
mod games;
mod head;
mod knockout;
mod leaving;
mod matches;
mod notices;
mod openings;
mod owners;
mod pairing;
mod pairings;
mod progress;
mod rated;
mod record;
mod refusal;
mod round_robin;
mod scores;
mod season;
mod series;
mod standings;
pub(crate) mod swiss;
mod terms;
#[cfg(test)]
mod tests;
mod view;
mod waiting;

use std::collections::{BTreeMap, BTreeSet};

use connect4_protocol::RoomCode;

pub(crate) use self::crowd::Crowd;
pub(crate) use self::draft::Rows;
pub(crate) use self::entrant::Entrant;
use self::entrant::Standing;
pub(crate) use self::entry::{Applicant, Proof};
pub(crate) use self::games::Games;
pub(crate) use self::head::{Head, Place};
use self::head::{Phase, Stop};
use self::pairing::Forfeit;
pub(crate) use self::pairing::{Ending, Pairing, Verdict};
pub(crate) use self::pairings::Pairings;
pub(crate) use self::refusal::Refusal;
use self::scores::Scores;
pub(crate) use self::season::{Finisher, Results, Season};
pub(crate) use self::terms::{System, Terms};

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

/// The rows that have changed since the event was last as stored, as they were then.
#[derive(Clone, Debug, Default, PartialEq)]
struct Draft {
    head: Option<Head>,
    /// A new row was `None`.
    entrants: BTreeMap<usize, Option<Entrant>>,
    pairings: BTreeMap<usize, Option<Pairing>>,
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

    /// The entrants who can still be given a game.
    fn taking_part(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&index| !self.entrants[index].is_out())
    }

    /// False for one that was ended while it waited.
    fn has_started(&self) -> bool {
        self.head.course.started_on.is_some() || self.pairings.len() > 0
    }

    /// The entrants who have a row in the standings.
    fn remaining(&self) -> impl Iterator<Item = usize> {
        (0..self.entrants.len()).filter(|&index| !self.entrants[index].is_removed())
    }
}
