use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use connect4_bots_common::terminal::warn;
use connect4_bots_common::{scripts, secret};
use connect4_bots_load as load;

use crate::{duel, play, solve, tournament};

/// Bots and a load tool for a connect4 server.
#[derive(Parser)]
#[command(name = "connect4-bots")]
pub(crate) enum Command {
    /// Keep many games going, check every state, and report throughput and latency
    Load(Box<load::Options>),
    /// Play two engines against each other, with no server, and say which is stronger
    ///
    /// An engine is a level (random, easy, medium, hard or perfect), kaggle:FILE for a Kaggle ConnectX
    /// agent or its archive, or a command. A command stays running, reads one line such as
    /// {"moves": "4453", "time_ms": 2000} for each move, and prints a column from 1 to 7.
    /// Under other rules the line has "rules" too, and a pop is answered with its letter.
    Match(Box<duel::Options>),
    /// Play a match between each two of many engines, and rank them by Elo
    ///
    /// It takes engines as `match` does, and folders of Kaggle submissions. After an interruption,
    /// the same command goes on where it stopped.
    Tournament(Box<tournament::Options>),
    /// Put a bot online: for one game, for an event, or to stay
    Play(Box<play::Options>),
    /// Read one move string a line, and print each with its exact score
    ///
    /// The score is for the side to move: 0 for a draw, else ±(22 − the discs that the winner has
    /// played at the end). On any board a win is (the cells + 1 − the discs before the winning
    /// move) / 2, and in PopOut it is 201 − the winner's moves from here.
    #[command(after_long_help = scripts::HELP)]
    Solve(solve::Options),
}

/// Runs the command line.
pub fn main(version: &'static str) -> ExitCode {
    let arguments = Command::command().version(version).get_matches();
    let command = Command::from_arg_matches(&arguments).unwrap_or_else(|error| error.exit());
    let outcome = secret::check_randomness().and_then(|()| match command {
        Command::Load(options) => load::run(*options),
        Command::Match(options) => duel::run(*options),
        Command::Tournament(options) => tournament::run(*options),
        Command::Play(options) => play::run(*options),
        Command::Solve(options) => solve::run(&options),
    });
    outcome.unwrap_or_else(|cause| {
        warn(&format!("connect4-bots: {cause}"));
        ExitCode::FAILURE
    })
}
