use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::{load, play, solve};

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
