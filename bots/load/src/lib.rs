//! `connect4-bots load`: runs one trial or a search, cleans up, and reports.

mod alarms;
mod arena;
mod browser;
mod chat;
mod cleanup;
mod clock_check;
mod crowd;
#[cfg(feature = "fuzzing")]
pub mod fuzz;
mod habits;
mod headers;
mod link;
mod lobbies;
mod openings;
mod options;
mod pair;
mod people;
mod probe;
mod replica;
mod report;
mod room;
mod run;
mod search;
mod seating;
mod shared;
mod shift;
mod socket;
mod stages;
mod standings;
mod steady;
mod table;
mod tally;
mod threads;
mod timeline;
mod times;
mod timesheet;
mod trial;
mod witness;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use connect4_bots_common::arguments::refuse;
use connect4_bots_common::files::{check_writable, save};
use connect4_bots_common::runtime::{self, cannot_start};
use connect4_bots_common::scripts::{self, Notation};
use connect4_protocol::Game;

use self::cleanup::Cleaner;
pub use self::options::Options;
use self::probe::Profile;
use self::report::{Baseline, Report};
use self::run::Run;

const UNFINISHED: &str = "The run did not get as far as its report.";

/// Runs the command.
pub fn run(mut options: Options) -> Result<ExitCode, String> {
    if let Err(conflict) = options.settle() {
        return Ok(refuse(&conflict));
    }
    let write_failure = |cause| save(options.junit.as_deref(), || report::junit_of_failure(cause));
    // This stands if the run is killed.
    write_failure(UNFINISHED)?;
    let report = match measure(&options) {
        Ok(report) => report,
        Err(cause) => return write_failure(&cause).and(Err(cause.clone())),
    };
    let printed =
        if options.json { format!("{}\n", report::json(&report)) } else { report::text(&report) };
    let printed = io::stdout().write_all(printed.as_bytes());
    if options.json && !report.passed() {
        let _ = io::stderr().write_all(report::failures(&report).as_bytes());
    }
    let page = save(options.report.as_deref(), || report::html(&report));
    save(options.junit.as_deref(), || report::junit(&report)).and(page)?;
    printed.map_err(|error| format!("cannot print the report: {error}"))?;
    Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn measure(options: &Options) -> Result<Report, String> {
    let rules = options.rules();
    let read = |path| scripts::read(path, Notation { numbering: options.numbering, rules });
    let scripts = options.scripts.as_deref().map(read).transpose()?.unwrap_or_default();
    let baseline =
        options.baseline.as_deref().map(|path| Baseline::read(path, rules)).transpose()?;
    options.report.as_deref().map(check_writable).transpose()?;
    let mut report = runtime::block_on(conduct(options, scripts))?;
    if let Some(baseline) = baseline {
        report.baseline = Some(baseline.compare(&report::json(&report), options.max_regression));
    }
    Ok(report)
}

async fn conduct(options: &Options, scripts: Vec<Game>) -> Result<Report, String> {
    let cleaner = if options.clean_up { Some(Cleaner::new(options).await?) } else { None };
    let run = Arc::new(Run::new(scripts, Profile::ask(options).await));
    let mut interrupts = runtime::interrupts().map_err(cannot_start)?;
    let mut report = if options.find_capacity {
        search::run(options, &run, &mut interrupts).await?
    } else {
        trial::hold(options.clone(), &run, &mut interrupts).await?
    };
    if let Some(cleaner) = cleaner {
        report.clean_up = Some(cleaner.delete(&run, interrupts.recv()).await);
    }
    Ok(report)
}
