//! The openings of a balanced start, which the rules list and only the engine can vouch for.

use std::collections::HashSet;

use connect4_engine::Engine;
use connect4_protocol::{Game, Rules, Size, Start};

use crate::children;

/// With their mirror images.
const OPENINGS: u64 = 2 * 417;

#[test]
fn each_is_a_different_draw_that_can_be_kept_in_two_ways() {
    let rules = Rules::new(Size::CLASSIC, false, Start::Balanced).unwrap();
    let mut engine = Engine::with_books(0);
    let mut seen = HashSet::new();
    for game in (0..OPENINGS).map(|number| Game::begin(rules, number)) {
        let board = game.board();
        assert_eq!((board.disc_count(), game.opening(), engine.score(board)), (6, 6, 0), "{game}");
        assert!(children(board).filter(|&next| engine.score(next) == 0).count() >= 2, "{game}");
        assert!(seen.insert(board), "{game}");
    }
    assert_eq!(Game::begin(rules, OPENINGS), Game::begin(rules, 0), "the list has no more");
}
