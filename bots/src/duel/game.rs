//! Plays one opening from both sides.

use connect4_protocol::{Game, Reason, Seat};
use serde::{Serialize, Serializer};

use super::Options;
use super::openings::{Fairness, Opening};
use super::review::{Findings, review};
use crate::engines::{Answer, Engine, Failure, Lapse, Solver, Spec};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    A,
    B,
}

/// A has seat 1 in the first game, and seat 2 in the second.
pub(super) type Pair = [Played; 2];

#[derive(Serialize)]
pub(super) struct Played {
    /// With the opening.
    #[serde(serialize_with = "as_moves")]
    pub(super) moves: Game,
    #[serde(serialize_with = "as_moves")]
    pub(super) opening: Game,
    a_seat: Seat,
    winner: Option<Seat>,
    /// Only in PopOut, where the moves do not show that a tie was called. A forfeit has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    /// What the side to move did instead of moving, which lost it the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) forfeit: Option<Failure>,
    #[serde(skip)]
    pub(super) fairness: Fairness,
    #[serde(skip)]
    pub(super) findings: Findings,
}

/// One copy of each engine, for one game at a time.
pub(super) struct Table<'a> {
    options: &'a Options,
    pub(super) engines: [Engine; 2],
    reviewer: Solver,
}

impl<'a> Table<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let engines = Side::BOTH.map(|side| Engine::new(side.spec(options), options.timing));
        Self { engines, reviewer: Solver::new(), options }
    }

    /// The error is that of an engine which cannot be run at all.
    pub(super) async fn play_pair(
        &mut self,
        index: usize,
        opening: Opening,
    ) -> Result<Pair, String> {
        // Both sides have one seed for both games, so a level scores exactly half against itself.
        let seed = fastrand::Rng::with_seed(self.options.seed).u64(..).wrapping_add(index as u64);
        let mut pair = [
            self.play(opening, Seat::One, seed).await?,
            self.play(opening, Seat::Two, seed).await?,
        ];
        for played in pair.iter_mut().take(self.options.review.saturating_sub(2 * index)) {
            let moves = (played.moves, opening.game.ply());
            let is_tie_called = played.reason == Some(Reason::Full);
            let search =
                self.reviewer.start(move |it, stop| review(it, moves, is_tie_called, stop));
            played.findings = search.await.map_err(|_| "the solver failed")?;
        }
        Ok(pair)
    }

    async fn play(&mut self, opening: Opening, a_seat: Seat, seed: u64) -> Result<Played, String> {
        let (Opening { game: opening, fairness }, rules) = (opening, self.options.rules());
        let (moves, (winner, reason, forfeit, findings)) = (opening, Default::default());
        let mut played =
            Played { moves, opening, a_seat, winner, reason, forfeit, fairness, findings };
        while !played.moves.is_over() && played.reason.is_none() && played.forfeit.is_none() {
            let mover = played.moves.board().turn();
            let (side, time) = (played.side_in(mover), self.options.timing.move_time);
            match self.engines[side as usize].choose(played.moves, time, seed).await {
                Ok(Answer::Play(chosen)) => {
                    played.moves.play(chosen).map_err(|error| error.to_string())?;
                    played.winner = played.moves.board().winner();
                    played.reason =
                        played.moves.ending().filter(|_| rules.pop_out()).map(Into::into);
                }
                Ok(Answer::Tie) => played.reason = Some(Reason::Full),
                Ok(Answer::Swap) => return Err("a match has no swap rule".into()),
                Err(failure) if failure.lapse == Lapse::Unrunnable => {
                    let name = side.spec(self.options).name_under(rules);
                    return Err(format!("{side:?} ({name}) {failure}"));
                }
                Err(failure) => {
                    (played.winner, played.forfeit) = (Some(mover.other()), Some(failure))
                }
            }
        }
        Ok(played)
    }
}

impl Played {
    pub(super) fn side_in(&self, seat: Seat) -> Side {
        if seat == self.a_seat { Side::A } else { Side::B }
    }

    /// A's result in half points: 0, 1 or 2.
    pub(super) fn half_points(&self) -> usize {
        self.winner.map_or(1, |winner| if winner == self.a_seat { 2 } else { 0 })
    }

    pub(super) fn forfeited_by(&self) -> Option<(Side, &Failure)> {
        Some((self.side_in(self.moves.board().turn()), self.forfeit.as_ref()?))
    }
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::A, Self::B];

    pub(super) fn spec(self, options: &Options) -> &Spec {
        [&options.a, &options.b][self as usize]
    }
}

/// The report has the rules once, and not with each game.
fn as_moves<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(game.as_str())
}
