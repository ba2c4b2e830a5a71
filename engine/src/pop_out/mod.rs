//! Exact scores in PopOut, where a game can go in circles.
//!
//! Ever deeper searches find the quickest win of either side. They would show a draw only at the
//! last move that the rules allow, so between them both sides look for a refuge.

mod refuge;
mod search;

use connect4_protocol::Move;

use crate::bits::Word;
use crate::exact::{Cancelled, Exact, Stop};
use crate::position::Position;
use crate::root::Root;
use crate::score::POP_OUT_WON;
use crate::shape::Shape;
use refuge::Refuge;
use search::Search;

/// A win of up to this many moves is looked for before any refuge is.
const QUICK: i32 = 6;
/// Even a tiny table leaves room for the refuges of 4 × 4.
const FEWEST_MARKS: usize = 400_000;

pub(crate) struct Solver<S: Shape> {
    search: Search<S>,
    refuge: Refuge<S::Word>,
    /// How many of the search's nodes were spent on refuges.
    refuge_nodes: u64,
}

impl<S: Shape> Solver<S> {
    pub(crate) fn new(shape: S, table_bytes: usize) -> Self {
        let refuge = Refuge::new((table_bytes / size_of::<[S::Word; 3]>()).max(FEWEST_MARKS));
        Self { search: Search::new(shape, table_bytes), refuge, refuge_nodes: 0 }
    }

    /// What was proved with other repetitions no longer holds, except that more ties spoil no refuge.
    fn enter(&mut self, root: &Root) -> Position<S::Word> {
        let shape = &self.search.shape;
        let position = Position::of(shape, root.board);
        let keys: Vec<_> = root.repeated.iter().map(|&it| Position::of(shape, it).key()).collect();
        if keys != self.search.repeated {
            self.search.table.clear();
            self.refuge.forget(keys.starts_with(&self.search.repeated));
            self.search.repeated = keys;
        }
        position
    }

    /// The score if the game ends after `moves_left` moves. With `only_wins`, a loss counts as 0.
    fn solve(
        &mut self,
        position: &Position<S::Word>,
        moves_left: i32,
        only_wins: bool,
        stop: Stop,
    ) -> Result<i32, Cancelled> {
        let (mut may_win, mut may_lose) = (true, !only_wins);
        for moves in 1.. {
            may_win &= 2 * moves - 1 <= moves_left;
            may_lose &= 2 * moves <= moves_left;
            let win = POP_OUT_WON - moves;
            if may_win && self.search.bound(position, win, stop)? >= win {
                return Ok(win);
            }
            if may_lose && self.search.bound(position, 1 - win, stop)? <= -win {
                return Ok(-win);
            }
            if may_win {
                may_win = self.can_win(position, moves, stop)? != Some(false);
            }
            if may_lose && !may_win {
                may_lose = !self.can_hold(position, moves, stop)?;
            }
            if !may_win && !may_lose {
                break;
            }
        }
        Ok(0)
    }

    /// Asks the refuge, which gets as much work as the search has had.
    fn can_win(
        &mut self,
        position: &Position<S::Word>,
        moves_searched: i32,
        stop: Stop,
    ) -> Result<Option<bool>, Cancelled> {
        let start = self.search.nodes;
        let credit = start.saturating_sub(2 * self.refuge_nodes);
        let until = if moves_searched < QUICK { start } else { start + credit };
        let answer = self.refuge.can_win(&mut self.search, position, until, stop);
        self.refuge_nodes += self.search.nodes - start;
        answer
    }

    /// Whether the side to move is proved never to lose.
    fn can_hold(
        &mut self,
        position: &Position<S::Word>,
        mut moves_searched: i32,
        stop: Stop,
    ) -> Result<bool, Cancelled> {
        for cell in self.search.moves(position).each() {
            match self.can_win(&position.play(&self.search.shape, cell), moves_searched, stop)? {
                Some(false) => return Ok(true),
                Some(true) => {}
                // The refuge works on one position at a time: the rest are only looked up.
                None => moves_searched = 0,
            }
        }
        Ok(position.is_full(&self.search.shape))
    }
}

impl<S: Shape> Exact for Solver<S> {
    fn score(&mut self, root: &Root, stop: Stop) -> Result<i32, Cancelled> {
        let position = self.enter(root);
        self.solve(&position, root.moves_left, false, stop)
    }

    fn keeps(
        &mut self,
        root: &Root,
        chosen: Move,
        score: i32,
        stop: Stop,
    ) -> Result<bool, Cancelled> {
        let position = self.enter(root);
        let shape = &self.search.shape;
        let next = position.play(shape, shape.cell(position.occupied(), chosen));
        if score == 0 {
            Ok(self.solve(&next, root.moves_left - 1, true, stop)? == 0)
        } else {
            Ok(self.search.of_move(&next, score, stop)? >= score)
        }
    }

    fn clear(&mut self) {
        self.search.table.clear();
        self.refuge.forget(false);
    }
}
