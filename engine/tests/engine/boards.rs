//! Boards of other sizes, without PopOut.

use std::collections::HashMap;

use connect4_engine::{Engine, moves_to_win};
use connect4_protocol::{Board, Rules, Seat};
use fastrand::Rng;

use crate::{TABLE_BYTES, children, minimax, quiet_position_under, rules, sizes};

#[test]
fn every_size_agrees_with_minimax_on_late_positions_and_all_that_follow_them() {
    let mut rng = Rng::with_seed(11);
    let mut engines = [Engine::new(1 << 16), Engine::new(0)];
    for size in sizes() {
        let mut checked = 0;
        while checked < 5000 {
            let discs = size.cells() - rng.usize(9..15);
            let mut seen = HashMap::new();
            minimax(quiet_position_under(Rules::on(size, false), discs, &mut rng), &mut seen);
            let mut seen: Vec<_> = seen.into_iter().collect();
            seen.sort_by_key(|(board, _)| Seat::BOTH.map(|seat| board.discs(seat)));
            checked += seen.len();
            for (board, score) in seen {
                for engine in &mut engines {
                    assert_eq!(engine.score(board), score, "{:?}", board.grid());
                }
            }
        }
    }
}

#[test]
fn a_score_is_the_best_of_its_moves_on_every_size() {
    let mut rng = Rng::with_seed(12);
    let (mut engine, mut other) = (Engine::new(1 << 20), Engine::new(1 << 16));
    for size in sizes().flat_map(|size| [size; 3]) {
        let discs = size.cells().saturating_sub(22);
        let board = quiet_position_under(Rules::on(size, false), discs, &mut rng);
        let best = children(board).map(|child| -other.score(child)).max();
        assert_eq!(Some(engine.score(board)), best, "{:?}", board.grid());
    }
}

/// From John Tromp's table of solved boards.
#[test]
fn proves_the_published_values_of_small_boards() {
    let mut engine = Engine::with_books(TABLE_BYTES);
    for (size, result) in [("5x4", 0), ("6x4", -1), ("6x5", 0), ("7x4", 0)] {
        assert_eq!(engine.score(Board::new(rules(size))).signum(), result, "{size}");
    }
}

#[test]
fn a_quick_win_on_the_largest_board_is_proved_at_once() {
    let board = crate::game("9x9", "4455").board();
    let score = Engine::new(TABLE_BYTES).try_score(board, crate::after(5));
    assert_eq!(score, Ok((81 + 1 - 6) / 2));
}

#[test]
fn a_score_tells_the_winners_moves() {
    let mut engine = Engine::new(1 << 16);
    for name in ["7x6", "7x7", "9x9", "7x6 PopOut", "9x9 PopOut"] {
        let left = ["4455", "44553", "445532", "4455326"].map(|moves| {
            let board = crate::game(name, moves).board();
            moves_to_win(board, engine.score(board))
        });
        assert_eq!(left, [2, 1, 1, 0].map(Some), "{name}");
    }
    assert_eq!(moves_to_win(Board::default(), 0), None);
    assert_eq!(moves_to_win(Board::default(), i16::MIN), None);
}
