//! `connect4-bots solve`: exact scores, from standard input to standard output.

use std::io::{self, Write};
use std::process::ExitCode;

use connect4_bots_common::scripts::{self, Entry, Numbering};
use connect4_bots_common::terminal::warn;
use connect4_engine::Engine;
use connect4_protocol::Game;

const TABLE_BYTES: usize = 32 << 20;

pub(crate) fn run(numbering: Numbering) -> Result<ExitCode, String> {
    let mut engine = Engine::with_books(TABLE_BYTES);
    let mut status = ExitCode::SUCCESS;
    let answer = |number, entry: Entry| match entry.and_then(not_yet_won) {
        Ok(game) => {
            writeln!(io::stdout(), "{} {}", numbering.write(&game), engine.score(game.board()))
        }
        Err(cause) => {
            status = ExitCode::FAILURE;
            writeln!(io::stderr(), "line {number}: {cause}")
        }
    };
    match scripts::each_entry(io::stdin().lock(), numbering, |note| warn(&note), answer) {
        // A reader such as `head` has had enough.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(status),
    }
}

fn not_yet_won(game: Game) -> Entry {
    match game.board().winner() {
        Some(seat) => Err(format!("the game is already won, by seat {seat}")),
        None => Ok(game),
    }
}
