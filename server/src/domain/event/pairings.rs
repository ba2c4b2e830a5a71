//! An event's games.

use std::ops::Index;
use std::sync::Arc;

use connect4_protocol::{Game, GameResult, Reason, RoomCode, Seat};
use serde::{Deserialize, Serialize};

use crate::domain::time::ServiceTime;

const PER_BLOCK: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pairing {
    pub(crate) room: RoomCode,
    /// By seat.
    pub(crate) entrants: [usize; 2],
    /// Present in a round robin.
    pub(crate) round: Option<u32>,
    pub(crate) ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ending {
    /// When the event learned of it. The players' rest runs from then.
    pub(crate) at: ServiceTime,
    /// Absent for a game whose room was closed in play, which is worth nothing.
    pub(crate) verdict: Option<Verdict>,
}

/// How a game ended.
/// Stored as it stands, so its order must not change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub(crate) moves: Game,
    pub(crate) winner: Option<Seat>,
    pub(crate) reason: Reason,
}

/// A list in shared blocks, so that a reader can have a copy for next to nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pairings(Vec<Arc<Vec<Pairing>>>);

impl Pairing {
    pub(crate) fn seat_of(&self, entrant: usize) -> Seat {
        if self.entrants[0] == entrant { Seat::One } else { Seat::Two }
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        self.ending?.verdict
    }

    pub(crate) fn result(&self) -> Option<GameResult> {
        Some(match self.ending?.verdict {
            Some(Verdict { moves, winner, reason }) => {
                GameResult { winner, reason, line: moves.board().winning_cells() }
            }
            None => GameResult { winner: None, reason: Reason::Abandoned, line: Vec::new() },
        })
    }

    pub(super) fn opponent_of(&self, entrant: usize) -> usize {
        self.entrants[self.seat_of(entrant).other().index()]
    }
}

impl Verdict {
    pub(crate) fn points_for(&self, seat: Seat) -> u32 {
        self.winner.map_or(1, |winner| if winner == seat { 2 } else { 0 })
    }

    /// The seat that did not make its first move in time.
    pub(super) fn no_show(&self) -> Option<Seat> {
        let is_missed = self.reason == Reason::Abandoned && self.moves.board().ply() < 2;
        self.winner.filter(|_| is_missed).map(Seat::other)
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
