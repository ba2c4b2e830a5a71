//! The computer's levels.

pub(crate) mod beginner;
pub(crate) mod lookahead;

use std::fmt;
use std::str::FromStr;

use connect4_protocol::{Board, Column};
use fastrand::Rng;

/// How well the computer plays. Each level beats the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Any legal move.
    Random,
    /// Like a beginner: builds its own lines, does not plan, and overlooks diagonals.
    Easy,
    /// Looks two moves ahead for each side.
    #[default]
    Medium,
    /// Looks four moves ahead for each side, and makes no mistake after the opening.
    Hard,
    /// Wins as fast as possible, else draws, else loses as slowly as possible.
    Perfect,
}

/// A text names no level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the levels are random, easy, medium, hard and perfect")]
pub struct UnknownLevel;

impl Level {
    /// Every level, weakest first.
    pub const ALL: &[Self] = &[Self::Random, Self::Easy, Self::Medium, Self::Hard, Self::Perfect];

    /// The name in lower case, which [`str::parse`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Perfect => "perfect",
        }
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|level| level.name() == name).ok_or(UnknownLevel)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The legal moves in a random order, which settles ties between them.
pub(crate) fn shuffled_moves(board: Board, rng: &mut Rng) -> Vec<Column> {
    let mut columns: Vec<_> = board.legal_moves().map(connect4_protocol::Move::column).collect();
    // `Rng::shuffle` draws `usize`s, which would differ between wasm32 and 64-bit machines.
    columns.sort_by_cached_key(|_| rng.u32(..));
    columns
}
