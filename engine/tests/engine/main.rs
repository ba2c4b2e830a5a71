//! The engine through its public interface.

mod boards;
mod books;
mod levels;
mod openings;
mod pop_out;
mod puzzles;
mod solver;
mod variants;

use std::collections::HashMap;

use connect4_protocol::{Board, Game, Rules, Size};
use fastrand::Rng;

const TABLE_BYTES: usize = 4 << 20;

fn board(moves: &str) -> Board {
    moves.parse::<Game>().expect("a legal game").board()
}

/// From a name such as `9x7` or `7x6 PopOut`.
fn rules(name: &str) -> Rules {
    Rules::on(name[..3].parse().expect("a size"), name.ends_with("PopOut"))
}

fn game(name: &str, moves: &str) -> Game {
    Game::parse(rules(name), moves).expect("a legal game")
}

fn sizes() -> impl Iterator<Item = Size> {
    (4..=9).flat_map(|columns| (4..=9).filter_map(move |rows| Size::new(columns, rows).ok()))
}

/// A `stop` that allows so much work, on any machine.
fn after(mut polls: u32) -> impl FnMut() -> bool {
    move || {
        polls = polls.saturating_sub(1);
        polls == 0
    }
}

/// The definition of a score without PopOut, with no pruning, on the rules alone.
fn minimax(board: Board, seen: &mut HashMap<Board, i16>) -> i16 {
    if board.winner().is_some() {
        return -(((board.size().cells() + 1 - (board.disc_count() - 1)) / 2) as i16);
    }
    if let Some(&score) = seen.get(&board) {
        return score;
    }
    let score = children(board).map(|child| -minimax(child, seen)).max().unwrap_or(0);
    seen.insert(board, score);
    score
}

fn children(board: Board) -> impl Iterator<Item = Board> {
    board.legal_moves().filter_map(move |column| board.play(column).ok())
}

fn can_win_now(board: Board) -> bool {
    children(board).any(|child| child.winner().is_some())
}

fn quiet_position(ply: usize, rng: &mut Rng) -> Board {
    quiet_position_under(Rules::default(), ply, rng)
}

/// A random position of `ply` discs, from a game in which nobody ever had a win on the next move.
fn quiet_position_under(rules: Rules, ply: usize, rng: &mut Rng) -> Board {
    let mut boards = vec![Board::new(rules)];
    while boards.len() <= ply {
        let last = boards[boards.len() - 1];
        let quiet: Vec<_> = children(last).filter(|&child| !can_win_now(child)).collect();
        match rng.choice(quiet) {
            Some(next) => boards.push(next),
            // A large board would hardly ever fill up if each dead end meant a fresh start.
            None => boards.truncate(boards.len().saturating_sub(rng.usize(1..30)).max(1)),
        }
    }
    boards[ply]
}
