//! `connect4-bots tournament`: a match between each two of many engines, and one table of them all.

mod csv;
mod director;
mod entries;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
mod html;
mod journal;
mod options;
mod pool;
mod rating;
mod report;
mod results;
mod schedule;
mod text;

use std::process::ExitCode;

use connect4_bots_common::arguments::refuse;
use connect4_bots_common::files::{check_writable, save};
use connect4_bots_common::format::count;
use connect4_bots_common::terminal::warn;
use tokio::sync::mpsc;

use self::director::Director;
use self::entries::Field;
use self::journal::Journal;
pub(crate) use self::options::Options;
use self::report::Report;
use crate::contest::{self, Openings};
use crate::engines;

/// The fit takes the cube of the first, and every game is held in memory.
const MOST_ENTRIES: usize = 300;
const MOST_GAMES: usize = 500_000;

pub(crate) fn run(options: Options) -> Result<ExitCode, String> {
    let field = match gather(&options) {
        Ok(field) => field,
        Err(cause) => return Ok(refuse(&cause)),
    };
    let mut journal = Journal::open(&options)?;
    let report =
        engines::host(async |interrupts| play(&options, field, &mut journal, interrupts).await);
    let report = report.and_then(|report| publish(&report, &options).map(|()| report));
    let is_over = report.as_ref().is_ok_and(|report| !report.interrupted);
    journal.close(is_over);
    match report? {
        Report { interrupted: true, .. } => {
            Err("interrupted. The same command, in this folder, goes on from here.".into())
        }
        report if report.engines.iter().all(|row| row.elo.is_none()) => {
            Err("no two of the entries could play.".into())
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Also sees that the reports can be written, before hours are spent on them.
fn gather(options: &Options) -> Result<Field, String> {
    let field = Field::gather(&options.engines, options.terms.rules())?;
    let entries = field.entries.len();
    if !(2..=MOST_ENTRIES).contains(&entries) {
        return Err(format!(
            "a tournament takes 2 to {MOST_ENTRIES} entries, and this has {entries}. \
             In a folder, an entry is a .py file, a .tar.gz, a .zip, or a folder that holds one."
        ));
    }
    let games = entries * (entries - 1) / 2 * options.games;
    if games > MOST_GAMES {
        let [games, most] = [games, MOST_GAMES].map(|it| count(it as u64));
        return Err(format!("that makes {games} games, and the most is {most}. Lower --games."));
    }
    options.csv.iter().chain(&options.html).try_for_each(|path| check_writable(path))?;
    Ok(field)
}

async fn play(
    options: &Options,
    field: Field,
    journal: &mut Journal,
    mut interrupts: mpsc::Receiver<()>,
) -> Result<Report, String> {
    let specs =
        field.entries.iter().filter_map(|entry| Some((&entry.name, entry.spec.as_ref().ok()?)));
    for (name, spec) in specs {
        if let Some(handicap) = spec.handicap(options.terms.rules()) {
            warn(&format!("{name} {handicap}"));
        }
    }
    let openings = tokio::select! {
        openings = Openings::choose(&options.terms, options.games / 2) => openings?,
        _ = interrupts.recv() => return Err("interrupted".into()),
    };
    let mut director = Director::new(options, &field.entries, &openings, journal);
    let interrupted = tokio::select! {
        biased;
        _ = interrupts.recv() => true,
        ended = director.run() => ended.map(|()| false)?,
    };
    let results = director.finish().await;
    Ok(Report::new(options, field, results, (openings.mislead(), interrupted)))
}

fn publish(report: &Report, options: &Options) -> Result<(), String> {
    contest::print(&match options.terms.json {
        true => serde_json::to_string(report).map_err(|error| error.to_string())? + "\n",
        false => text::render(report),
    })?;
    save(options.csv.as_deref(), || csv::render(report))?;
    save(options.html.as_deref(), || html::render(report, &options.terms))
}
