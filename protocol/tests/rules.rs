//! The bitboard against a plain grid, and against published counts.
#![allow(clippy::unwrap_used)]

use std::collections::{BTreeSet, HashSet};

use connect4_protocol::{Board, Cell, Column, Game, IllegalMove, Seat};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Columns of seat numbers, bottom first.
#[derive(Default)]
struct Grid([Vec<u8>; 7]);

fn all_lines() -> Vec<[Cell; 4]> {
    let mut lines = Vec::new();
    for column in 1..=7 {
        for row in 1..=6 {
            for (across, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                if column + 3 * across <= 7 && (1..=6).contains(&(row + 3 * up)) {
                    let cell = |n: i8| Cell((column + n * across) as u8, (row + n * up) as u8);
                    lines.push([0, 1, 2, 3].map(cell));
                }
            }
        }
    }
    lines
}

impl Grid {
    fn at(&self, Cell(column, row): Cell) -> Option<u8> {
        self.0[usize::from(column) - 1].get(usize::from(row) - 1).copied()
    }

    fn winning_cells(&self) -> Vec<Cell> {
        let won = |line: &[Cell; 4]| {
            self.at(line[0]).is_some() && line.iter().all(|&cell| self.at(cell) == self.at(line[0]))
        };
        all_lines().into_iter().filter(won).flatten().collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn rows(&self) -> [[u8; 7]; 6] {
        let mark = |column, row| self.at(Cell(column, row)).map_or(b'.', |seat| b'0' + seat);
        [6, 5, 4, 3, 2, 1].map(|row| [1, 2, 3, 4, 5, 6, 7].map(|column| mark(column, row)))
    }
}

fn board(moves: &str) -> Board {
    moves.parse::<Game>().unwrap().board()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn agrees_with_a_grid(columns in prop::collection::vec(0..7usize, 0..90)) {
        let (mut game, mut grid, mut played) = (Game::default(), Grid::default(), String::new());
        for index in columns {
            let column = Column::ALL[index];
            let expected = if !grid.winning_cells().is_empty() || played.len() == 42 {
                Err(IllegalMove::GameOver)
            } else if grid.0[index].len() == 6 {
                Err(IllegalMove::ColumnFull(column))
            } else {
                grid.0[index].push(played.len() as u8 % 2 + 1);
                played += &column.to_string();
                Ok(())
            };
            prop_assert_eq!(game.play(column), expected);
            let cells = grid.winning_cells();
            let winner = cells.first().and_then(|&cell| grid.at(cell));
            prop_assert_eq!(game.board().winner().map(u8::from), winner);
            prop_assert_eq!(game.board().winning_cells(), cells);
            prop_assert_eq!(game.board().rows(), grid.rows());
            prop_assert_eq!(game.as_str(), &played);
        }
    }

    #[test]
    fn any_text_is_refused_or_reads_back_the_same(text in "[1-7]{0,50}|[0-9 x٤]{0,9}|\\PC*") {
        if let Ok(game) = text.parse::<Game>() {
            prop_assert_eq!(game.to_string(), text);
        }
    }
}

#[test]
fn finds_all_69_lines() {
    let mut unseen: HashSet<Vec<Cell>> = all_lines().into_iter().map(Vec::from).collect();
    assert_eq!(unseen.len(), 69);
    let mut random = 1u64;
    for _ in 0..50_000 {
        let mut board = Board::default();
        while !board.is_over() {
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            board = board.play(Column::ALL[(random >> 33) as usize % 7]).unwrap_or(board);
        }
        unseen.remove(&board.winning_cells());
    }
    assert_eq!(unseen, HashSet::new());
}

#[test]
fn a_line_of_five_has_five_cells() {
    assert_eq!(board("112244553").winning_cells(), [1, 2, 3, 4, 5].map(|column| Cell(column, 1)));
}

#[test]
fn move_42_can_win_or_tie() {
    let won = board("567555452343641722571334167142211647237366");
    assert_eq!((won.ply(), won.winner()), (42, Some(Seat::Two)));
    let tied = board("271156452347345622674663154275323536411177");
    assert_eq!((tied.ply(), tied.winner(), tied.is_over()), (42, None, true));
}

#[test]
fn a_bad_move_string_names_the_move() {
    let error = |moves: &str| moves.parse::<Game>().unwrap_err().to_string();
    assert_eq!(error("448"), "move 3 is '8', not a column from 1 to 7");
    assert_eq!(error("4444444"), "move 7 is illegal: column 4 is full");
    assert_eq!(error("44556671"), "move 8 is illegal: the game is already over");
}

/// Totals: OEIS A212693. Won positions: Markus Böck, arXiv:2507.05267.
#[test]
fn reproduces_the_published_position_counts() {
    let totals = [7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275, 558_186, 1_662_623];
    let won = [0, 0, 0, 0, 0, 0, 728, 1892, 19_412, 44_225];
    let mut positions = vec![Board::default()];
    for expected in totals.into_iter().zip(won) {
        let children = |&board: &Board| board.legal_moves().map(move |c| board.play(c).unwrap());
        positions = positions.iter().flat_map(children).collect();
        positions.sort_unstable_by_key(|board| Seat::BOTH.map(|seat| board.discs(seat)));
        positions.dedup();
        let won = positions.iter().filter(|board| board.winner().is_some()).count();
        assert_eq!((positions.len(), won), expected);
    }
}
