//! `connect4-bots solve`: exact scores, from standard input to standard output.

use std::io::{self, Write};
use std::process::ExitCode;

use connect4_engine::Engine;
use connect4_protocol::Game;

use crate::scripts;

const TABLE_BYTES: usize = 32 << 20;

pub(crate) fn run() -> Result<ExitCode, String> {
    let mut engine = Engine::with_books(TABLE_BYTES);
    let mut status = ExitCode::SUCCESS;
    let solved = scripts::each_line(io::stdin().lock(), |number, line| match position(line) {
        Ok(game) if game == Game::default() => Ok(()),
        Ok(game) => writeln!(io::stdout(), "{game} {}", engine.score(game.board())),
        Err(cause) => {
            status = ExitCode::FAILURE;
            writeln!(io::stderr(), "line {number}: {cause}")
        }
    });
    match solved {
        // A reader such as `head` has had enough.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(status),
    }
}

fn position(line: &str) -> Result<Game, String> {
    let fields = scripts::without_comment(line).split(scripts::is_filler);
    let is_score = |field: &str| field.parse().is_ok_and(|score: i8| (-21..=21).contains(&score));
    // Our own output and the usual test sets have a score after the moves: it is not a move.
    let moves = match fields.filter(|field| !field.is_empty()).collect::<Vec<_>>()[..] {
        [moves, score] if is_score(score) && (moves.len() > 1 || !score.starts_with(is_column)) => {
            moves
        }
        _ => line,
    };
    let game = scripts::parse(moves).map_err(|error| error.to_string())?;
    match game.board().winner() {
        Some(seat) => Err(format!("the game is already won, by seat {seat}")),
        None => Ok(game),
    }
}

fn is_column(character: char) -> bool {
    ('1'..='7').contains(&character)
}
