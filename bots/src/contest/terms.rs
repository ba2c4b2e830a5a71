//! The flags that `match` and `tournament` share.

use std::convert::Infallible;
use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use connect4_bots_client::Endpoint;
use connect4_bots_common::arguments::DEFAULT_URL;
use connect4_bots_common::rules::BoardFlags;
use connect4_bots_common::scripts::Numbering;
use connect4_protocol::{Game, Rules, Size};

use super::drawn;
use crate::engines::Timing;

#[derive(Args)]
pub(crate) struct Terms {
    /// Where games begin: at drawn openings, on the empty board, or at the lines of a file
    /// [default: drawn, but empty for a Kaggle agent that needs it]
    ///
    /// A file's lines are used in order, and from the top again if they run out. `solve --help`
    /// describes the file.
    #[arg(long, value_name = "drawn|empty|FILE", value_parser = beginning)]
    pub(super) openings: Option<Beginning>,
    #[command(flatten)]
    pub(super) numbering: Numbering,
    #[command(flatten)]
    pub(crate) timing: Timing,
    /// Chooses the openings, and the moves of levels and Kaggle agents
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Games at once [default: one for each core]
    ///
    /// Lower it for engines that use several threads.
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZero<usize>>,
    /// The server that the links to analyse lead to. Nothing connects to it
    #[arg(long, default_value = DEFAULT_URL)]
    url: Endpoint,
    /// Print one JSON object instead of text
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    board: BoardFlags,
}

#[derive(Clone, PartialEq)]
pub(super) enum Beginning {
    Drawn,
    Empty,
    File(PathBuf),
}

impl Terms {
    pub(crate) fn rules(&self) -> Rules {
        self.board.rules()
    }

    pub(crate) fn concurrency(&self) -> usize {
        self.concurrency.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    /// Both sides have one seed for both games, so a level scores exactly half against itself.
    pub(crate) fn seed_of_pair(&self, index: usize) -> u64 {
        fastrand::Rng::with_seed(self.seed).u64(..).wrapping_add(index as u64)
    }

    pub(crate) fn site(&self) -> String {
        self.url.site()
    }

    /// The analysis of a game, after `ply` moves.
    pub(crate) fn link(&self, game: &Game, ply: usize) -> String {
        let (site, rules) = (self.site(), game.rules());
        let mut link = format!("{site}/analysis?moves={game}&ply={ply}");
        link.extend((rules.size() != Size::CLASSIC).then(|| format!("&board={}", rules.size())));
        link.extend(rules.pop_out().then_some("&pop_out"));
        link
    }
}

fn beginning(text: &str) -> Result<Beginning, Infallible> {
    Ok(match text {
        "drawn" => Beginning::Drawn,
        "empty" => Beginning::Empty,
        file => Beginning::File(file.into()),
    })
}

/// Reads `--games`.
pub(crate) fn games(text: &str) -> Result<usize, String> {
    let most = 2 * drawn::MOST;
    match text.parse::<usize>() {
        Ok(games) if games > most => {
            Err(format!("the most is {most}, since no opening is used twice"))
        }
        Ok(games @ 1..) if games.is_multiple_of(2) => Ok(games),
        _ => Err("give an even number, since each opening is played from both sides".into()),
    }
}
