//! Where the games of a match begin.

use connect4_bots_common::scripts::{self, Notation};
use connect4_protocol::{Game, Rules};

use super::drawn::{self, Fairness};
use super::terms::{Beginning, Terms};
use crate::engines::Solver;

#[derive(Clone, Copy)]
pub(crate) struct Opening {
    pub(crate) game: Game,
    /// Known only of those that the tool has chosen.
    pub(crate) fairness: Option<Fairness>,
}

pub(crate) struct Openings {
    /// Never empty.
    list: Vec<Opening>,
    empty_board: Opening,
    /// Whether `--openings` has named them. Otherwise they give way to an agent that needs it.
    are_asked_for: bool,
}

impl Openings {
    pub(crate) async fn choose(terms: &Terms, pairs: usize) -> Result<Self, String> {
        let (rules, seed) = (terms.rules(), terms.seed);
        let given = |game| Opening { game, fairness: None };
        let empty_board = given(Game::new(rules));
        let list = match &terms.openings {
            None | Some(Beginning::Drawn) => draw(rules, pairs, seed).await?,
            Some(Beginning::Empty) => vec![empty_board],
            Some(Beginning::File(path)) => {
                let notation = Notation { numbering: terms.numbering, rules };
                let games = scripts::read_openings(path, notation);
                let games = games.map_err(|cause| format!("--openings {cause}"))?;
                games.into_iter().take(pairs).map(given).collect()
            }
        };
        Ok(Self { list, empty_board, are_asked_for: terms.openings.is_some() })
    }

    /// That of a match's pair of games. Too short a list is gone through again.
    pub(crate) fn of_pair(&self, index: usize, needs_empty_board: bool) -> Opening {
        match needs_empty_board && !self.are_asked_for {
            true => self.empty_board,
            false => self.list[index % self.list.len()],
        }
    }

    pub(super) fn games(&self) -> impl Iterator<Item = Game> {
        self.list.iter().map(|opening| opening.game)
    }

    /// Whether even an agent that needs the empty board is shown what Kaggle never shows.
    pub(crate) fn mislead(&self) -> bool {
        self.empty_board.game.rules().pop_out()
            || (self.are_asked_for && self.games().any(|game| game.ply() > 0))
    }
}

async fn draw(rules: Rules, pairs: usize, seed: u64) -> Result<Vec<Opening>, String> {
    let search = Solver::new().start(move |it, stop| drawn::choose(it, rules, (pairs, seed), stop));
    let chosen = search.await.map_err(|_| "the solver failed")??;
    Ok(chosen.iter().map(|it| Opening { game: it.game, fairness: Some(it.fairness) }).collect())
}
