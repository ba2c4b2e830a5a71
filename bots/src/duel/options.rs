//! The flags of `match`.

use std::num::NonZero;

use clap::Args;
use connect4_bots_client::Endpoint;
use connect4_bots_common::arguments::DEFAULT_URL;
use connect4_bots_common::rules::BoardFlags;
use connect4_protocol::Rules;

use super::openings;
use super::statistics::Hypotheses;
use crate::engines::{Spec, Timing};

#[derive(Args)]
pub(crate) struct Options {
    /// The engine under test: a level, kaggle:FILE.py, or a command in quotes
    pub(super) a: Spec,
    /// The engine to compare it with
    pub(super) b: Spec,
    /// How many games to play at most. Each opening takes two
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = games)]
    pub(super) games: usize,
    #[command(flatten)]
    pub(super) timing: Timing,
    /// Chooses the openings, and the levels' moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    /// Stop once it is clear whether A is nearer ELO0 or ELO1 stronger than B, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub(super) sprt: Option<Hypotheses>,
    /// Games at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub(super) concurrency: Option<NonZero<usize>>,
    /// How many of the games to solve for thrown-away wins and draws. This is slow, and 0 skips it
    #[arg(long, value_name = "GAMES", default_value_t = 40)]
    pub(super) review: usize,
    /// The server that the links to analyse lead to. Nothing connects to it
    #[arg(long, default_value = DEFAULT_URL)]
    pub(super) url: Endpoint,
    /// Print one JSON object instead of text
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    board: BoardFlags,
}

impl Options {
    pub(super) fn rules(&self) -> Rules {
        self.board.rules()
    }
}

fn games(text: &str) -> Result<usize, String> {
    let most = 2 * openings::MOST;
    match text.parse::<usize>() {
        Ok(games) if games > most => {
            Err(format!("the most is {most}, since no opening is used twice"))
        }
        Ok(games @ 1..) if games.is_multiple_of(2) => Ok(games),
        _ => Err("give an even number, since each opening is played from both sides".into()),
    }
}
