//! Finds the moves that made a game's result worse, with best play from there on.

use connect4_engine::{Cancelled, Engine};
use connect4_protocol::{Board, Column, Game, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mistake {
    /// The discs on the board before the move.
    pub(super) ply: usize,
    pub(super) seat: Seat,
    pub(super) column: Column,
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

/// Those of the moves after the first `from`, in order.
pub(super) fn mistakes(
    solver: &mut Engine,
    game: Game,
    from: usize,
    stop: &dyn Fn() -> bool,
) -> Result<Vec<Mistake>, Cancelled> {
    let advance = |board: &mut Board, column| {
        let before = *board;
        *board = before.play(column).ok()?;
        Some((before, column))
    };
    let moves = Vec::from_iter(
        game.moves().map(|it| it.column()).scan(Board::default(), advance).skip(from),
    );
    let mut found = Vec::new();
    // From the end backwards, each search can use what the last one proved.
    let mut next_score = solver.try_score(game.board(), stop)?;
    for (board, column) in moves.into_iter().rev() {
        let score = solver.try_score(board, stop)?;
        if (-next_score).signum() < score.signum() {
            let scores = [score, -next_score];
            found.push(Mistake { ply: board.disc_count(), seat: board.turn(), column, scores });
        }
        next_score = score;
    }
    found.reverse();
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn review(moves: &str, from: usize) -> Vec<(usize, Seat, [i16; 2])> {
        let mut solver = Engine::with_books(1 << 20);
        let found = mistakes(&mut solver, moves.parse().unwrap(), from, &|| false).unwrap();
        found.iter().map(|it| (it.ply, it.seat, it.scores)).collect()
    }

    #[test]
    fn only_a_move_that_changes_the_result_is_a_mistake() {
        // The first move wins in the middle, draws beside it, and loses at the edge.
        assert_eq!(review("4", 0), []);
        assert_eq!(review("3", 0), [(0, Seat::One, [1, 0])]);
        assert_eq!(review("1", 0), [(0, Seat::One, [1, -2])]);
        assert_eq!(review("1", 1), []);
        // Seat 1 can make four at once, and lets seat 2 do so instead.
        assert_eq!(review("12121272", 6), [(6, Seat::One, [18, -18])]);
    }
}
