//! Whether a side wins within so many moves. Such a search always ends, whatever circles the game
//! has, and what it proves holds however a position was reached.

use crate::bits::Word;
use crate::exact::{Cancelled, Stop};
use crate::order::Ranked;
use crate::position::Position;
use crate::score::POP_OUT_WON;
use crate::shape::Shape;
use crate::table::{Bounds, Key, Table};

/// How many positions are searched between two calls of the caller's `stop`.
const NODES_PER_POLL: u64 = 1 << 11;
/// The score of a win with the next move.
pub(super) const WIN_NOW: i32 = POP_OUT_WON - 1;

pub(super) struct Search<S: Shape> {
    pub(super) shape: S,
    /// The keys of the positions that are ties by repetition.
    pub(super) repeated: Vec<S::Word>,
    pub(super) table: Table<u128>,
    /// How many positions have been searched.
    pub(super) nodes: u64,
    last_poll: u64,
}

impl<S: Shape> Search<S> {
    pub(super) fn new(shape: S, table_bytes: usize) -> Self {
        Self { shape, repeated: Vec::new(), table: Table::new(table_bytes), nodes: 0, last_poll: 0 }
    }

    fn is_repeated(&self, position: &Position<S::Word>) -> bool {
        self.repeated.contains(&position.key())
    }

    /// A mirror image has the same key, unless a repetition may have set the two apart.
    #[inline(never)]
    pub(super) fn key(&self, position: &Position<S::Word>) -> S::Word {
        let key = position.key();
        if self.repeated.is_empty() { key.min(self.shape.mirror(key)) } else { key }
    }

    /// What the table has.
    pub(super) fn known(&self, position: &Position<S::Word>) -> Bounds {
        self.table.get(self.table_key(position))
    }

    /// Counts some work, and asks `stop` if it is time to.
    pub(super) fn pace(&mut self, nodes: u64, stop: Stop) -> Result<(), Cancelled> {
        self.nodes += nodes;
        if self.nodes - self.last_poll < NODES_PER_POLL {
            return Ok(());
        }
        self.last_poll = self.nodes;
        if stop() { Err(Cancelled) } else { Ok(()) }
    }

    /// A lower bound of the score that is at least `target`, or an upper bound that is below it.
    /// The further `target` is from zero, the shallower the search.
    pub(super) fn bound(
        &mut self,
        position: &Position<S::Word>,
        target: i32,
        stop: Stop,
    ) -> Result<i32, Cancelled> {
        if let Some(bound) = self.at_a_glance(position).deciding(target) {
            return Ok(bound);
        }
        if target.abs() >= WIN_NOW - 1 {
            return self.next_to_the_end(position, target, stop);
        }
        let key = self.table_key(position);
        let known = self.table.get(key);
        if let Some(bound) = known.deciding(target) {
            return Ok(bound);
        }
        let start = self.nodes;
        self.pace(1, stop)?;
        let bound = self.best_of(position, target, stop)?;
        self.table.put(key, known.narrowed(bound, target), self.nodes - start);
        Ok(bound)
    }

    fn table_key(&self, position: &Position<S::Word>) -> Key<u128> {
        Key { whole: self.key(position).into(), is_late: false }
    }

    #[inline]
    pub(super) fn at_a_glance(&self, position: &Position<S::Word>) -> Bounds {
        if self.is_repeated(position) {
            Bounds { lower: 0, upper: 0 }
        } else if position.winning_moves(&self.shape).any() {
            Bounds { lower: WIN_NOW, upper: WIN_NOW }
        } else {
            Bounds { lower: self.at_worst(position), upper: WIN_NOW - 1 }
        }
    }

    /// On a full board the mover can call the tie. On any other it can drop, so it never has to
    /// pop the opponent a four.
    fn at_worst(&self, position: &Position<S::Word>) -> i32 {
        if position.is_full(&self.shape) { 0 } else { -WIN_NOW }
    }

    /// A drop that leaves the opponent a four can still be the third time for a board.
    pub(super) fn moves(&self, position: &Position<S::Word>) -> S::Word {
        let moves = position.candidates(&self.shape);
        if self.repeated.is_empty() { moves } else { moves | position.playable(&self.shape) }
    }

    /// So shallow a search is quicker with no table and no order.
    fn next_to_the_end(
        &mut self,
        position: &Position<S::Word>,
        target: i32,
        stop: Stop,
    ) -> Result<i32, Cancelled> {
        let mut best = self.at_worst(position);
        for cell in self.moves(position).each() {
            best = best.max(self.of_move(&position.play(&self.shape, cell), target, stop)?);
            if best >= target {
                break;
            }
        }
        Ok(best)
    }

    fn best_of(
        &mut self,
        position: &Position<S::Word>,
        target: i32,
        stop: Stop,
    ) -> Result<i32, Cancelled> {
        let mut ranked = Ranked::default();
        let mut best = self.at_worst(position);
        for cell in self.moves(position).each() {
            let next = position.play(&self.shape, cell);
            let assured = before(self.known(&next).upper);
            best = best.max(assured);
            // A defence that has held in a shallower search is likely to hold again.
            let has_held = if target > 0 { 0 } else { (assured + WIN_NOW).max(0) };
            ranked.add(cell, position.promise(&self.shape, cell, &next) + 8 * has_held);
        }
        while best < target
            && let Some(cell) = ranked.take()
        {
            best = best.max(self.of_move(&position.play(&self.shape, cell), target, stop)?);
        }
        Ok(best)
    }

    /// As [`bound`](Self::bound), for the side whose move has led to `next`.
    pub(super) fn of_move(
        &mut self,
        next: &Position<S::Word>,
        target: i32,
        stop: Stop,
    ) -> Result<i32, Cancelled> {
        Ok(before(self.bound(next, i32::from(target <= 0) - target, stop)?))
    }
}

/// A score as it was one move earlier. If that move was the winner's, it counts.
fn before(score: i32) -> i32 {
    -score - i32::from(score < 0)
}
