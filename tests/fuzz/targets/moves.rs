//! A move string is accepted exactly when a plain grid accepts it, with the same board and winner.
#![no_main]

use connect4_protocol::Game;

/// Rows from the top, as on the wire.
type Grid = [[u8; 7]; 6];

libfuzzer_sys::fuzz_target!(|moves: &str| {
    let (game, grid) = (moves.parse::<Game>().ok(), replay(moves));
    assert_eq!(game.map(|game| game.board().rows()), grid);
    if let (Some(game), Some(grid)) = (game, grid) {
        assert_eq!(game.as_str(), moves);
        assert_eq!(game.board().winner().map(|seat| b'0' + u8::from(seat)), winner(&grid));
        assert_eq!(game.board().winning_cells().len() >= 4, winner(&grid).is_some());
    }
});

fn replay(moves: &str) -> Option<Grid> {
    let mut grid = [[b'.'; 7]; 6];
    for (digit, mark) in moves.chars().zip(b"12".iter().cycle()) {
        let column = "1234567".find(digit).filter(|_| winner(&grid).is_none())?;
        grid.iter_mut().rev().find(|row| row[column] == b'.')?[column] = *mark;
    }
    Some(grid)
}

fn winner(grid: &Grid) -> Option<u8> {
    let at = |row: i32, column: i32| {
        let mark = *grid.get(usize::try_from(row).ok()?)?.get(usize::try_from(column).ok()?)?;
        (mark != b'.').then_some(mark)
    };
    (0..42).map(|cell| (cell / 7, cell % 7)).find_map(|(row, column)| {
        let mark = at(row, column)?;
        let runs =
            |(down, right)| (1..4).all(|n| at(row + n * down, column + n * right) == Some(mark));
        [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(runs).then_some(mark)
    })
}
