//! A move string is accepted exactly when the plain rules accept it, with the same board and winner.

#[path = "../../../protocol/tests/plain/mod.rs"]
mod plain;

use connect4_protocol::{Game, Rules, Size};

pub(crate) fn check(bytes: &[u8]) {
    let Ok(moves) = str::from_utf8(bytes) else { return };
    for (columns, rows, pop_out) in [(7, 6, false), (7, 6, true), (4, 9, true), (9, 9, false)] {
        let size = Size::new(columns as i64, rows as i64).expect("these sizes are in range");
        let game = Game::parse(Rules::on(size, pop_out), moves);
        let mut plain = plain::Plain::new(columns, rows, pop_out);
        let is_legal = moves.chars().all(|symbol| {
            "123456789abcdefghi".find(symbol).is_some_and(|it| plain.play(it % 9, it >= 9))
        });
        assert_eq!(game.is_ok(), is_legal);
        let Ok(game) = game else { continue };
        let winner = game.board().winner().map_or(0, u8::from);
        assert_eq!(game.as_str(), moves);
        assert_eq!(Vec::from_iter(game.board().grid().rows()), plain.rows());
        assert_eq!(game.is_over().then_some(winner), plain.ending().map(|(winner, _)| winner));
        assert_eq!(game.board().winning_cells(), plain.lines_of(winner));
        // A takeback undoes moves, pops too, without playing the game again.
        let half = moves.len() / 2;
        assert_eq!(game.at(half), Game::parse(game.rules(), &moves[..half]).ok());
    }
}
