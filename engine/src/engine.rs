use connect4_protocol::{Board, Game, Move, Rules, Start};

use crate::book::{BadBook, Books};
use crate::exact::{Cancelled, Stop};
use crate::level::{self, Level, beginner, lookahead};
use crate::oracle::Oracle;
use crate::root::Root;
use crate::score::Assessment;
use crate::timed::{Aim, Timed};

/// How long a timed level thinks when nobody stops it, in calls of `stop`: about half a second.
const DEFAULT_POLLS: u32 = 500;

/// Scores positions and chooses moves, under any rules.
///
/// An engine remembers what it has proved on the board that it last saw, so keep one for a whole
/// game or file. That memory, its size and the books change how long an exact answer takes, never
/// the answer.
pub struct Engine {
    oracle: Oracle,
    timed: Option<Timed>,
    table_bytes: usize,
}

impl Engine {
    /// An engine with a table of `table_bytes` (16 MiB is plenty) and no books. Without books, a
    /// position of only a few discs can take a minute. A timed search takes half as much memory
    /// again, and proving a draw in PopOut up to twice as much again.
    pub fn new(table_bytes: usize) -> Self {
        Self { oracle: Oracle::new(Books::default(), table_bytes), timed: None, table_bytes }
    }

    /// An engine with both books. They are unpacked when first needed, once for the whole process.
    pub fn with_books(table_bytes: usize) -> Self {
        Self { oracle: Oracle::new(Books::embedded(), table_bytes), timed: None, table_bytes }
    }

    /// Adds a book, for a program that fetches [`SCORE_BOOK`](crate::SCORE_BOOK) or
    /// [`MOVE_BOOK`](crate::MOVE_BOOK) instead of embedding it.
    pub fn load_book(&mut self, bytes: &[u8]) -> Result<(), BadBook> {
        self.oracle.books.load(bytes)
    }

    /// Forgets what earlier searches have found.
    pub fn clear(&mut self) {
        self.oracle.clear();
        self.timed = None;
    }

    /// The result of perfect play, for the side to move: 0 for a draw, positive for a win and
    /// negative for a loss. A finished game has the score of its result.
    ///
    /// A win scores (cells + 1 − the discs before the winning move) / 2. In PopOut it scores 201 −
    /// the winner's moves from here on. [`moves_to_win`](crate::moves_to_win) reads either.
    pub fn score(&mut self, board: Board) -> i16 {
        uncancelled(self.try_score(board, || false))
    }

    /// As [`score`](Self::score), but gives up once `stop` returns true. It is asked about once a
    /// millisecond.
    pub fn try_score(
        &mut self,
        board: Board,
        mut stop: impl FnMut() -> bool,
    ) -> Result<i16, Cancelled> {
        Ok(self.oracle.score(&board.into(), &mut stop)? as i16)
    }

    /// As [`try_score`](Self::try_score), but heeds a PopOut game's repetitions and its length.
    pub fn try_score_game(
        &mut self,
        game: &Game,
        mut stop: impl FnMut() -> bool,
    ) -> Result<i16, Cancelled> {
        Ok(self.oracle.score(&game.into(), &mut stop)? as i16)
    }

    /// The score if it is proved before `stop` returns true, and else an estimate. Asking again
    /// about the same game goes on from there.
    pub fn assess(&mut self, game: &Game, mut stop: impl FnMut() -> bool) -> Assessment {
        self.assess_root(&game.into(), &mut stop)
    }

    /// The move that `level` plays. `None` if the game is over, or if the level calls the tie that
    /// a full PopOut board offers.
    ///
    /// The same board, level and seed always give the same move, and one seed serves for a whole
    /// game. Only a [timed](Level::is_timed) level is different: it thinks for about half a second,
    /// and profits from what the engine remembers.
    pub fn choose(&mut self, board: Board, level: Level, seed: u64) -> Option<Move> {
        let (is_timed, mut polls) = (level.is_timed(rules_of(board)), 0);
        let mut stop = || {
            polls += u32::from(is_timed);
            polls >= DEFAULT_POLLS
        };
        uncancelled(self.choose_at(&board.into(), Aim::Best, level, seed, &mut stop))
    }

    /// As [`choose`](Self::choose), but gives up once `stop` returns true. A timed level thinks
    /// until then, unless it solves the position, and gives its best move instead of giving up.
    /// Asking again about the same game goes on from there.
    ///
    /// Under the swap rule, `medium` and the levels above it open with a disc that is near even.
    pub fn try_choose(
        &mut self,
        game: &Game,
        level: Level,
        seed: u64,
        mut stop: impl FnMut() -> bool,
    ) -> Result<Option<Move>, Cancelled> {
        let may_be_swapped = game.rules().start() == Start::Swap && game.ply() == 0;
        let aim = if may_be_swapped { Aim::Even } else { Aim::Best };
        self.choose_at(&game.into(), aim, level, seed, &mut stop)
    }

