//! The bitboard against a plain grid, and against published counts.
#![allow(clippy::unwrap_used)]

mod plain;

use std::collections::HashSet;

use connect4_protocol::{
    Board, Cell, Column, Ending, Game, Move, Reason, Rules, Seat, Size, Start,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use self::plain::{Plain, all_lines};

fn on(size: &str, pop_out: bool) -> Rules {
    Rules::on(size.parse().unwrap(), pop_out)
}

fn starting(start: Start) -> Rules {
    Rules::new(Size::CLASSIC, false, start).unwrap()
}

fn random_below(state: &mut u64, bound: usize) -> usize {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    (*state >> 33) as usize % bound
}

/// Tries each move under both sets of rules, and gives the game.
fn compare(rules: Rules, moves: impl IntoIterator<Item = Move>) -> Game {
    let (columns, rows) = (rules.size().columns().into(), rules.size().rows().into());
    let (mut game, mut plain) = (Game::new(rules), Plain::new(columns, rows, rules.pop_out()));
    for chosen in moves {
        let before = game;
        let is_legal = plain.play(chosen.column().index(), chosen.is_pop());
        assert_eq!(game.play(chosen).is_ok(), is_legal, "{before:?} {chosen}");
        assert_eq!(
            !before.is_over() && before.board().legal_moves().any(|it| it == chosen),
            is_legal
        );
        if !is_legal {
            assert_eq!((game, game.board()), (before, before.board()));
            continue;
        }
        let winner = game.board().winner().map_or(0, u8::from);
        let ending = game.ending().map(|it| (winner, Reason::from(it)));
        assert_eq!(json!(ending), json!(plain.ending()), "{game:?}");
        assert_eq!(game.board().winning_cells(), plain.lines_of(winner), "{game:?}");
        assert_eq!(Vec::from_iter(game.board().grid().rows()), plain.rows());
        assert_eq!(game.as_str(), format!("{before}{chosen}"));
        assert_eq!(
            game.at(before.ply()).map(|it| (it, it.board())),
            Some((before, before.board()))
        );
    }
    assert_eq!(serde_json::from_value::<Game>(json!(game)).unwrap(), game);
    game
}

/// Each position that play can reach, a layer for each number of moves.
fn layers(rules: Rules) -> impl Iterator<Item = Vec<Board>> {
    std::iter::successors(Some(vec![Board::new(rules)]), |positions| {
        let children = |&board: &Board| board.legal_moves().map(move |it| board.play(it).unwrap());
        let mut next = Vec::from_iter(positions.iter().flat_map(children));
        // These boards are small enough for both colours to share one number.
        next.sort_by_cached_key(|it| (2 * it.discs(Seat::One) + it.discs(Seat::Two)) as u64);
        next.dedup();
        Some(next).filter(|next| !next.is_empty())
    })
}

fn board(moves: &str) -> Board {
    moves.parse::<Game>().unwrap().board()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn agrees_with_a_grid(
        (columns, rows, pop_out) in (4..=9_i64, 4..=9_i64, any::<bool>()),
        moves in prop::collection::vec((0..9_usize, prop::bool::weighted(0.25)), 0..200),
    ) {
        let chosen = |(index, is_pop)| if is_pop { Move::Pop } else { Move::Drop }(Column::ALL[index]);
        compare(Rules::on(Size::new(columns, rows).unwrap(), pop_out), moves.into_iter().map(chosen));
    }

    #[test]
    fn any_text_is_refused_or_reads_back_the_same(text in "[1-7]{0,50}|[1-9a-j]{0,12}|[0-9 x٤]{0,9}|\\PC*") {
        if let Ok(game) = text.parse().or(Game::parse(on("9x4", true), &text)) {
            prop_assert_eq!(game.to_string(), text);
        }
    }
}

#[test]
fn finds_all_69_lines() {
    let mut unseen: HashSet<Vec<Cell>> = all_lines(7, 6).into_iter().map(Vec::from).collect();
    assert_eq!(unseen.len(), 69);
    let mut random = 1;
    for _ in 0..50_000 {
        let mut board = Board::default();
        while !board.is_over() {
            board = board.play(Column::ALL[random_below(&mut random, 7)]).unwrap_or(board);
        }
        unseen.remove(&board.winning_cells());
    }
    assert_eq!(unseen, HashSet::new());
}

/// Random players soon make four, so these avoid ending the game for as long as they can.
#[test]
fn long_games_of_pop_out_agree_with_the_grid_in_every_ending() {
    let (mut random, mut endings) = (1, HashSet::new());
    for round in 0..60 {
        let mut game = Game::new(on(["4x4", "5x4", "4x5"][round % 3], true));
        while !game.is_over() {
            let mut moves = Vec::from_iter(game.board().legal_moves());
            moves.sort_by_cached_key(|&it| {
                let next = game.board().play(it).unwrap();
                let repeats = round % 2 == 0 && game.earlier_boards().any(|board| board == next);
                (next.winner().is_some(), repeats, random_below(&mut random, 100))
            });
            game.play(moves[0]).unwrap();
        }
        endings.extend(compare(game.rules(), game.moves()).ending());
    }
    let ties = [Ending::Repetition, Ending::Length];
    assert!(ties.iter().all(|it| endings.contains(it)), "{endings:?}");
}

#[test]
fn a_pop_that_makes_four_for_both_wins_and_one_for_the_opponent_alone_loses() {
    let after = |moves: &str| {
        let game = compare(on("7x6", true), moves.chars().filter_map(Move::from_symbol));
        assert_eq!(game.as_str(), moves);
        (game.board().winner(), game.board().winning_cells())
    };
    let row = |row| Vec::from([1, 2, 3, 4].map(|column| Cell(column, row)));
    assert_eq!(after("1112233447a"), (Some(Seat::One), row(2)));
    assert_eq!(after("11727364a"), (Some(Seat::Two), row(1)));
}

#[test]
fn the_empty_board_counts_towards_a_repetition() {
    let game = |moves| Game::parse(on("7x6", true), moves).unwrap();
    assert_eq!(game("12ab12a").ending(), None);
    assert_eq!(game("12ab12ab").ending(), Some(Ending::Repetition));
}

#[test]
fn only_a_players_own_move_can_be_taken_back() {
    let back = |game: Game| Seat::BOTH.map(|it| game.before_last_move_of(it).map(|it| it.ply()));
    assert_eq!(back("4".parse().unwrap()), [Some(0), None]);
    assert_eq!(back("445".parse().unwrap()), [Some(2), Some(1)]);
    let mut swapped = Game::parse(starting(Start::Swap), "4").unwrap().after_swap().unwrap();
    swapped.play(Column::ALL[0]).unwrap();
    assert_eq!(back(swapped), [None, Some(1)]);
    assert_eq!(back(Game::begin(starting(Start::Balanced), 0)), [None, None]);
}

#[test]
fn a_line_of_five_has_five_cells() {
    assert_eq!(board("112244553").winning_cells(), [1, 2, 3, 4, 5].map(|column| Cell(column, 1)));
}

#[test]
fn move_42_can_win_or_tie() {
    let won = board("567555452343641722571334167142211647237366");
    assert_eq!((won.disc_count(), won.winner()), (42, Some(Seat::Two)));
    let tied = board("271156452347345622674663154275323536411177");
    assert_eq!((tied.disc_count(), tied.winner(), tied.is_over()), (42, None, true));
}

#[test]
fn a_bad_move_string_names_the_move() {
    let error = |moves: &str| moves.parse::<Game>().unwrap_err().to_string();
    assert_eq!(error("448"), "move 3 is '8', not a column from 1 to 7");
    assert_eq!(error("4444444"), "move 7 is illegal: column 4 is full");
    assert_eq!(error("44556671"), "move 8 is illegal: the game is already over");
    assert_eq!(error("44d"), "move 3 is illegal: a disc can be popped only in PopOut");
    let error = |moves| Game::parse(on("5x4", true), moves).unwrap_err().to_string();
    assert_eq!(error("6"), "move 1 is '6', not a column from 1 to 5");
    assert_eq!(error("1a"), "move 2 is illegal: the mover has no disc at the bottom of column 1");
    assert_eq!(error("1f"), "move 2 is illegal: a 5x4 board has no column 6");
}

/// Totals: OEIS A212693. Won positions: Markus Böck, arXiv:2507.05267.
#[test]
fn reproduces_the_published_position_counts() {
    let totals = [7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275, 558_186, 1_662_623];
    let won = [0, 0, 0, 0, 0, 0, 728, 1892, 19_412, 44_225];
    let count =
        |layer: Vec<Board>| (layer.len(), layer.iter().filter_map(|it| it.winner()).count());
    let counted = layers(Rules::default()).skip(1).take(totals.len()).map(count);
    assert_eq!(Vec::from_iter(counted), Vec::from_iter(totals.into_iter().zip(won)));
}

/// From Edelkamp and Kissmann, and John Tromp.
#[test]
fn reproduces_the_published_counts_of_whole_small_boards() {
    let count = |size| layers(on(size, false)).map(|layer| layer.len()).sum::<usize>();
    assert_eq!([count("4x4"), count("5x4")], [161_029, 3_945_711]);
}
