use std::collections::HashSet;

use connect4_engine::{Engine, Level, UnknownLevel};
use connect4_protocol::{Board, Column, Game, Move, Seat};
use fastrand::Rng;

use crate::{TABLE_BYTES, board, can_win_now, children, quiet_position};

const GAMES: u64 = 100;

/// Plays `GAMES` games, changing seats, and counts one side's wins and its losses to `level`.
fn duel(level: Level, mut player: impl FnMut(&mut Engine, Board, u64) -> Move) -> (u64, u64) {
    let mut engine = Engine::with_books(TABLE_BYTES);
    let (mut wins, mut losses) = (0, 0);
    for (seed, seat) in (0..GAMES).zip(Seat::BOTH.into_iter().cycle()) {
        let mut game = Game::default();
        while let Some(reply) = (!game.board().is_over()).then(|| match game.board() {
            board if board.turn() == seat => player(&mut engine, board, seed),
            board => engine.choose(board, level, seed).expect("a move"),
        }) {
            game.play(reply).expect("a legal move");
        }
        wins += u64::from(game.board().winner() == Some(seat));
        losses += u64::from(game.board().winner() == Some(seat.other()));
    }
    (wins, losses)
}

#[test]
fn each_level_beats_the_one_below() {
    for pair in Level::ALL.windows(2) {
        let (weaker, stronger) = (pair[0], pair[1]);
        let (wins, losses) =
            duel(weaker, |engine, board, seed| engine.choose(board, stronger, seed).unwrap());
        println!("{stronger} against {weaker}: {wins} won, {losses} lost of {GAMES}");
        assert!(wins >= 3 * losses && wins > GAMES * 2 / 3);
    }
}

#[test]
fn someone_who_only_takes_and_stops_fours_beats_easy_but_not_medium() {
    let against = |level| {
        let mut rng = Rng::with_seed(5);
        let (wins, losses) = duel(level, |_, board, _| {
            let merit = |column: &Move| {
                let next = board.play(*column).unwrap();
                (next.is_over(), !can_win_now(next), rng.u32(..))
            };
            board.legal_moves().max_by_key(merit).unwrap()
        });
        println!("a novice against {level}: {wins} won, {losses} lost of {GAMES}");
        wins > losses
    };
    assert_eq!([Level::Easy, Level::Medium].map(against), [true, false]);
}

#[test]
fn easy_overlooks_diagonals_more_than_stacks() {
    let mut engine = Engine::new(0);
    let mut blocks = |moves, column| {
        let choices = (0..200).map(|seed| engine.choose(board(moves), Level::Easy, seed));
        choices.filter(|&choice| choice == Column::new(column).map(Move::Drop)).count()
    };
    let (stack, diagonal) = (blocks("12121", 1), blocks("43327221711", 1));
    assert!(stack > 150 && (20..100).contains(&diagonal), "{stack} and {diagonal} of 200");
}

#[test]
fn medium_and_above_take_a_win_and_never_offer_one_needlessly() {
    let mut rng = Rng::with_seed(6);
    let mut engine = Engine::new(TABLE_BYTES);
    for (seed, ply) in (0..100).zip((14..38).cycle()) {
        for board in children(quiet_position(ply, &mut rng)) {
            for level in [Level::Medium, Level::Hard] {
                let next = board.play(engine.choose(board, level, seed).unwrap()).unwrap();
                assert_eq!(next.winner().is_some(), can_win_now(board));
                assert!(!can_win_now(next) || children(board).all(can_win_now), "{board:?}");
            }
        }
    }
}

#[test]
fn perfect_keeps_the_score_with_every_move() {
    let mut rng = Rng::with_seed(7);
    let (mut player, mut judge) = (Engine::new(TABLE_BYTES), Engine::new(TABLE_BYTES));
    for seed in 0..40 {
        let mut board = quiet_position(14, &mut rng);
        while let Some(column) = player.choose(board, Level::Perfect, seed) {
            let next = board.play(column).unwrap();
            assert_eq!(-judge.score(next), judge.score(board), "{board:?}");
            board = next;
        }
        assert!(board.is_over());
    }
}

#[test]
fn perfect_against_itself_wins_on_move_41() {
    let mut engine = Engine::with_books(TABLE_BYTES);
    let mut board = Board::default();
    while let Some(column) = engine.choose(board, Level::Perfect, 1) {
        board = board.play(column).unwrap();
    }
    assert_eq!((board.winner(), board.disc_count()), (Some(Seat::One), 41));
}

#[test]
fn the_seed_alone_decides_between_moves() {
    let mut rng = Rng::with_seed(8);
    let mut used = Engine::with_books(TABLE_BYTES);
    for &level in Level::ALL {
        let mut varies = false;
        for _ in 0..20 {
            let board = quiet_position(20, &mut rng);
            assert_eq!(used.choose(board, level, 9), Engine::new(1 << 16).choose(board, level, 9));
            let moves: HashSet<_> = (0..8).map(|seed| used.choose(board, level, seed)).collect();
            varies |= moves.len() > 1;
        }
        assert!(varies, "{level}");
    }
}

#[test]
fn no_level_moves_in_a_finished_game() {
    let mut engine = Engine::with_books(0);
    for moves in ["1212121", "121212212121343434434343565656656565777777"] {
        for &level in Level::ALL {
            assert_eq!(engine.choose(board(moves), level, 0), None);
        }
    }
}

#[test]
fn levels_are_read_by_name() {
    let names = ["random", "easy", "medium", "hard", "perfect"];
    assert_eq!(names.map(|name| name.parse::<Level>().unwrap()), Level::ALL);
    assert_eq!("expert".parse::<Level>(), Err(UnknownLevel));
}
