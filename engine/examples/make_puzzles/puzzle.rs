//! What makes a position a puzzle, and how its difficulty is computed.
//! See `docs/internals/engine.md`.

use std::fmt;
use std::ops::RangeInclusive;

use connect4_engine::{Engine, moves_to_win};
use connect4_protocol::{Board, Game, Seat};

/// Small, since it is emptied for each position.
pub(crate) const TABLE_BYTES: usize = 1 << 18;
/// In the winner's moves, with the one that makes four.
const LENGTHS: RangeInclusive<u16> = 2..=12;
const MOST_WINNING_MOVES: usize = 2;
/// For each move that wins, at least so many look safe and do not.
const TRAPS_PER_WIN: usize = 2;
/// The points at which each difficulty above the first begins.
const STEPS: [usize; 9] = [15, 24, 32, 40, 48, 57, 67, 78, 90];

/// A position whose side to move can force a win. It is written as a line of the collection.
pub(crate) struct Puzzle {
    pub(crate) game: Game,
    pub(crate) wins_in: u16,
    pub(crate) difficulty: usize,
}

/// The moves that do not let the opponent make four at once.
struct Choices {
    /// The position after each that keeps a forced win, the quickest first.
    winning: Vec<Board>,
    traps: usize,
}

impl Puzzle {
    /// `None` if the position is no puzzle, or if `stop` ends its proof.
    pub(crate) fn prove(
        engine: &mut Engine,
        game: Game,
        mut stop: impl FnMut() -> bool,
    ) -> Option<Self> {
        let mut board = game.board();
        // This spares most positions their search.
        if safe_moves(board).count() <= TRAPS_PER_WIN {
            return None;
        }
        engine.clear();
        let mut score = |board| engine.try_score(board, &mut stop).ok();
        let value = score(board).filter(|&value| value > 0)?;
        let wins_in = moves_to_win(board, value).filter(|length| LENGTHS.contains(length))?;
        let mut points = 0;
        for made in 1..wins_in {
            let Choices { winning, traps } = choices(board, &mut score)?;
            let wins = winning.len();
            if made == 1 && (wins > MOST_WINNING_MOVES || traps < TRAPS_PER_WIN * wins) {
                return None;
            }
            let after = *winning.first()?;
            // A move that leaves the opponent a choice is harder to see than one that forces a block.
            let weight = if safe_moves(after).count() > 1 { 2 } else { 1 };
            points += 3 + weight * (10 * traps / (wins + traps));
            let replies = next_boards(after).map(|reply| Some((score(reply)?, reply)));
            board = replies.collect::<Option<Vec<_>>>()?.into_iter().min_by_key(|it| it.0)?.1;
        }
        let difficulty = 1 + STEPS.iter().filter(|&&step| points >= step).count();
        Some(Self { game, wins_in, difficulty })
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.game.as_str(), self.wins_in, self.difficulty)
    }
}

/// The same for a position and its mirror image, whichever moves led there.
pub(crate) fn identity(board: Board) -> [u128; 2] {
    let mirror = |discs: u128| (0..7).map(|at| (discs >> (7 * at) & 0x7f) << (42 - 7 * at)).sum();
    let discs = Seat::BOTH.map(|seat| board.discs(seat));
    discs.min(discs.map(mirror))
}

pub(crate) fn can_make_four(board: Board) -> bool {
    next_boards(board).any(|next| next.winner().is_some())
}

fn choices(board: Board, score: &mut impl FnMut(Board) -> Option<i16>) -> Option<Choices> {
    let scored = safe_moves(board).map(|next| Some((score(next)?, next)));
    let mut scored = scored.collect::<Option<Vec<_>>>()?;
    scored.sort_by_key(|it| it.0);
    let winning: Vec<_> = scored.iter().filter(|it| it.0 < 0).map(|it| it.1).collect();
    Some(Choices { traps: scored.len() - winning.len(), winning })
}

fn safe_moves(board: Board) -> impl Iterator<Item = Board> {
    next_boards(board).filter(|&next| !can_make_four(next))
}

fn next_boards(board: Board) -> impl Iterator<Item = Board> {
    board.legal_moves().filter_map(move |chosen| board.play(chosen).ok())
}
