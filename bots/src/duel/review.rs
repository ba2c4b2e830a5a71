//! Finds the moves that made a game's result worse, with best play from there on.

use connect4_engine::Engine;
use connect4_protocol::{Game, Move, Seat};

use crate::engines::within;

/// About the milliseconds that a game may take where there is no book.
const WORK: u32 = 500;

/// What the solver has found in a game.
#[derive(Debug, Default)]
pub(super) struct Findings {
    /// In order.
    pub(super) mistakes: Vec<Mistake>,
    /// By seat, its moves after the opening, and how many of the last of those were judged.
    pub(super) moves: [usize; 2],
    pub(super) judged: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mistake {
    /// The moves before this one.
    pub(super) ply: usize,
    pub(super) seat: Seat,
    /// Absent if the mover called a tie.
    pub(super) chosen: Option<Move>,
    /// The mover's score before the move and after it.
    pub(super) scores: [i16; 2],
}

impl Mistake {
    /// A win turned into a loss is the worst, and the more so the nearer either was.
    pub(super) fn gravity(&self) -> (i16, i16) {
        let [before, after] = self.scores;
        (before.signum() - after.signum(), before - after)
    }
}

/// Judges the moves after the first `from`, and only by exact scores. It goes from the end
/// backwards, so that each search can use what the last one proved, until the work is used up.
pub(super) fn review(
    solver: &mut Engine,
    (game, from): (Game, usize),
    is_tie_called: bool,
    stop: &dyn Fn() -> bool,
) -> Findings {
    let is_bounded = !game.rules().is_default();
    if is_bounded {
        // Otherwise how far it gets would depend on which games this solver has seen.
        solver.clear();
    }
    let mut limit = within(WORK, stop);
    let mut score = |ply| {
        let stop = || if is_bounded { limit() } else { stop() };
        solver.try_score_game(&game.at(ply)?, stop).ok()
    };
    let mut findings = Findings::default();
    let mut next_score = if is_tie_called { Some(0) } else { score(game.ply()) };
    for ply in (from..game.ply() + usize::from(is_tie_called)).rev() {
        let seat = Seat::BOTH[ply % 2];
        findings.moves[seat.index()] += 1;
        let Some(after) = next_score.map(|score| -score) else { continue };
        next_score = score(ply);
        let Some(before) = next_score else { continue };
        findings.judged[seat.index()] += 1;
        if after.signum() < before.signum() {
            let (chosen, scores) = (game.moves().nth(ply), [before, after]);
            findings.mistakes.push(Mistake { ply, seat, chosen, scores });
        }
    }
    findings.mistakes.reverse();
    findings
}

#[cfg(test)]
mod tests {
    use connect4_protocol::Rules;

    use super::*;

    fn findings(rules: Rules, moves: &str, from: usize, is_tie_called: bool) -> Findings {
        let game = Game::parse(rules, moves).unwrap();
        review(&mut Engine::with_books(1 << 20), (game, from), is_tie_called, &|| false)
    }

    fn mistakes(moves: &str, from: usize) -> Vec<(usize, Seat, [i16; 2])> {
        let found = findings(Rules::default(), moves, from, false).mistakes;
        found.iter().map(|it| (it.ply, it.seat, it.scores)).collect()
    }

    #[test]
    fn only_a_move_that_changes_the_result_is_a_mistake() {
        // The first move wins in the middle, draws beside it, and loses at the edge.
        assert_eq!(mistakes("4", 0), []);
        assert_eq!(mistakes("3", 0), [(0, Seat::One, [1, 0])]);
        assert_eq!(mistakes("1", 0), [(0, Seat::One, [1, -2])]);
        assert_eq!(mistakes("1", 1), []);
        // Seat 1 can make four at once, and lets seat 2 do so instead.
        assert_eq!(mistakes("12121272", 6), [(6, Seat::One, [18, -18])]);
    }

    #[test]
    fn a_large_board_is_judged_only_as_far_back_as_it_can_be_solved() {
        let found = findings(Rules::on("9x9".parse().unwrap(), false), "12121292", 0, false);
        assert_eq!((found.moves, found.judged), ([4, 4], [1, 1]));
        assert_eq!(Vec::from_iter(found.mistakes.iter().map(|it| it.ply)), [6]);
    }

    #[test]
    fn a_tie_that_is_called_in_place_of_a_winning_pop_is_a_mistake() {
        let found = findings(Rules::on("4x4".parse().unwrap(), true), "2243343142231411", 16, true);
        let mistake = Mistake { ply: 16, seat: Seat::One, chosen: None, scores: [200, 0] };
        assert_eq!(found.mistakes, [mistake]);
    }
}
