//! Finds out whether a Kaggle agent can begin from an opening, which on Kaggle it never has to.

use connect4_protocol::{Game, Seat};
use fastrand::Rng;
use serde::Serialize;

use super::openings::Openings;
use super::terms::Terms;
use crate::engines::{Allowance, Answer, Cause, Engine, Failure, Spec};

/// How many games it begins in each seat, and how many moves of each are played at least.
const GAMES: u64 = 2;
const FEWEST_MOVES: usize = 8;
const OPENINGS_TRIED: usize = 6;

/// Why an agent needs the empty board.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Need {
    Remembers,
    FailsEarly,
    FailsAtOpenings,
}

struct Trial {
    engine: Engine,
    allowance: Allowance,
    has_answered: bool,
}

/// Watches an agent play the turns that an opening would skip. The error is that of one which
/// gives no legal answer in either seat.
pub(crate) async fn examine(
    spec: &Spec,
    openings: &Openings,
    terms: &Terms,
) -> Result<Option<Need>, Failure> {
    let longest = openings.games().map(|game| game.ply()).max().unwrap_or(0);
    if spec.submission().is_none() || (longest == 0 && !openings.mislead()) {
        return Ok(None);
    }
    let engine = Engine::new(spec, terms.timing).watched();
    let allowance = Allowance::of(terms.timing.move_time);
    let mut trial = Trial { engine, allowance, has_answered: false };
    let empty_board = Game::new(terms.rules());
    for seed in 0..GAMES {
        let mut failure = None;
        for seat in Seat::BOTH {
            failure = trial
                .play(empty_board, seat, longest.max(FEWEST_MOVES), seed)
                .await
                .err()
                .or(failure);
            if trial.engine.remembers() {
                return Ok(Some(Need::Remembers));
            }
            if let Some(failure) = failure.take_if(|it| it.cause == Cause::MachineFault) {
                return Err(failure);
            }
        }
        if let Some(failure) = failure {
            return if trial.has_answered { Ok(Some(Need::FailsEarly)) } else { Err(failure) };
        }
    }
    for (opening, seat) in openings.games().take(OPENINGS_TRIED).zip(Seat::BOTH.iter().cycle()) {
        if trial.play(opening, *seat, opening.ply() + 2, 0).await.is_err() {
            return Ok(Some(Need::FailsAtOpenings));
        }
    }
    Ok(None)
}

impl Trial {
    /// Plays against random drops until the game has `length` moves.
    async fn play(
        &mut self,
        mut game: Game,
        seat: Seat,
        length: usize,
        seed: u64,
    ) -> Result<(), Failure> {
        let mut rng = Rng::with_seed(seed);
        self.engine.begin_game();
        while game.ply() < length && !game.is_over() && !self.engine.remembers() {
            let drops = Vec::from_iter(game.board().legal_moves().filter(|it| !it.is_pop()));
            let chosen = if game.board().turn() == seat {
                let answer = self.engine.choose(game, self.allowance, seed).await?;
                self.has_answered = true;
                drops.into_iter().find(|&it| answer == Answer::Play(it))
            } else {
                rng.choice(drops)
            };
            if chosen.is_none_or(|chosen| game.play(chosen).is_err()) {
                break;
            }
        }
        Ok(())
    }
}

impl Need {
    /// The rest of a sentence that begins with the agent.
    pub(crate) fn explain(self, is_misled: bool) -> String {
        let why = match self {
            Self::Remembers => "keeps notes from one turn to the next",
            Self::FailsEarly => "fails in the first moves, which an opening would skip",
            Self::FailsAtOpenings => "fails when it is started from an opening",
        };
        match is_misled {
            true => format!(
                "{why}, and Kaggle has neither openings nor pops. So these games say nothing of its strength there."
            ),
            false => format!("{why}, so its games begin on the empty board, as on Kaggle."),
        }
    }
}
