//! `connect4-bots match`: which of two engines is the stronger.

mod game;
mod openings;
mod options;
mod progress;
mod report;
mod review;
mod statistics;
mod text;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZero;
use std::process::ExitCode;

use connect4_bots_common::terminal::warn;
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;

use self::game::{Side, Table};
pub(crate) use self::options::Options;
use self::progress::Standing;
use self::report::Report;
use crate::engines::{self, Solver};

pub(crate) fn run(options: Options) -> Result<ExitCode, String> {
    for side in Side::BOTH {
        if let Some(handicap) = side.spec(&options).handicap(options.rules()) {
            warn(&format!("{side:?} {handicap}"));
        }
    }
    let report = engines::host(async |interrupts| play(&options, interrupts).await)?;
    let printed = match options.json {
        true => serde_json::to_string(&report).map_err(|error| error.to_string())? + "\n",
        false => text::render(&report),
    };
    match io::stdout().write_all(printed.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(if report.interrupted { ExitCode::FAILURE } else { ExitCode::SUCCESS }),
    }
}

async fn play(options: &Options, mut interrupts: mpsc::Receiver<()>) -> Result<Report, String> {
    let (rules, pairs, seed) = (options.rules(), options.games / 2, options.seed);
    let search =
        Solver::new().start(move |it, stop| openings::choose(it, rules, (pairs, seed), stop));
    let openings = tokio::select! {
        openings = search => openings.map_err(|_| "the solver failed")??,
        _ = interrupts.recv() => return Ok(Report::new(Standing::new(options), true)),
    };
    let concurrency = options.concurrency.or(std::thread::available_parallelism().ok());
    let concurrency = concurrency.map_or(1, NonZero::get).min(openings.len());
    let mut tables = Vec::from_iter((0..concurrency).map(|_| Table::new(options)));
    let openings = &RefCell::new(openings.into_iter().enumerate());
    let mut finished = stream::select_all(tables.iter_mut().map(|table| {
        Box::pin(stream::unfold(table, move |table| async move {
            let (index, opening) = openings.borrow_mut().next()?;
            Some(((index, table.play_pair(index, opening).await), table))
        }))
    }));

    let mut standing = Standing::new(options);
    // Pairs count in the order dealt, so that an early stop does not favour quick games.
    let mut early = BTreeMap::new();
    let interrupted = 'playing: loop {
        let next = tokio::select! {
            biased;
            _ = interrupts.recv() => break true,
            next = finished.next() => next,
        };
        let Some((index, pair)) = next else { break false };
        early.insert(index, pair?);
        while let Some(pair) = early.remove(&(standing.games.len() / 2)) {
            standing.count(pair);
            if standing.sprt().is_some_and(|sprt| sprt.accepted.is_some()) {
                break 'playing false;
            }
        }
    };
    drop(finished);
    join_all(tables.into_iter().flat_map(|table| table.engines).map(|it| it.dismiss())).await;
    Ok(Report::new(standing, interrupted))
}
