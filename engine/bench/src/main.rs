//! Checks and times the solver, with no book, on files of `MOVES SCORE` lines or on empty boards.

mod boards;
mod player;

use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use std::{env, fs};

use connect4_engine::Engine;
use connect4_protocol::Game;

const USAGE: &str = "usage: connect4-engine-bench [--alone] FILE...
       connect4-engine-bench --empty [--pop-out] BOARD...
       connect4-engine-bench --play BOARD MILLISECONDS";
const TABLE_BYTES: usize = 16 << 20;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let (flags, rest): (Vec<_>, Vec<_>) =
        arguments.iter().map(String::as_str).partition(|it| it.starts_with('-'));
    let outcome = match (&flags[..], &rest[..]) {
        ([] | ["--alone"], [_, ..]) => each(&rest, |path| measure(path, flags.is_empty())),
        (["--empty"] | ["--empty", "--pop-out"], [_, ..]) => each(&rest, |size| {
            boards::solve(size.parse()?, flags.len() == 2, TABLE_BYTES);
            Ok(())
        }),
        (["--play"], [size, time]) => play(size, time),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn each(arguments: &[&str], run: impl Fn(&str) -> Outcome<()>) -> Outcome<()> {
    arguments.iter().try_for_each(|it| run(it).map_err(|error| format!("{it}: {error}").into()))
}

fn play(size: &str, milliseconds: &str) -> Outcome<()> {
    let time = milliseconds.parse().map_err(|_| format!("{milliseconds} is not a whole number"))?;
    player::play(size.parse()?, Duration::from_millis(time), TABLE_BYTES)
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
