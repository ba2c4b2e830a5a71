//! What the numbers mean that the engine answers with.

use connect4_protocol::{Board, Game};

/// The score of a PopOut game that is won. Each move that the winner still needs takes one off.
pub(crate) const POP_OUT_WON: i32 = Game::LONGEST as i32 / 2 + 1;

/// What is known of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assessment {
    /// Its [score](crate::Engine::score).
    Exact(i16),
    /// A guess from -100 to 100. Either end means a forced win whose length is not proved yet.
    Estimate(i16),
}

/// How many moves of their own the winner still needs, if `score` is that of `board` and no draw.
pub fn moves_to_win(board: Board, score: i16) -> Option<u16> {
    let moves = won(board, score > 0) - i32::from(score).abs();
    u16::try_from(moves).ok().filter(|_| score != 0)
}

/// The score of a game that has ended on this board.
pub(crate) fn at_the_end(board: Board) -> i32 {
    match board.winner() {
        None => 0,
        Some(winner) if winner == board.turn() => won(board, true),
        Some(_) => -won(board, false),
    }
}

/// The score of a move on `board`, from the score of the position that it leads to.
pub(crate) fn of_move(board: Board, next: i32) -> i32 {
    -next - i32::from(board.pop_out() && next < 0)
}

/// What a win that needs no more moves would score, for the side to move or for the other.
fn won(board: Board, by_mover: bool) -> i32 {
    let free = (board.size().cells() - board.disc_count()) as i32;
    if board.pop_out() { POP_OUT_WON } else { (free + i32::from(by_mover)) / 2 + 1 }
}
