//! `connect4-bots match`: which of two engines is the stronger.

mod game;
mod openings;
mod progress;
mod report;
mod review;
mod statistics;
mod text;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZero;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use self::game::{Pair, Side, Table};
use self::progress::Progress;
use self::report::Report;
use self::statistics::Hypotheses;
use crate::arguments::DEFAULT_URL;
use crate::client::endpoint::Endpoint;
use crate::engines::{self, Spec, Timing};

#[derive(Args)]
pub(crate) struct Options {
    /// The engine under test: a level, kaggle:FILE.py, or a command in quotes
    a: Spec,
    /// The engine to compare it with
    b: Spec,
    /// How many games to play at most. Each opening takes two
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = games)]
    games: usize,
    #[command(flatten)]
    timing: Timing,
    /// Chooses the openings, and the levels' moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Stop once it is clear whether A is nearer ELO0 or ELO1 stronger than B, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Hypotheses>,
    /// Games at once [default: one for each core]
    #[arg(long, value_name = "N")]
    concurrency: Option<NonZero<usize>>,
    /// How many of the games to solve for thrown-away wins and draws. This is slow, and 0 skips it
    #[arg(long, value_name = "GAMES", default_value_t = 40)]
    review: usize,
    /// The server that the links to analyse lead to. Nothing connects to it
    #[arg(long, default_value = DEFAULT_URL)]
    url: Endpoint,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
}

impl Options {
    fn spec(&self, side: Side) -> &Spec {
        match side {
            Side::A => &self.a,
            Side::B => &self.b,
        }
    }
}

pub(crate) fn run(options: Options) -> Result<ExitCode, String> {
    let options = Arc::new(options);
    let (pairs, interrupted) = engines::host(async |interrupts| play(&options, interrupts).await)?;
    let report = Report::new(&options, pairs, interrupted);
    let printed = match options.json {
        true => serde_json::to_string(&report).map_err(|error| error.to_string())? + "\n",
        false => text::render(&report),
    };
    match io::stdout().write_all(printed.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(if interrupted { ExitCode::FAILURE } else { ExitCode::SUCCESS }),
    }
}

/// The pairs that count, and whether a signal cut the match short.
async fn play(
    options: &Arc<Options>,
    mut interrupts: mpsc::Receiver<()>,
) -> Result<(Vec<Pair>, bool), String> {
    let mut openings = openings::choose(options.games / 2, options.seed).into_iter().enumerate();
    let concurrency = options.concurrency.or(std::thread::available_parallelism().ok());
    let mut in_play = JoinSet::new();
    let (stop, stopping) = watch::channel(());
    let mut deal = |in_play: &mut JoinSet<_>, mut table: Table| match openings.next() {
        Some((index, opening)) => {
            let mut stopping = stopping.clone();
            in_play.spawn(async move {
                let pair = tokio::select! {
                    pair = table.play_pair(index, opening) => pair,
                    _ = stopping.changed() => Err("the match is over".into()),
                };
                (pair, index, table)
            });
            None
        }
        None => Some(table),
    };
    for _ in 0..concurrency.map_or(1, NonZero::get).min(options.games / 2) {
        deal(&mut in_play, Table::new(options.clone()));
    }

    let mut progress = Progress::new(options);
    // Pairs count in the order dealt, so that an early stop does not favour quick games.
    let (mut counted, mut early) = (Vec::new(), BTreeMap::new());
    let mut leaving = JoinSet::new();
    let interrupted = 'playing: loop {
        let finished = tokio::select! {
            biased;
            _ = interrupts.recv() => break true,
            finished = in_play.join_next() => finished,
        };
        let Some(finished) = finished else { break false };
        let (pair, index, table) = finished.map_err(|error| error.to_string())?;
        early.insert(index, pair?);
        if let Some(table) = deal(&mut in_play, table) {
            leaving.spawn(table.dismiss());
        }
        while let Some(pair) = early.remove(&counted.len()) {
            progress.count(&pair);
            counted.push(pair);
            if progress.is_decided() {
                break 'playing false;
            }
        }
    };
    stop.send_replace(());
    while let Some(Ok((.., table))) = in_play.join_next().await {
        leaving.spawn(table.dismiss());
    }
    leaving.join_all().await;
    Ok((counted, interrupted))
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
