//! Exact scores without PopOut, by null-window search.

mod node;
mod parity;

use connect4_protocol::Move;

use crate::bits::Word;
use crate::exact::{Cancelled, Exact, Stop};
use crate::order;
use crate::root::Root;
use crate::shape::Shape;
use crate::table::Table;
use node::Node;

/// On a large board, the range of scores is halved only once it lies within this of a draw.
const HALVING_RANGE: i32 = 8;

/// A solver for a board of at most `WIDEST` columns.
pub(crate) struct Solver<S: Shape, const WIDEST: usize> {
    shape: S,
    table: Table<S::Word>,
}

/// One use of a [`Solver`], which ends early once `stop` returns true.
struct Search<'a, S: Shape, const WIDEST: usize> {
    shape: &'a S,
    table: &'a mut Table<S::Word>,
    stop: Stop<'a>,
    nodes: u64,
}

impl<S: Shape, const WIDEST: usize> Solver<S, WIDEST> {
    pub(crate) fn new(shape: S, table_bytes: usize) -> Self {
        Self { shape, table: Table::new(table_bytes) }
    }

    fn search<'a>(&'a mut self, stop: Stop<'a>) -> Search<'a, S, WIDEST> {
        Search { shape: &self.shape, table: &mut self.table, stop, nodes: 0 }
    }
}

impl<S: Shape, const WIDEST: usize> Exact for Solver<S, WIDEST> {
    fn score(&mut self, root: &Root, stop: Stop) -> Result<i32, Cancelled> {
        let node = Node::of(&self.shape, root.board);
        if node.can_win_now(&self.shape) {
            return Ok(node.win_now());
        }
        let mut search = self.search(stop);
        let (mut lower, mut upper) = (node.loss_next(), node.win_now());
        while lower < upper {
            let target = next_target(lower, upper, WIDEST > 7);
            match search.bound(&node, target)? {
                bound if bound >= target => lower = bound,
                bound => upper = bound,
            }
        }
        Ok(lower)
    }

    fn keeps(
        &mut self,
        root: &Root,
        chosen: Move,
        score: i32,
        stop: Stop,
    ) -> Result<bool, Cancelled> {
        let node = Node::of(&self.shape, root.board);
        let next = node.play(&self.shape, self.shape.cell(node.occupied, chosen));
        if next.can_win_now(&self.shape) {
            return Ok(-next.win_now() >= score);
        }
        Ok(-self.search(stop).bound(&next, 1 - score)? >= score)
    }

    fn clear(&mut self) {
        self.table.clear();
    }
}

impl<S: Shape, const WIDEST: usize> Search<'_, S, WIDEST> {
    /// How many positions are searched between two calls of the caller's `stop`.
    const NODES_PER_POLL: u64 = (1 << 15) / size_of::<S::Word>() as u64;

    /// A lower bound of the score that is at least `target`, or an upper bound that is below it.
    /// The side to move must have no winning move.
    fn bound(&mut self, node: &Node<S::Word>, target: i32) -> Result<i32, Cancelled> {
        let shape = self.shape;
        let moves = node.safe_moves(shape);
        if !moves.any() {
            return Ok(node.loss_next());
        }
        if node.free <= 2 {
            return Ok(0);
        }
        let (worst, best) = (node.loss_next() + 1, node.win_now() - 1);
        if worst >= target {
            return Ok(worst);
        }
        if best < target {
            return Ok(best);
        }
        if moves == moves.first() {
            return Ok(-self.bound(&node.play(shape, moves), 1 - target)?);
        }
        if let Some(ceiling) = parity::ceiling(shape, node).filter(|&ceiling| ceiling < target) {
            return Ok(ceiling);
        }

        let known = self.table.get(node.key());
        if let Some(bound) = known.deciding(target) {
            return Ok(bound);
        }
        let start = self.nodes;
        self.nodes += 1;
        if self.nodes.is_multiple_of(Self::NODES_PER_POLL) && (self.stop)() {
            return Err(Cancelled);
        }
        let bound = self.best_of(node, moves, target)?;
        self.table.put(node.key(), known.narrowed(bound, target), self.nodes - start);
        Ok(bound)
    }

    /// As [`bound`](Self::bound), by trying `moves`. None is searched if the table or pairing
    /// already shows that one of them is good enough.
    fn best_of(
        &mut self,
        node: &Node<S::Word>,
        moves: S::Word,
        target: i32,
    ) -> Result<i32, Cancelled> {
        let shape = self.shape;
        let mut children = [Node::default(); WIDEST];
        // A move's promise, with its index in `children` in the low four bits.
        let mut ranks = [i32::MIN; WIDEST];
        let mut count = 0;
        let mut assured = i32::MIN;
        for cell in moves.each() {
            let child = node.play(shape, cell);
            let playable = child.playable(shape);
            assured = assured.max(-self.table.get(child.key()).upper);
            if !(child.their_threats & playable).any()
                && let Some(ceiling) = parity::ceiling(shape, &child)
                && -ceiling >= target
            {
                return Ok(-ceiling);
            }
            let threats = [node.my_threats, child.their_threats];
            ranks[count] = order::promise(shape, cell, threats, playable) << 4 | count as i32;
            children[count] = child;
            count += 1;
        }
        if assured >= target {
            return Ok(assured);
        }

        let mut best = i32::MIN;
        for _ in 0..count {
            let index = (ranks.into_iter().fold(i32::MIN, i32::max) & 15) as usize;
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
/// shallow search settles, so the range is narrowed from its ends. On a large board half of the
/// range is far too deep to search, so there the ends creep, and no quick win is missed.
fn next_target(lower: i32, upper: i32, is_large: bool) -> i32 {
    let middle = lower + (upper - lower + 1) / 2;
    let creeps = is_large && upper.max(-lower) > HALVING_RANGE;
    match (-lower > upper, creeps) {
        (true, true) => lower + 1,
        (false, true) => upper,
        (true, false) => middle.min(lower / 2).max(lower + 1),
        (false, false) => middle.max((upper + 1) / 2),
    }
}
