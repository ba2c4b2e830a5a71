//! `connect4-bots load`: runs one trial or a search, cleans up, and reports.

mod alarms;
mod cleanup;
mod crowd;
mod habits;
mod link;
mod lobbies;
mod openings;
mod options;
mod page;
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
mod socket;
mod steady;
mod table;
mod talk;
mod tally;
mod threads;
mod timeline;
mod times;
mod timesheet;
mod trial;
mod witness;

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use connect4_bots_common::arguments::refuse;
use connect4_bots_common::runtime::{self, cannot_start};
use connect4_bots_common::scripts::{self, Notation};
use connect4_protocol::{Game, Start};

use self::cleanup::Cleaner;
pub use self::options::Options;
use self::probe::Profile;
use self::report::{Baseline, Report};
use self::run::Run;

/// Runs the command.
pub fn run(options: Options) -> Result<ExitCode, String> {
    let rules = options.rules();
    if options.scripts.is_some() && rules.start() == Start::Balanced {
        return Ok(refuse("--scripts begin on an empty board, and --start balanced does not"));
    }
    let read = |path| scripts::read(path, Notation { numbering: options.numbering, rules });
    let scripts = options.scripts.as_deref().map(read).transpose()?.unwrap_or_default();
    let baseline =
        options.baseline.as_deref().map(|path| Baseline::read(path, rules)).transpose()?;
    let unwritable = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    if let Some(path) = &options.report {
        // Found out now, and not after an hour's run.
        OpenOptions::new().create(true).append(true).open(path).map_err(|e| unwritable(path, e))?;
    }
    let mut report = runtime::block_on(conduct(&options, scripts))?;
    if let Some(baseline) = baseline {
        report.baseline = Some(baseline.compare(&report::json(&report), options.max_regression));
    }

    let printed =
        if options.json { format!("{}\n", report::json(&report)) } else { report::text(&report) };
    let printed = io::stdout().write_all(printed.as_bytes());
    if options.json && !report.passed() {
        let _ = io::stderr().write_all(report::failures(&report).as_bytes());
    }
    if let Some(path) = &options.report {
        fs::write(path, report::html(&report)).map_err(|error| unwritable(path, error))?;
    }
    printed.map_err(|error| format!("cannot print the report: {error}"))?;
    Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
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
        let rooms = std::mem::take(&mut *run.rooms.lock());
        report.clean_up = Some(cleaner.delete(rooms, interrupts.recv()).await);
    }
    Ok(report)
}
