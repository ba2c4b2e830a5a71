//! The computer's levels.

pub(crate) mod beginner;
pub(crate) mod lookahead;

use std::fmt;
use std::str::FromStr;

use connect4_protocol::{Board, Move, Rules, Size};
use fastrand::Rng;

use crate::bits::Word;
use crate::book;

/// With no more cells than this, the first move of a game is solved in a second or so at most.
const MOST_SOLVED_CELLS: usize = 30;
const MOST_SOLVED_POP_OUT_CELLS: usize = 16;
const STRONGEST: &str = "strongest";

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
    /// Looks four moves ahead for each side, and without PopOut makes no mistake near the end.
    Hard,
    /// Wins as fast as possible, else draws, else loses as slowly as possible. Where that is out of
    /// reach it is [timed](Self::is_timed).
    Perfect,
}

/// A text names no level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the levels are random, easy, medium, hard and perfect (or strongest)")]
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

    /// Whether, under these rules, it thinks until it is told to stop and may then be wrong.
    pub fn is_timed(self, rules: Rules) -> bool {
        let size = rules.size();
        let is_solved = match rules.pop_out() {
            true => size.cells() <= MOST_SOLVED_POP_OUT_CELLS,
            false => size.cells() <= MOST_SOLVED_CELLS || size == Size::CLASSIC,
        };
        self == Self::Perfect && !is_solved
    }

    /// Its honest name under these rules: `strongest` where it is timed. [`str::parse`] reads that too.
    pub fn name_under(self, rules: Rules) -> &'static str {
        if self.is_timed(rules) { STRONGEST } else { self.name() }
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let level = Self::ALL.iter().copied().find(|level| level.name() == name);
        level.or((name == STRONGEST).then_some(Self::Perfect)).ok_or(UnknownLevel)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The chances of one position in a game with this seed.
pub(crate) fn dice(board: Board, seed: u64) -> Rng {
    let key = match board.size() {
        Size::CLASSIC => book::key(board),
        _ => (2 * board.discs(board.turn()) + board.discs(board.turn().other())).fold(),
    };
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ key)
}

/// The legal moves in a random order, which settles ties between them.
pub(crate) fn shuffled_moves(board: Board, rng: &mut Rng) -> Vec<Move> {
    let mut moves: Vec<_> = board.legal_moves().collect();
    // `Rng::shuffle` draws `usize`s, which would differ between wasm32 and 64-bit machines.
    moves.sort_by_cached_key(|_| rng.u32(..));
    moves
}
