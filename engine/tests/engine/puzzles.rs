//! Every puzzle that the pages offer is proved anew.

#[path = "../../examples/make_puzzles/puzzle.rs"]
mod puzzle;

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use connect4_engine::Engine;
use connect4_protocol::{Board, Game};
use puzzle::{Puzzle, TABLE_BYTES, identity};

use crate::{board, can_win_now, children};

fn read(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../client/web/puzzles");
    fs::read_to_string(folder.join(name)).expect(name)
}

fn prove(engine: &mut Engine, moves: &str) -> Option<Puzzle> {
    Puzzle::prove(engine, moves.parse::<Game>().expect("a legal game"), || false)
}

/// On the rules alone, with no engine.
fn wins_within(board: Board, moves: u16) -> bool {
    let is_lost = |next: Board| {
        !next.is_over() && children(next).all(|it| !it.is_over() && wins_within(it, moves - 1))
    };
    can_win_now(board) || moves > 1 && children(board).any(is_lost)
}

#[test]
fn each_is_a_forced_win_of_its_stated_length_and_difficulty_and_none_comes_twice() {
    let mut engine = Engine::new(TABLE_BYTES);
    let (mut seen, mut lengths, mut supply) = (HashSet::new(), HashSet::new(), [0; 10]);
    for line in (read("daily.txt") + &read("series.txt")).lines() {
        let puzzle = prove(&mut engine, line.split(' ').next().unwrap()).expect(line);
        assert_eq!(puzzle.to_string(), line);
        let Puzzle { game, wins_in, difficulty } = puzzle;
        assert!(seen.insert(identity(game.board())), "{line} comes twice");
        assert!(game.earlier_boards().all(|earlier| !can_win_now(earlier)), "{line}");
        if wins_in <= 3 {
            let is_enough = |moves| wins_within(game.board(), moves);
            assert!(is_enough(wins_in) && !is_enough(wins_in - 1), "{line}");
        }
        lengths.insert(wins_in);
        supply[difficulty - 1] += 1;
    }
    assert!(supply.iter().all(|&count| count >= 200), "{supply:?}");
    assert_eq!(lengths, (2..=12).collect());
}

#[test]
fn a_position_is_the_same_by_other_moves_and_in_a_mirror() {
    let of = |moves| identity(board(moves));
    assert_eq!(of("4152"), of("5241"));
    assert_eq!(of("4152"), of("4736"));
    assert_ne!(of("4152"), of("1425"));
}

#[test]
fn a_position_that_asks_nothing_is_no_puzzle() {
    let mut engine = Engine::new(TABLE_BYTES);
    for (moves, why) in [
        ("445566", "four at once"),
        ("44556", "lost"),
        ("4141", "nearly every move wins"),
        ("313141", "the winning move is a forced block"),
    ] {
        assert!(prove(&mut engine, moves).is_none(), "{why}");
    }
}

/// A link names a day, and the day picks its line by counting round this file.
#[test]
fn the_puzzles_of_the_days_stay_what_links_have_promised() {
    let checksum = |sum: u32, byte: u8| sum.wrapping_mul(31).wrapping_add(byte.into());
    assert_eq!(read("daily.txt").bytes().fold(0, checksum), 4_092_441_314);
}
