//! Checks and times the solver, with no book, on files of `MOVES SCORE` lines.

use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs};

use connect4_engine::Engine;
use connect4_protocol::Game;

const USAGE: &str = "usage: connect4-engine-bench [--alone] FILE...";
const TABLE_BYTES: usize = 16 << 20;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let (flags, paths): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|a| a.starts_with('-'));
    if paths.is_empty() || flags.iter().any(|flag| flag != "--alone") {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    }
    for path in paths {
        if let Err(error) = measure(&path, flags.is_empty()) {
            eprintln!("{path}: {error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

/// The solvers take turns line by line, so a noisy machine slows both. Each starts every line
/// with an empty table, and emptying it is not timed.
fn measure(path: &str, with_peer: bool) -> Outcome<()> {
    let text = fs::read_to_string(path)?;
    let mut engine = Engine::new(TABLE_BYTES);
    let mut peer = with_peer.then(connect_four_ai::Solver::empty);
    let (mut ours, mut theirs, mut lines) = (Duration::ZERO, Duration::ZERO, 0);
    for line in text.lines() {
        lines += 1;
        let mut solve = || -> Outcome<()> {
            let (moves, score) = line.split_once(' ').ok_or("expected MOVES SCORE")?;
            let (board, score) = (moves.parse::<Game>()?.board(), score.trim().parse()?);
            engine.clear();
            ours += timed("connect4-engine", score, || engine.score(board))?;
            if let Some(peer) = &mut peer {
                let position = connect_four_ai::Position::from_moves(moves)?;
                peer.reset();
                theirs += timed("connect-four-ai", score, || peer.solve(&position).into())?;
            }
            Ok(())
        };
        solve().map_err(|error| format!("line {lines}: {error}"))?;
    }
    if lines == 0 {
        return Err("the file is empty".into());
    }
    print!("{path}: {lines} right, mean {:.2?}", ours / lines);
    if with_peer {
        let ratio = ours.div_duration_f64(theirs);
        print!(", connect-four-ai {:.2?}, ratio {ratio:.2}", theirs / lines);
    }
    println!();
    Ok(())
}

fn timed(solver: &str, expected: i16, solve: impl FnOnce() -> i16) -> Outcome<Duration> {
    let start = Instant::now();
    match solve() {
        score if score == expected => Ok(start.elapsed()),
        score => Err(format!("{solver} scores {score}, not {expected}").into()),
    }
}
