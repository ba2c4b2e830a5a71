use std::collections::HashMap;

use connect4_engine::{Cancelled, Engine, Level};
use connect4_protocol::{Board, Game, Seat};
use fastrand::Rng;

use crate::{TABLE_BYTES, board, children, minimax, quiet_position};

#[test]
fn agrees_with_minimax_on_late_positions_and_all_that_follow_them() {
    let mut rng = Rng::with_seed(1);
    let mut engines = [Engine::new(TABLE_BYTES), Engine::new(0)];
    let mut checked = 0;
    for ply in (27..=34).cycle().take(160) {
        let mut seen = HashMap::new();
        minimax(quiet_position(ply, &mut rng), &mut seen);
        let mut seen: Vec<_> = seen.into_iter().collect();
        seen.sort_by_key(|(board, _)| Seat::BOTH.map(|seat| board.discs(seat)));
        for (board, score) in seen {
            for engine in &mut engines {
                assert_eq!(engine.score(board), score, "{board:?}");
            }
            checked += 1;
        }
    }
    assert!(checked > 100_000, "only {checked} positions");
}

#[test]
fn a_score_is_the_best_of_its_moves_in_the_middle_game() {
    let mut rng = Rng::with_seed(2);
    let (mut engine, mut other) = (Engine::new(TABLE_BYTES), Engine::new(1 << 16));
    for ply in (16..26).cycle().take(300) {
        let board = quiet_position(ply, &mut rng);
        let best = children(board).map(|child| -other.score(child)).max();
        assert_eq!(Some(engine.score(board)), best, "{board:?}");
    }
}

#[test]
fn scores_a_win_on_the_next_move() {
    let mut engine = Engine::new(TABLE_BYTES);
    for (moves, score) in [("121212", 18), ("112233", 18), ("7121212", 18), ("1223433447", 16)] {
        assert_eq!(engine.score(board(moves)), score, "{moves}");
    }
}

#[test]
fn scores_a_finished_game() {
    let mut engine = Engine::new(TABLE_BYTES);
    assert_eq!(engine.score(board("1212121")), -18);
    assert_eq!(engine.score(board("71212121")), -18);
    assert_eq!(engine.score(board("121212212121343434434343565656656565777777")), 0);
}

/// From Pascal Pons's benchmark sets.
#[test]
fn agrees_with_published_scores() {
    let mut engine = Engine::new(TABLE_BYTES);
    for (moves, score) in [("32164625", 11), ("32751571231557", -3), ("274552224131661", 0)] {
        assert_eq!(engine.score(board(moves)), score, "{moves}");
    }
}

#[test]
fn stops_at_once_when_cancelled() {
    let mut engine = Engine::new(TABLE_BYTES);
    let mut asked = 0;
    let result = engine.try_score(Board::default(), || {
        asked += 1;
        asked == 3
    });
    assert_eq!((result, asked), (Err(Cancelled), 3));
    assert_eq!(engine.try_choose(&Game::default(), Level::Perfect, 0, || true), Err(Cancelled));
}

#[test]
fn a_cancelled_search_resumes_and_is_still_right() {
    let mut engine = Engine::new(TABLE_BYTES);
    let position = board("2416615552");
    let mut attempts = (1..10_000).map(|attempt| (attempt, engine.try_score(position, || true)));
    let (attempt, score) = attempts.find(|(_, score)| score.is_ok()).expect("it makes progress");
    assert!(attempt > 1);
    assert_eq!(score, Ok(4));
}
