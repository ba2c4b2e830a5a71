//! The rules, for pages that have no server to judge their game. A game is its board and its moves.

use connect4_protocol::{Cell, Ending, Game, ParseGameError, Rules, Size, Start};
use wasm_bindgen::prelude::wasm_bindgen;

/// Why this is not a legal game, or nothing if it is one.
#[wasm_bindgen]
pub fn problem(columns: u8, rows: u8, pop_out: bool, moves: &str) -> Option<String> {
    game(columns, rows, pop_out, moves).err()
}

/// Empty unless this is a legal game that has ended. Then first comes how: 1 or 2 for the seat with
/// four in a row, 3 for a full board, 4 for repetition and 5 for length. The column and row of each
/// winning cell follow.
#[wasm_bindgen]
pub fn ending(columns: u8, rows: u8, pop_out: bool, moves: &str) -> Vec<u8> {
    let Ok(game) = game(columns, rows, pop_out, moves) else { return Vec::new() };
    let how = game.ending().map(|ending| match ending {
        Ending::Four(seat) => seat.into(),
        Ending::Full => 3,
        Ending::Repetition => 4,
        Ending::Length => 5,
    });
    let mut ending = Vec::from_iter(how);
    for Cell(column, row) in game.board().winning_cells() {
        ending.extend([column, row]);
    }
    ending
}

/// The moves of the balanced opening that any `number` picks.
#[wasm_bindgen]
pub fn opening(number: u32) -> String {
    let rules = Rules::new(Size::CLASSIC, false, Start::Balanced).unwrap_or_default();
    Game::begin(rules, number.into()).as_str().into()
}

fn game(columns: u8, rows: u8, pop_out: bool, moves: &str) -> Result<Game, String> {
    let size = Size::new(columns.into(), rows.into()).map_err(|_| "there is no such board")?;
    // The error's own words escape a character, and the tables for that would add a fifth to the module.
    Game::parse(Rules::on(size, pop_out), moves).map_err(|error| match error {
        ParseGameError::NotAColumn { number, found, columns } => {
            format!("move {number} is '{found}', not a column from 1 to {columns}")
        }
        ParseGameError::Illegal { number, reason } => format!("move {number} is illegal: {reason}"),
        ParseGameError::Start => "the start does not fit the rules".into(),
    })
}
