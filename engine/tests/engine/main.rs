//! The engine through its public interface.

mod books;
mod levels;
mod solver;

use connect4_protocol::{Board, Game};
use fastrand::Rng;

const TABLE_BYTES: usize = 4 << 20;

fn board(moves: &str) -> Board {
    moves.parse::<Game>().expect("a legal game").board()
}

fn children(board: Board) -> impl Iterator<Item = Board> {
    board.legal_moves().filter_map(move |column| board.play(column).ok())
}

fn can_win_now(board: Board) -> bool {
    children(board).any(|child| child.winner().is_some())
}

/// A random position of `ply` discs, from a game in which nobody ever had a win on the next move.
fn quiet_position(ply: usize, rng: &mut Rng) -> Board {
    let mut board = Board::default();
    while board.disc_count() < ply {
        let quiet: Vec<_> = children(board).filter(|&child| !can_win_now(child)).collect();
        board = rng.choice(quiet).unwrap_or_default();
    }
    board
}
