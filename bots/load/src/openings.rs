//! The openings of a room with a balanced start. The server chooses them, so the first socket that
//! sees one notes it, and every state of that game and the next is held to it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use connect4_protocol::{Game, Rules, State};
use parking_lot::Mutex;

const DISCS: RangeInclusive<usize> = 4..=8;

/// The moves of one opening for every two games. Its clones share them.
#[derive(Clone, Default)]
pub(crate) struct Openings(Arc<Mutex<Vec<Box<str>>>>);

impl Openings {
    /// Notes the opening of a game in play, if that is the next one.
    pub(crate) fn learn(&self, state: &State) -> Result<(), String> {
        let (mut known, discs) = (self.0.lock(), state.moves.opening());
        if index(state.game) != known.len() {
            return Ok(());
        }
        if !DISCS.contains(&discs) {
            return Err(format!("has `opening` {discs}, not {} to {}", DISCS.start(), DISCS.end()));
        }
        let moves = &state.moves.as_str()[..discs];
        if known.last().is_some_and(|last| **last == *moves) {
            return Err(format!("has the opening \"{moves}\" for a third game"));
        }
        known.push(moves.into());
        Ok(())
    }

    /// Game `number` as it begins, once a socket has seen that.
    pub(crate) fn of(&self, number: u32, rules: Rules) -> Option<Game> {
        let game = Game::parse(rules, self.0.lock().get(index(number))?).ok()?;
        game.begun_with(game.ply() as u8, false).ok()
    }
}

fn index(number: u32) -> usize {
    number.saturating_sub(1) as usize / 2
}
