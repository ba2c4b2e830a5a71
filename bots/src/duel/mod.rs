//! `connect4-bots match`: which of two engines is the stronger.

mod options;
mod report;
mod review;
mod standing;
mod table;
mod text;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::process::ExitCode;

use connect4_bots_common::terminal::warn;
use futures_util::future::{join_all, try_join};
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;

pub(crate) use self::options::Options;
use self::report::Report;
use self::standing::Standing;
use self::table::Table;
use crate::contest::{self, Need, Openings, Side};
use crate::engines;

pub(crate) fn run(options: Options) -> Result<ExitCode, String> {
    for side in Side::BOTH {
        if let Some(handicap) = options.spec(side).handicap(options.terms.rules()) {
            warn(&format!("{side:?} {handicap}"));
        }
    }
    let report = engines::host(async |interrupts| play(&options, interrupts).await)?;
    contest::print(&match options.terms.json {
        true => serde_json::to_string(&report).map_err(|error| error.to_string())? + "\n",
        false => text::render(&report),
    })?;
    Ok(if report.interrupted { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn play(options: &Options, mut interrupts: mpsc::Receiver<()>) -> Result<Report, String> {
    let mut standing = Standing::new(options);
    let (openings, needs) = tokio::select! {
        prepared = prepare(options) => prepared?,
        _ = interrupts.recv() => return Ok(Report::new(standing, true)),
    };
    let (pairs, needs_empty_board) = (options.games / 2, needs.iter().any(Option::is_some));
    (standing.needs, standing.misleads) = (needs, needs_empty_board && openings.mislead());
    let concurrency = options.terms.concurrency().min(pairs);
    let mut tables = Vec::from_iter((0..concurrency).map(|_| Table::new(options)));
    let deal = &RefCell::new((0..pairs).map(|it| (it, openings.of_pair(it, needs_empty_board))));
    let mut finished = stream::select_all(tables.iter_mut().map(|table| {
        Box::pin(stream::unfold(table, move |table| async move {
            let (index, opening) = deal.borrow_mut().next()?;
            Some(((index, table.play_pair(index, opening).await), table))
        }))
    }));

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
            standing.count(pair)?;
            if standing.sprt().is_some_and(|sprt| sprt.accepted.is_some()) {
                break 'playing false;
            }
        }
    };
    drop(finished);
    join_all(tables.into_iter().flat_map(|table| table.engines).map(|it| it.dismiss())).await;
    Ok(Report::new(standing, interrupted))
}

async fn prepare(options: &Options) -> Result<(Openings, [Option<Need>; 2]), String> {
    let openings = Openings::choose(&options.terms, options.games / 2).await?;
    let examine =
        async |side| match contest::examine(options.spec(side), &openings, &options.terms).await {
            Err(failure) if failure.is_final() => Err(options.blame(side, failure)),
            found => Ok(found.unwrap_or(Some(Need::FailsEarly))),
        };
    let needs = try_join(examine(Side::A), examine(Side::B)).await?;
    Ok((openings, needs.into()))
}
