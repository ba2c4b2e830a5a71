//! The solver, for the pages' worker. Positions are move strings.
//!
//! A worker hears no message while it computes, so each call does a limited amount of `work`, in
//! units of about a millisecond, and answers nothing if that was too little. The next call resumes.

use connect4_protocol::Game;
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

const TABLE_BYTES: usize = 16 << 20;

/// A solver that starts with no books.
#[wasm_bindgen]
pub struct Engine(connect4_engine::Engine);

#[wasm_bindgen]
impl Engine {
    /// Allocates the table.
    pub fn create() -> Self {
        Self(connect4_engine::Engine::new(TABLE_BYTES))
    }

    /// Adds either opening book.
    #[wasm_bindgen(js_name = loadBook)]
    pub fn load_book(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.0.load_book(bytes)?)
    }

    /// The exact score for the side to move.
    pub fn score(&mut self, moves: &str, work: u32) -> Result<Option<i8>, JsError> {
        Ok(self.0.try_score(moves.parse::<Game>()?.board(), stop_after(work)).ok())
    }

    /// The column that `level` plays.
    pub fn choose(
        &mut self,
        moves: &str,
        level: &str,
        seed: u32,
        work: u32,
    ) -> Result<Option<u8>, JsError> {
        let board = moves.parse::<Game>()?.board();
        match self.0.try_choose(board, level.parse()?, seed.into(), stop_after(work)) {
            Ok(Some(column)) => Ok(Some(column.number())),
            Ok(None) => Err(JsError::new("the game is already over")),
            Err(connect4_engine::Cancelled) => Ok(None),
        }
    }
}

fn stop_after(work: u32) -> impl FnMut() -> bool {
    let mut done = 0;
    move || {
        done += 1;
        done >= work
    }
}
