use connect4_protocol::{Board, Column};
use fastrand::Rng;

use crate::book::Books;
use crate::level::{self, beginner, lookahead};
use crate::position::Position;
use crate::solver::{Cancelled, Solver};
use crate::{BadBook, Level};

/// From this many discs on, the hard level plays perfectly: solving takes it a millisecond or so.
const HARD_SOLVES_FROM: usize = 16;

/// Scores positions and chooses moves.
///
/// An engine remembers what it has proved, so keep one for a whole game or file. That memory, its
/// size and the books change how long an answer takes, never the answer.
pub struct Engine {
    solver: Solver,
    books: Books,
}

impl Engine {
    /// An engine with a table of `table_bytes` (16 MiB is plenty) and no books. Without books, a
    /// position of only a few discs can take a minute.
    pub fn new(table_bytes: usize) -> Self {
        Self { solver: Solver::new(table_bytes), books: Books::default() }
    }

    /// An engine with both books. They are unpacked when first needed, once for the whole process.
    pub fn with_books(table_bytes: usize) -> Self {
        Self { solver: Solver::new(table_bytes), books: Books::embedded() }
    }

    /// Adds a book, for a program that fetches [`SCORE_BOOK`](crate::SCORE_BOOK) or
    /// [`MOVE_BOOK`](crate::MOVE_BOOK) instead of embedding it.
    pub fn load_book(&mut self, bytes: &[u8]) -> Result<(), BadBook> {
        self.books.load(bytes)
    }

    /// Forgets what earlier searches have proved.
    pub fn clear(&mut self) {
        self.solver.clear();
    }

    /// The result of perfect play, for the side to move: 0 for a draw, else ±(22 − the discs that
    /// the winner has played at the end). A finished game has the score of its result.
    pub fn score(&mut self, board: Board) -> i8 {
        uncancelled(self.try_score(board, || false))
    }

    /// As [`score`](Self::score), but gives up once `stop` returns true. It is asked about once a
    /// millisecond.
    pub fn try_score(
        &mut self,
        board: Board,
        mut stop: impl FnMut() -> bool,
    ) -> Result<i8, Cancelled> {
        if board.winner().is_some() {
            return Ok(board.disc_count().div_ceil(2) as i8 - 22);
        }
        match self.books.score(board) {
            Some(score) => Ok(score),
            None => Ok(self.solver.search(&mut stop).score(&board.into())? as i8),
        }
    }

    /// The move that `level` plays, or `None` if the game is over. The same board, level and seed
    /// always give the same move; one seed serves for a whole game.
    pub fn choose(&mut self, board: Board, level: Level, seed: u64) -> Option<Column> {
        uncancelled(self.try_choose(board, level, seed, || false))
    }

    /// As [`choose`](Self::choose), but gives up once `stop` returns true.
    pub fn try_choose(
        &mut self,
        board: Board,
        level: Level,
        seed: u64,
        mut stop: impl FnMut() -> bool,
    ) -> Result<Option<Column>, Cancelled> {
        let position = Position::from(board);
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ position.key());
        let columns = level::shuffled_moves(board, &mut rng);
        Ok(match level {
            Level::Random => columns.first().copied(),
            Level::Easy => beginner::choose(&position, &columns, &mut rng),
            Level::Medium => lookahead::MEDIUM.choose(&position, &columns, &mut rng),
            Level::Hard if board.disc_count() < HARD_SOLVES_FROM => {
                lookahead::HARD.choose(&position, &columns, &mut rng)
            }
            Level::Hard | Level::Perfect => self.first_best(board, &columns, &mut stop)?,
        })
    }

    /// The first of `columns` that keeps the board's score.
    fn first_best(
        &mut self,
        board: Board,
        columns: &[Column],
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Column>, Cancelled> {
        if let Some(best) = self.books.best_moves(board) {
            return Ok(columns.iter().copied().find(|column| best >> column.index() & 1 == 1));
        }
        let score = self.try_score(board, &mut *stop)?;
        for &column in columns {
            let Ok(next) = board.play(column) else { continue };
            let keeps_score = if next.is_over() || self.books.score(next).is_some() {
                self.try_score(next, &mut *stop)? == -score
            } else {
                !self.solver.search(stop).reaches(&next.into(), 1 - i32::from(score))?
            };
            if keeps_score {
                return Ok(Some(column));
            }
        }
        Ok(None)
    }
}

fn uncancelled<T>(result: Result<T, Cancelled>) -> T {
    result.expect("only `stop` cancels a search")
}
