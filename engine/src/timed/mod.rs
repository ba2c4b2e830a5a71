//! A search that goes one ply deeper each time, and has an answer whenever it is stopped.

mod guess;
mod memory;
mod search;

use connect4_protocol::Move;

use crate::exact::{Cancelled, Stop};
use crate::position::Position;
use crate::root::Root;
use crate::shape::{Shape, Wide};
use memory::Memory;
use search::{DECIDED, DEEPEST, Reach, Search, WON};

/// With no more free cells than this, the exact solver is likely to finish.
const SOLVABLE_CELLS: usize = 34;
/// The value that is shown as an estimate of 50.
const CLEAR_LEAD: i32 = 250;

/// Which move is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Best,
    /// The one after which there is least to choose between the sides.
    Even,
}

/// The search of one position, and a memory that serves for the next.
pub(crate) struct Timed {
    search: Search,
    root: Root,
    aim: Aim,
    /// Best first.
    lines: Vec<Line>,
    /// The depth that is being searched, and how many lines have had it.
    depth: i32,
    searched: usize,
    /// The best values of the last two depths that were finished, the deeper first.
    values: [i32; 2],
    /// How much work the exact solver has had on this position, in calls of `stop`.
    pub(crate) solver_polls: u64,
}

struct Line {
    chosen: Move,
    /// At the last two depths, the deeper first.
    values: [i32; 2],
}

impl Timed {
    pub(crate) fn new(root: &Root, memory_bytes: usize) -> Self {
        let (shape, memory) = (Wide::of(root.board), Memory::new(memory_bytes));
        Self {
            search: Search { shape, memory, repeated: Vec::new(), last_ply: 0, nodes: 0 },
            root: root.clone(),
            aim: Aim::Best,
            lines: Vec::new(),
            depth: 1,
            searched: 0,
            values: [0; 2],
            solver_polls: 0,
        }
    }

    /// Whether what it remembers holds for this root.
    pub(crate) fn suits(&self, root: &Root) -> bool {
        // Near the last move of a game, a win that was found earlier may come too late.
        let kind = |root: &Root| {
            (root.board.size(), root.board.pop_out(), root.moves_left.min(DEEPEST + 2))
        };
        kind(root) == kind(&self.root) && root.repeated == self.root.repeated
    }

    /// Goes on with a game that is not over, or starts on it with `moves` in this order.
    pub(crate) fn turn_to(&mut self, root: &Root, aim: Aim, moves: &[Move]) {
        if *root == self.root && aim == self.aim && !self.lines.is_empty() {
            return;
        }
        let search = &mut self.search;
        let key = |&board| Position::of(&search.shape, board).key();
        search.repeated = root.repeated.iter().map(key).collect();
        (search.last_ply, search.nodes) = (root.moves_left, 0);
        search.memory.grow_older();
        self.lines = moves.iter().map(|&chosen| Line { chosen, values: [0; 2] }).collect();
        (self.root, self.aim) = (root.clone(), aim);
        (self.depth, self.searched, self.values, self.solver_polls) = (1, 0, [0; 2], 0);
    }

    /// The moves, best first.
    pub(crate) fn moves(&self) -> Vec<Move> {
        self.lines.iter().map(|line| line.chosen).collect()
    }

    /// The best move so far, or none if calling the tie looks no worse.
    pub(crate) fn choice(&self) -> Option<Move> {
        let best = self.lines.first()?;
        Some(best.chosen).filter(|_| best.values[0] > 0 || !self.root.board.is_full())
    }

    /// From -100 to 100. Whoever moves last in a search looks better than they are, so two depths
    /// are averaged.
    pub(crate) fn estimate(&self) -> i16 {
        let [last, earlier] = self.values;
        let value = if earlier.abs() >= DECIDED { last } else { (last + earlier) / 2 };
        let estimate = match last.abs() {
            DECIDED.. => 100 * last.signum(),
            _ => 100 * value / (value.abs() + CLEAR_LEAD),
        };
        estimate.max(if self.root.board.is_full() { 0 } else { -100 }) as i16
    }

    /// How much work the exact solver should have had by now, in calls of `stop`.
    pub(crate) fn solver_share(&self) -> u64 {
        let (board, polls) = (self.root.board, self.search.polls());
        let free = board.size().cells() - board.disc_count();
        if self.is_exhausted() {
            u64::MAX
        } else if self.values[0].abs() >= DECIDED || !board.pop_out() && free <= SOLVABLE_CELLS {
            1 + 2 * polls
        } else {
            1 + polls / 16
        }
    }

    /// Makes sure of an answer, with a millisecond's work if there has been none.
    pub(crate) fn glance(&mut self) {
        while self.search.polls() == 0 && !self.is_exhausted() {
            _ = self.deepen(&mut || true);
        }
    }

    /// Finishes the present depth. After a cancelled call, the next goes on with the same move.
    pub(crate) fn deepen(&mut self, stop: Stop) -> Result<(), Cancelled> {
        while let Some(line) = self.lines.get(self.searched) {
            let chosen = line.chosen;
            let to_beat =
                (self.searched > 0 && self.aim == Aim::Best).then(|| self.lines[0].values[0]);
            let value = self.value(chosen, to_beat, stop)?;
            let line = &mut self.lines[self.searched];
            line.values = [value, line.values[0]];
            if to_beat.is_some_and(|best| value > best) {
                self.lines[..=self.searched].rotate_right(1);
            }
            self.searched += 1;
        }
        let lead = |at: &usize| self.lines[*at].values.iter().sum::<i32>().abs();
        if self.aim == Aim::Even
            && let Some(evenest) = (0..self.lines.len()).min_by_key(lead)
        {
            self.lines[..=evenest].rotate_right(1);
        }
        self.values = [self.lines.first().map_or(0, |line| line.values[0]), self.values[0]];
        (self.depth, self.searched) = (self.depth + 1, 0);
        Ok(())
    }

    fn is_exhausted(&self) -> bool {
        self.depth > DEEPEST
    }

    /// The value of a move, or an upper bound if it is no more than `to_beat`.
    fn value(&mut self, chosen: Move, to_beat: Option<i32>, stop: Stop) -> Result<i32, Cancelled> {
        let shape = &self.search.shape;
        let position = Position::of(shape, self.root.board);
        let cell = shape.cell(position.occupied(), chosen);
        if cell & position.winning_moves(shape) != 0 {
            return Ok(WON - 1);
        }
        if cell & position.losing_pops(shape) != 0 {
            return Ok(1 - WON);
        }
        let (next, reach) = (position.play(shape, cell), Reach { depth: self.depth - 1, ply: 1 });
        if let Some(best) = to_beat {
            let bound = -self.search.value(&next, reach, [-best - 1, -best], stop)?;
            if bound <= best {
                return Ok(bound);
            }
        }
        Ok(-self.search.value(&next, reach, [-WON, -to_beat.unwrap_or(-WON)], stop)?)
    }
}
