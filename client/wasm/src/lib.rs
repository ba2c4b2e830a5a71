//! The rules, for pages that have no server to judge their game. Positions are move strings.

use connect4_protocol::{Board, Cell, Game};
use wasm_bindgen::prelude::wasm_bindgen;

/// Why `moves` is not a legal game, or nothing if it is one.
#[wasm_bindgen]
pub fn problem(moves: &str) -> Option<String> {
    moves.parse::<Game>().err().map(|error| error.to_string())
}

/// Whether `moves` is a legal game that has ended.
#[wasm_bindgen(js_name = isOver)]
pub fn is_over(moves: &str) -> bool {
    board(moves).is_some_and(Board::is_over)
}

/// The seat that has four in a row.
#[wasm_bindgen]
pub fn winner(moves: &str) -> Option<u8> {
    board(moves)?.winner().map(u8::from)
}

/// The cells of the winning lines, flattened: column, row, column, row and so on.
#[wasm_bindgen(js_name = winningCells)]
pub fn winning_cells(moves: &str) -> Vec<u8> {
    let cells = board(moves).map(Board::winning_cells).unwrap_or_default();
    cells.into_iter().flat_map(|Cell(column, row)| [column, row]).collect()
}

fn board(moves: &str) -> Option<Board> {
    moves.parse::<Game>().ok().map(|game| game.board())
}
