//! One game between two engines.

use connect4_protocol::{Game, Reason, Seat};
use serde::{Serialize, Serializer};

use super::terms::Terms;
use crate::engines::{Allowance, Answer, Engine, Failure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    A,
    B,
}

#[derive(Serialize)]
pub(crate) struct Played {
    /// With the opening.
    #[serde(serialize_with = "as_moves")]
    pub(crate) moves: Game,
    #[serde(serialize_with = "as_moves")]
    pub(crate) opening: Game,
    pub(crate) a_seat: Seat,
    pub(crate) winner: Option<Seat>,
    /// Only in PopOut, where the moves do not show that a tie was called. A forfeit has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<Reason>,
    /// What the side to move did instead of moving, which lost it the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) forfeit: Option<Failure>,
}

/// Plays a match's game with this index. A has seat 1 in the first game of each pair.
pub(crate) async fn play(
    engines: &mut [Engine; 2],
    opening: Game,
    index: usize,
    terms: &Terms,
) -> Played {
    let (allowance, seed) = (Allowance::of(terms.timing.move_time), terms.seed_of_pair(index / 2));
    engines.iter_mut().for_each(Engine::begin_game);
    let (mut moves, a_seat) = (opening, Seat::BOTH[index % 2]);
    while !moves.is_over() {
        let engine = &mut engines[usize::from(moves.board().turn() != a_seat)];
        match engine.choose(moves, allowance, seed).await {
            Ok(Answer::Play(chosen)) if moves.play(chosen).is_ok() => {}
            // An engine's answers are legal, and there is no swap rule here, so this is a tie.
            Ok(_) => break,
            Err(failure) => return Played::new(opening, moves, a_seat, Some(failure)),
        }
    }
    Played::new(opening, moves, a_seat, None)
}

impl Played {
    /// A game that is neither over nor forfeited has been called a tie.
    pub(crate) fn new(opening: Game, moves: Game, a_seat: Seat, forfeit: Option<Failure>) -> Self {
        let (board, is_forfeit) = (moves.board(), forfeit.is_some());
        let winner = if is_forfeit { Some(board.turn().other()) } else { board.winner() };
        let reason = moves.ending().map_or(Reason::Full, Reason::from);
        let reason = (moves.rules().pop_out() && !is_forfeit).then_some(reason);
        Self { moves, opening, a_seat, winner, reason, forfeit }
    }

    pub(crate) fn side_in(&self, seat: Seat) -> Side {
        if seat == self.a_seat { Side::A } else { Side::B }
    }

    /// A's result in half points: 0, 1 or 2.
    pub(crate) fn half_points(&self) -> usize {
        self.winner.map_or(1, |winner| if winner == self.a_seat { 2 } else { 0 })
    }

    pub(crate) fn forfeited_by(&self) -> Option<(Side, &Failure)> {
        Some((self.side_in(self.moves.board().turn()), self.forfeit.as_ref()?))
    }

    pub(crate) fn has_move_by(&self, side: Side) -> bool {
        let mut plies = self.opening.ply()..self.moves.ply();
        plies.any(|ply| self.side_in(Seat::BOTH[ply % 2]) == side)
    }
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::A, Self::B];
}

/// A report has the rules once, and not with each game.
fn as_moves<S: Serializer>(game: &Game, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(game.as_str())
}