    /// Whether `level` changes seats instead of moving. It is false if the game does not allow that.
    /// The top level decides by its [assessment](Self::assess).
    pub fn wants_swap(
        &mut self,
        game: &Game,
        level: Level,
        seed: u64,
        mut stop: impl FnMut() -> bool,
    ) -> bool {
        let board = game.board();
        game.can_swap()
            && match level {
                Level::Random => level::dice(board, seed).bool(),
                Level::Easy => beginner::wants_swap(board),
                Level::Medium => lookahead::MEDIUM.outlook(board) < 0,
                Level::Hard if !hard_solves(board) => lookahead::HARD.outlook(board) < 0,
                Level::Hard => self.score(board) < 0,
                Level::Perfect => matches!(
                    self.assess_root(&game.into(), &mut stop),
                    Assessment::Exact(..0) | Assessment::Estimate(..0)
                ),
            }
    }

    fn assess_root(&mut self, root: &Root, stop: Stop) -> Assessment {
        let moves: Vec<_> = root.board.legal_moves().collect();
        match self.think(root, Aim::Best, &moves, stop, |oracle, _, stop| oracle.score(root, stop))
        {
            Ok(score) => Assessment::Exact(score as i16),
            Err(timed) => Assessment::Estimate(timed.estimate()),
        }
    }

    fn choose_at(
        &mut self,
        root: &Root,
        aim: Aim,
        level: Level,
        seed: u64,
        stop: Stop,
    ) -> Result<Option<Move>, Cancelled> {
        if root.moves_left == 0 {
            return Ok(None);
        }
        let board = root.board;
        let rng = &mut level::dice(board, seed);
        let moves = &level::shuffled_moves(board, rng);
        let mut look = |ahead: lookahead::Lookahead| match aim {
            Aim::Best => ahead.choose(root, moves, rng),
            Aim::Even => ahead.choose_even(board, moves, rng),
        };
        let solve = |oracle: &mut Oracle, moves: &[Move], stop: Stop| match aim {
            Aim::Best => oracle.first_best(root, moves, stop),
            Aim::Even => oracle.first_even(board, moves, stop),
        };
        Ok(match level {
            Level::Random => moves.first().copied(),
            Level::Easy => beginner::choose(board, moves, rng),
            Level::Medium => look(lookahead::MEDIUM),
            Level::Hard if !hard_solves(board) => look(lookahead::HARD),
            _ if !level.is_timed(rules_of(board)) => solve(&mut self.oracle, moves, stop)?,
            _ => only_move(root, moves).or_else(|| {
                self.think(root, aim, moves, stop, solve).unwrap_or_else(Timed::choice)
            }),
        })
    }

    /// Lets `solve` and the timed search take turns. If `stop` comes before the exact answer, the
    /// timed search has the best that there is.
    fn think<T>(
        &mut self,
        root: &Root,
        aim: Aim,
        moves: &[Move],
        stop: Stop,
        solve: impl Fn(&mut Oracle, &[Move], Stop) -> Result<T, Cancelled>,
    ) -> Result<T, &Timed> {
        let is_solvable = !Level::Perfect.is_timed(rules_of(root.board));
        let memory_bytes = if is_solvable { 0 } else { self.table_bytes / 2 };
        self.timed.take_if(|timed| !timed.suits(root));
        let timed = self.timed.get_or_insert_with(|| Timed::new(root, memory_bytes));
        timed.turn_to(root, aim, moves);
        loop {
            let share = if is_solvable { u64::MAX } else { timed.solver_share() };
            let mut is_stopped = false;
            if timed.solver_polls < share {
                let solved = solve(&mut self.oracle, &timed.moves(), &mut || {
                    is_stopped = stop();
                    timed.solver_polls += 1;
                    is_stopped || timed.solver_polls >= share
                });
                if let Ok(answer) = solved {
                    return Ok(answer);
                }
            }
            if is_stopped || timed.deepen(stop).is_err() {
                timed.glance();
                return Err(timed);
            }
        }
    }
}

fn rules_of(board: Board) -> Rules {
    Rules::on(board.size(), board.pop_out())
}

/// Whether so little is left that solving takes milliseconds. More columns make more of each cell.
fn hard_solves(board: Board) -> bool {
    let most_free = if board.size().columns() <= 7 { 26 } else { 22 };
    !board.pop_out() && board.size().cells() - board.disc_count() <= most_free
}

/// The one move that does not lose at once, which needs no thought.
fn only_move(root: &Root, moves: &[Move]) -> Option<Move> {
    let mover = root.board.turn();
    let is_lost = |board: Board| board.winner() == Some(mover.other());
    let loses = |next: Board| {
        is_lost(next) || next.legal_moves().any(|reply| next.play(reply).is_ok_and(is_lost))
    };
    let mut safe = moves.iter().filter(|&&chosen| !root.board.play(chosen).is_ok_and(loses));
    let has_no_tie = root.repeated.is_empty() && !root.board.is_full();
    safe.next().copied().filter(|_| has_no_tie && safe.next().is_none())
}

fn uncancelled<T>(result: Result<T, Cancelled>) -> T {
    result.expect("only `stop` cancels a search")
}
