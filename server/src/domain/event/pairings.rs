//! An event's games.

use std::ops::Index;
use std::sync::Arc;

use connect4_protocol::{Game, GameResult, Reason, RoomCode, Seat};
use serde::{Deserialize, Serialize};

use crate::domain::room::Person;
use crate::domain::setup::Setup;
use crate::domain::time::ServiceTime;

const PER_BLOCK: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pairing {
    pub(crate) room: RoomCode,
    /// By person. The host begins in seat 1.
    pub(crate) entrants: [usize; 2],
    /// How often the two have been paired before. Only a balanced start counts that.
    pub(crate) earlier_meetings: u32,
    /// Present in a round robin.
    pub(crate) round: Option<u32>,
    pub(crate) ending: Option<Ending>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ending {
    /// When the event learned of it. The players' rest runs from then.
    pub(crate) at: ServiceTime,
    /// Absent for a game whose room was closed in play, which is worth nothing.
    pub(crate) verdict: Option<Verdict>,
}

/// How a game ended.
/// Stored as it stands, so its order must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    /// As text, since an event holds all of its games in memory.
    moves: Arc<str>,
    pub(super) winner: Option<Seat>,
    pub(super) reason: Reason,
    /// A record has it further on, since format 1 had none.
    #[serde(skip)]
    pub(super) setup: Setup,
}

/// A list in shared blocks, so that a reader can have a copy for next to nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pairings(Vec<Arc<Vec<Pairing>>>);

impl Pairing {
    pub(crate) fn person_of(&self, entrant: usize) -> Person {
        if self.entrants[0] == entrant { Person::Host } else { Person::Guest }
    }

    pub(crate) fn verdict(&self) -> Option<&Verdict> {
        self.ending.as_ref()?.verdict.as_ref()
    }

    pub(crate) fn result(&self) -> Option<GameResult> {
        Some(match self.ending.as_ref()?.verdict.as_ref() {
            Some(verdict @ &Verdict { winner, reason, .. }) => {
                GameResult { winner, reason, line: verdict.game().board().winning_cells() }
            }
            None => GameResult { winner: None, reason: Reason::Abandoned, line: Vec::new() },
        })
    }

    pub(super) fn opponent_of(&self, entrant: usize) -> usize {
        self.entrants[self.person_of(entrant).other().index()]
    }
}

impl Verdict {
    pub(crate) fn new(game: &Game, winner: Option<Seat>, reason: Reason) -> Self {
        Self { moves: game.as_str().into(), winner, reason, setup: Setup::of(game) }
    }

    pub(crate) fn game(&self) -> Game {
        self.replay().unwrap_or_default()
    }

    /// `None` only for one that has just been read from a damaged record.
    pub(super) fn replay(&self) -> Option<Game> {
        self.setup.replay(&self.moves)
    }

    pub(crate) fn points_for(&self, person: Person) -> u32 {
        self.winning_person().map_or(1, |winner| if winner == person { 2 } else { 0 })
    }

    /// Whoever did not make their first move in time.
    pub(super) fn no_show(&self) -> Option<Person> {
        let is_missed = self.reason == Reason::Abandoned && !self.game().both_have_moved();
        self.winning_person().filter(|_| is_missed).map(Person::other)
    }

    fn winning_person(&self) -> Option<Person> {
        Some(Person::BOTH[self.winner?.index() ^ usize::from(self.setup.swapped)])
    }
}

impl Pairings {
    pub(crate) fn len(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * PER_BLOCK + last.len())
    }

    pub(crate) fn get(&self, index: usize) -> Option<&Pairing> {
        self.0.get(index / PER_BLOCK)?.get(index % PER_BLOCK)
    }

    /// Replaces a pairing, or adds the next.
    pub(super) fn put(&mut self, index: usize, pairing: Pairing) {
        if index / PER_BLOCK == self.0.len() {
            self.0.push(Arc::default());
        }
        let block = Arc::make_mut(&mut self.0[index / PER_BLOCK]);
        match block.get_mut(index % PER_BLOCK) {
            Some(old) => *old = pairing,
            None => block.push(pairing),
        }
    }

    pub(super) fn pop(&mut self) -> Option<Pairing> {
        let last = Arc::make_mut(self.0.last_mut()?).pop();
        self.0.pop_if(|block| block.is_empty());
        last
    }
}

impl Index<usize> for Pairings {
    type Output = Pairing;

    fn index(&self, index: usize) -> &Pairing {
        &self.0[index / PER_BLOCK][index % PER_BLOCK]
    }
}
