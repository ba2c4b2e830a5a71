//! Solves empty boards, with no book.

use std::time::Instant;

use connect4_engine::{Engine, moves_to_win};
use connect4_protocol::{Board, Rules, Size};

/// Prints who wins, and how long it took to prove.
pub(crate) fn solve(size: Size, pop_out: bool, table_bytes: usize) {
    let rules = Rules::on(size, pop_out);
    let (board, start) = (Board::new(rules), Instant::now());
    let score = Engine::new(table_bytes).score(board);
    let result = match moves_to_win(board, score) {
        None => "a draw".into(),
        Some(moves) if score > 0 => format!("the first player wins on move {}", 2 * moves - 1),
        Some(moves) => format!("the second player wins on move {}", 2 * moves),
    };
    println!("{rules}: {result}, {:.2?}", start.elapsed());
}
