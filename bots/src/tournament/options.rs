//! The flags of `tournament`.

use std::path::PathBuf;

use clap::Args;

use crate::contest::{self, Terms};

#[derive(Args)]
pub(crate) struct Options {
    /// A level, kaggle:FILE, a command in quotes, or a folder of Kaggle submissions
    #[arg(required = true, value_name = "ENGINE|FOLDER")]
    pub(super) engines: Vec<String>,
    /// How many games each two of them play. Each opening takes two
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = contest::games)]
    pub(super) games: usize,
    /// Write the table for a spreadsheet
    ///
    /// A name that would be taken for a formula or a number gets a ' in front.
    #[arg(long, value_name = "FILE")]
    pub(super) csv: Option<PathBuf>,
    /// Write a page with the tables, and a link to each game
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,
    /// Keep the games here for good, so that a later run plays only those of new or changed entries
    /// [default: connect4-tournament-….jsonl in the current folder, until the tournament is over]
    #[arg(long, value_name = "FILE")]
    pub(super) journal: Option<PathBuf>,
    #[command(flatten)]
    pub(super) terms: Terms,
}
