//! What a search is asked about.

use connect4_protocol::{Board, Game};

/// A board, and as much of its past as bears on its future.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Root {
    pub(crate) board: Board,
    /// The other boards that have come up twice, so that reaching one is a tie. No more of the past
    /// matters, since the quickest way to a win never meets a board again.
    pub(crate) repeated: Vec<Board>,
    /// The game is a tie after this many more moves. It is 0 if the game is over.
    pub(crate) moves_left: i32,
}

impl From<Board> for Root {
    fn from(board: Board) -> Self {
        let moves_left = if board.is_over() { 0 } else { Game::LONGEST as i32 };
        Self { board, repeated: Vec::new(), moves_left }
    }
}

impl From<&Game> for Root {
    fn from(game: &Game) -> Self {
        let board = game.board();
        if !board.pop_out() {
            return board.into();
        }
        // Oldest first, so that the list stays the same until another board is repeated.
        let past: Vec<_> = game.earlier_boards().collect();
        let second_times = (0..past.len()).rev().filter(|&at| past[at + 1..].contains(&past[at]));
        let moves_left = if game.is_over() { 0 } else { (Game::LONGEST - game.ply()) as i32 };
        Self { board, repeated: second_times.map(|at| past[at]).collect(), moves_left }
    }
}
