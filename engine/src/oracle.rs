//! Exact answers under any rules, from a book or from the solver that fits the board.

use connect4_protocol::{Board, Move, Size};

use crate::book::Books;
use crate::exact::{Cancelled, Exact, Stop};
use crate::root::Root;
use crate::shape::{Classic, Fitted, Wide};
use crate::{pop_out, score, solver};

pub(crate) struct Oracle {
    pub(crate) books: Books,
    table_bytes: usize,
    /// The last solver that was needed, with its size and whether it has pops.
    solver: Option<((Size, bool), Box<dyn Exact>)>,
}

impl Oracle {
    pub(crate) fn new(books: Books, table_bytes: usize) -> Self {
        Self { books, table_bytes, solver: None }
    }

    pub(crate) fn clear(&mut self) {
        if let Some((_, solver)) = &mut self.solver {
            solver.clear();
        }
    }

    pub(crate) fn score(&mut self, root: &Root, stop: Stop) -> Result<i32, Cancelled> {
        if root.moves_left == 0 {
            return Ok(score::at_the_end(root.board));
        }
        match self.books.score(root.board) {
            Some(score) => Ok(score.into()),
            None => self.solver(root.board).score(root, stop),
        }
    }

    /// The first of `moves` that keeps the score, or none if calling the tie does.
    pub(crate) fn first_best(
        &mut self,
        root: &Root,
        moves: &[Move],
        stop: Stop,
    ) -> Result<Option<Move>, Cancelled> {
        let board = root.board;
        if let Some(best) = self.books.best_moves(board) {
            return Ok(moves.iter().copied().find(|it| best >> it.column().index() & 1 == 1));
        }
        let score = self.score(root, stop)?;
        if score == 0 && board.is_full() {
            return Ok(None);
        }
        for &chosen in moves {
            let Ok(next) = board.play(chosen) else { continue };
            let keeps_score = if next.is_over() || self.books.score(next).is_some() {
                score::of_move(board, self.score(&next.into(), stop)?) == score
            } else {
                self.solver(board).keeps(root, chosen, score, stop)?
            };
            if keeps_score {
                return Ok(Some(chosen));
            }
        }
        Ok(None)
    }

    /// The first of `moves` whose score is nearest to a draw.
    pub(crate) fn first_even(
        &mut self,
        board: Board,
        moves: &[Move],
        stop: Stop,
    ) -> Result<Option<Move>, Cancelled> {
        let mut best = (i32::MAX, None);
        for &chosen in moves {
            let Ok(next) = board.play(chosen) else { continue };
            let lead = self.score(&next.into(), stop)?.abs();
            if lead < best.0 {
                best = (lead, Some(chosen));
            }
            if lead == 0 {
                break;
            }
        }
        Ok(best.1)
    }

    fn solver(&mut self, board: Board) -> &mut dyn Exact {
        let (kind, bytes) = ((board.size(), board.pop_out()), self.table_bytes);
        // The old table goes first, so that the new one can take its memory.
        self.solver.take_if(|(other, _)| *other != kind);
        &mut *self.solver.get_or_insert_with(|| (kind, solver_for(board, bytes))).1
    }
}

fn solver_for(board: Board, bytes: usize) -> Box<dyn Exact> {
    type Narrow = Fitted<u64>;
    match (board.pop_out(), Narrow::holds(board.size())) {
        (false, _) if board.size() == Size::CLASSIC => {
            Box::new(solver::Solver::<_, 7>::new(Classic, bytes))
        }
        (false, true) => Box::new(solver::Solver::<_, 7>::new(Narrow::of(board), bytes)),
        (false, false) => Box::new(solver::Solver::<_, 9>::new(Wide::of(board), bytes)),
        (true, true) => Box::new(pop_out::Solver::new(Narrow::of(board), bytes)),
        (true, false) => Box::new(pop_out::Solver::new(Wide::of(board), bytes)),
    }
}
