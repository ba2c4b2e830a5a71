use std::collections::HashSet;

use connect4_engine::{BadBook, Engine, Level, MOVE_BOOK, SCORE_BOOK};
use connect4_protocol::{Board, Game, Seat};
use fastrand::Rng;

use crate::{TABLE_BYTES, children, quiet_position};

#[test]
fn knows_the_seven_first_moves() {
    let mut engine = Engine::with_books(0);
    let scores: Vec<_> = children(Board::default()).map(|child| -engine.score(child)).collect();
    assert_eq!(scores, [-2, -1, 0, 1, 0, -1, -2]);
}

/// The figures are Markus Böck's (arXiv:2507.05267), and count finished games too.
#[test]
fn has_the_published_number_of_wins_draws_and_losses_at_eight_discs() {
    let mut engine = Engine::with_books(0);
    let mut layer = HashSet::from([Board::default()]);
    for _ in 0..8 {
        for &board in layer.iter().filter(|board| !board.is_over()) {
            let best = children(board).map(|child| -engine.score(child)).max();
            assert_eq!(Some(engine.score(board)), best, "{board:?}");
        }
        layer = layer.into_iter().flat_map(children).collect();
    }
    let mut count = |sign| layer.iter().filter(|&&b| engine.score(b).signum() == sign).count();
    assert_eq!([count(1), count(0), count(-1)], [124_624, 14_676, 44_975]);
}

#[test]
fn a_sample_of_scores_agrees_with_search() {
    let mut rng = Rng::with_seed(3);
    let (mut with_books, mut bare) = (Engine::with_books(0), Engine::new(TABLE_BYTES));
    for _ in 0..12 {
        let board = quiet_position(8, &mut rng);
        assert_eq!(with_books.score(board), bare.score(board), "{board:?}");
    }
}

#[test]
fn the_move_book_alone_covers_perfect_play_to_eleven_discs() {
    let mut rng = Rng::with_seed(4);
    let mut player = Engine::new(0);
    player.load_book(MOVE_BOOK).unwrap();
    let mut judge = Engine::with_books(TABLE_BYTES);
    for (seed, seat) in (0..2000).zip(Seat::BOTH.into_iter().cycle()) {
        let mut game = Game::default();
        while game.ply() <= 11 && !game.is_over() {
            let board = game.board();
            if board.turn() != seat {
                game.play(rng.choice(board.legal_moves().collect::<Vec<_>>()).unwrap()).unwrap();
                continue;
            }
            let chosen = player.try_choose(&game, Level::Perfect, seed, || true);
            game.play(chosen.expect("no search").unwrap()).unwrap();
            if board.disc_count() < 8 || seed < 30 {
                assert_eq!(-judge.score(game.board()), judge.score(board), "{board:?}");
            }
        }
    }
}

#[test]
fn a_loaded_score_book_spares_the_search() {
    let mut engine = Engine::new(0);
    engine.load_book(SCORE_BOOK).unwrap();
    assert_eq!(engine.try_score(Board::default(), || true), Ok(1));
}

#[test]
fn refuses_what_is_not_a_whole_book() {
    let mut engine = Engine::new(0);
    assert_eq!(engine.load_book(b""), Err(BadBook::Unknown));
    assert_eq!(engine.load_book(b"<!doctype html>"), Err(BadBook::Unknown));
    for book in [SCORE_BOOK, MOVE_BOOK] {
        assert_eq!(engine.load_book(&book[..book.len() - 1]), Err(BadBook::Damaged));
        assert_eq!(engine.load_book(&[book, &[0]].concat()), Err(BadBook::Damaged));
    }
}
