//! Exact scores by null-window search.

mod order;
mod parity;
mod table;

use crate::bits;
use crate::position::Position;
use table::{Bounds, Table};

/// How many positions are searched between two calls of the caller's `stop`.
const NODES_PER_POLL: u64 = 1 << 12;

/// The caller's `stop` ended a search. What it had proved is kept, so asking again resumes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the search was cancelled")]
pub struct Cancelled;

/// The memory that searches share.
pub(crate) struct Solver {
    table: Table,
}

/// One use of a [`Solver`], which ends early once `stop` returns true.
pub(crate) struct Search<'a> {
    table: &'a mut Table,
    stop: &'a mut dyn FnMut() -> bool,
    nodes: u64,
}

impl Solver {
    pub(crate) fn new(table_bytes: usize) -> Self {
        Self { table: Table::new(table_bytes) }
    }

    pub(crate) fn clear(&mut self) {
        self.table.clear();
    }

    pub(crate) fn search<'a>(&'a mut self, stop: &'a mut dyn FnMut() -> bool) -> Search<'a> {
        Search { table: &mut self.table, stop, nodes: 0 }
    }
}

impl Search<'_> {
    /// The exact score of a position that nobody has won.
    pub(crate) fn score(&mut self, position: &Position) -> Result<i32, Cancelled> {
        if position.winning_moves() != 0 {
            return Ok(position.win_now());
        }
        let (mut lower, mut upper) = (position.loss_next(), position.win_now());
        while lower < upper {
            let target = next_target(lower, upper);
            match self.bound(position, target)? {
                bound if bound >= target => lower = bound,
                bound => upper = bound,
            }
        }
        Ok(lower)
    }

    /// Whether the side to move scores at least `target`, in a position that nobody has won.
    pub(crate) fn reaches(&mut self, position: &Position, target: i32) -> Result<bool, Cancelled> {
        if position.winning_moves() != 0 {
            return Ok(position.win_now() >= target);
        }
        Ok(self.bound(position, target)? >= target)
    }

    /// A lower bound of the score that is at least `target`, or an upper bound that is below it.
    /// The side to move must have no winning move.
    fn bound(&mut self, position: &Position, target: i32) -> Result<i32, Cancelled> {
        let moves = position.safe_moves();
        if moves == 0 {
            return Ok(position.loss_next());
        }
        if position.ply >= 40 {
            return Ok(0);
        }
        let (worst, best) = (position.loss_next() + 1, position.win_now() - 1);
        if worst >= target {
            return Ok(worst);
        }
        if best < target {
            return Ok(best);
        }
        if moves == bits::first(moves) {
            return Ok(-self.bound(&position.play(moves, bits::column_of(moves)), 1 - target)?);
        }
        if let Some(ceiling) = parity::ceiling(position).filter(|&ceiling| ceiling < target) {
            return Ok(ceiling);
        }

        let known = self.table.get(position);
        if known.lower >= target {
            return Ok(known.lower);
        }
        if known.upper < target {
            return Ok(known.upper);
        }
        let start = self.nodes;
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_POLL) && (self.stop)() {
            return Err(Cancelled);
        }
        let bound = self.best_of(position, moves, target)?;
        let proved = if bound >= target {
            Bounds { lower: bound, ..known }
        } else {
            Bounds { upper: bound, ..known }
        };
        self.table.put(position, proved, self.nodes - start);
        Ok(bound)
    }

    /// As [`bound`](Self::bound), by trying `moves`. None is searched if the table or pairing
    /// already shows that one of them is good enough.
    fn best_of(&mut self, position: &Position, moves: u64, target: i32) -> Result<i32, Cancelled> {
        let mut children = [Position::default(); 7];
        // A move's promise, with its index in `children` in the low three bits.
        let mut ranks = [i32::MIN; 7];
        let mut count = 0;
        let mut assured = i32::MIN;
        let mut rest = moves;
        while rest != 0 {
            let cell = bits::first(rest);
            rest ^= cell;
            let child = position.play(cell, bits::column_of(cell));
            assured = assured.max(-self.table.get(&child).upper);
            if child.their_threats & child.playable() == 0
                && let Some(ceiling) = parity::ceiling(&child)
                && -ceiling >= target
            {
                return Ok(-ceiling);
            }
            ranks[count] = order::promise(position, cell, &child) << 3 | count as i32;
            children[count] = child;
            count += 1;
        }
        if assured >= target {
            return Ok(assured);
        }

        let mut best = i32::MIN;
        for _ in 0..count {
            let index = (ranks.into_iter().fold(i32::MIN, i32::max) & 7) as usize;
            ranks[index] = i32::MIN;
            best = best.max(-self.bound(&children[index], 1 - target)?);
            if best >= target {
                break;
            }
        }
        Ok(best)
    }
}

/// A target above `lower` and at most `upper`. One far from zero is about a quick win, which a
/// shallow search settles, so the range is narrowed from its ends.
fn next_target(lower: i32, upper: i32) -> i32 {
    let middle = lower + (upper - lower + 1) / 2;
    if -lower > upper { middle.min(lower / 2).max(lower + 1) } else { middle.max((upper + 1) / 2) }
}
