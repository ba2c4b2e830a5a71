use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;

use crate::{load, play, solve};

pub(crate) const DEFAULT_URL: &str = "ws://127.0.0.1:8080/ws";

/// Bots and a load tool for a connect4 server.
#[derive(Parser)]
#[command(name = "connect4-bots", version)]
enum Command {
    /// Keep many games going, check every state, and report throughput and latency
    Load(Box<load::Options>),
    /// Play one game against whoever is in a room, or in a quick match
    Play(Box<play::Options>),
    /// Read one move string a line, and print each with its exact score
    ///
    /// The score is for the side to move: 0 for a draw, else ±(22 − the discs that the winner has
    /// played at the end).
    Solve,
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Load(options) => load::run(*options),
        Command::Play(options) => play::run(*options),
        Command::Solve => solve::run(),
    };
    outcome.unwrap_or_else(|cause| {
        let _ = writeln!(io::stderr(), "connect4-bots: {cause}");
        ExitCode::FAILURE
    })
}

/// A time with its unit, such as `250ms` or `1m30s`. The limit keeps sums of times from overflowing.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(time) if time > Duration::from_secs(30 * 86_400) => Err("the most is 30 days".into()),
        Ok(time) => Ok(time),
        Err(_) => Err("write a time with its unit, such as 250ms, 10s or 5m".into()),
    }
}
