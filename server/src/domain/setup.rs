//! What is stored beside a game's moves, since they alone do not give the game.

use connect4_protocol::{Game, Rules};
use serde::{Deserialize, Serialize};

/// Stored as it stands, so its order must not change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) rules: Rules,
    pub(crate) opening: u8,
    pub(crate) swapped: bool,
}

impl Setup {
    pub(crate) fn of(game: &Game) -> Self {
        Self { rules: game.rules(), opening: game.opening() as u8, swapped: game.is_swapped() }
    }

    /// An ordinary game's is stored as nothing.
    pub(crate) fn unless_ordinary(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }

    pub(crate) fn replay(self, moves: &str) -> Option<Game> {
        Game::parse(self.rules, moves).ok()?.begun_with(self.opening, self.swapped).ok()
    }
}
