//! `connect4-bots load`: sets the games up, measures, lets them finish, and reports.

mod alarms;
mod crowd;
mod options;
mod pair;
mod replica;
mod report;
mod shared;
mod table;
mod tally;
mod threads;
mod timeline;
mod witness;

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use self::alarms::Timer;
pub(crate) use self::options::Options;
use self::report::{Measured, Report};
use self::shared::{Shared, Window};
use self::table::Table;
use self::threads::Threads;
use self::timeline::Timeline;
use crate::fault::{Cause, Fault};
use crate::scripts;

/// Open files that are not sockets to the server.
const OTHER_FILES: u64 = 32;
/// How long a run that was cut short waits for the answers on their way.
const HURRY: Duration = Duration::from_secs(1);

pub(crate) fn run(options: Options) -> Result<ExitCode, String> {
    let read = |path| scripts::read(path, options.numbering);
    let scripts = options.scripts.as_deref().map(read).transpose()?.unwrap_or_default();
    let unwritable = |path: &Path, error| format!("cannot write {}: {error}", path.display());
    if let Some(path) = &options.report {
        // Found out now, and not after an hour's run.
        OpenOptions::new().create(true).append(true).open(path).map_err(|e| unwritable(path, e))?;
    }
    let (shared, report) =
        measure(options, scripts).map_err(|error| format!("cannot start: {error}"))?;
    let printed = if shared.options.json {
        serde_json::to_string(&report).map_err(|error| error.to_string())? + "\n"
    } else {
        report::text(&report)
    };
    let printed = io::stdout().write_all(printed.as_bytes());
    if shared.options.json && !report.passed {
        let _ = io::stderr().write_all(report::failures(&report).as_bytes());
    }
    if let Some(path) = &shared.options.report {
        fs::write(path, report::html(&report)).map_err(|error| unwritable(path, error))?;
    }
    printed.map_err(|error| format!("cannot print the report: {error}"))?;
    Ok(if report.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn measure(
    options: Options,
    scripts: Vec<connect4_protocol::Game>,
) -> io::Result<(Arc<Shared>, Report)> {
    let enough_files = raise_file_limit(&options);
    let threads = Threads::start(&options)?;
    let shared = Arc::new(Shared::new(options, scripts, threads.spectators.handle().clone()));
    let report = threads.players.block_on(async {
        let (timer, ringer) = (Timer::new()?, shared.clone());
        tokio::spawn(async move { ringer.alarms.ring(timer).await });
        io::Result::Ok(conduct(&shared, &threads, enough_files, interrupts()?).await)
    })?;
    // A lookup of a host name cannot be cancelled, and must not hold the report back.
    threads.players.shutdown_background();
    threads.spectators.shutdown_background();
    Ok((shared, report))
}

async fn conduct(
    shared: &Arc<Shared>,
    threads: &Threads,
    enough_files: Result<(), Fault>,
    mut interrupts: mpsc::Receiver<()>,
) -> Report {
    let options = &shared.options;
    let mut tables = JoinSet::new();
    if let Err(fault) = enough_files {
        shared.fail(fault);
        shared.doomed.notify_one();
    } else {
        let mut rng = Rng::with_seed(options.seed);
        for index in 0..options.games {
            tables.spawn(Table::new(shared.clone(), index, rng.fork()).run());
        }
    }

    let mut timeline = Timeline::new(shared);
    let mut busy_before = threads.busy();
    let planned = async {
        drop(shared.ready.acquire_many(options.games).await);
        // Leaves time to wake every game, so that the first moves are not late.
        let start = Instant::now() + Duration::from_micros(10) * (options.games + 500);
        let start = start.max(shared.epoch + options.ramp_up);
        let end = start + options.duration;
        shared.window.send_replace(Window { start: Some(start), end: Some(end) });
        tokio::time::sleep_until(start.into()).await;
        busy_before = threads.busy();
        tokio::time::sleep_until(end.into()).await;
    };
    let ending = async {
        tokio::select! {
            () = planned => (false, false),
            () = shared.doomed.notified() => (true, false),
            _ = interrupts.recv() => (true, true),
        }
    };
    let (cut_short, mut interrupted) = timeline.during(shared, ending).await;
    let busy_after = threads.busy();
    if cut_short {
        shared.window.send_modify(|window| window.end = Some(Instant::now()));
    }
    shared.alarms.release();
    timeline.close(shared);

    let mut rooms = Vec::new();
    let finishing = async {
        let all_done = async {
            while let Some(room) = tables.join_next().await {
                rooms.push(
                    room.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())),
                );
            }
        };
        tokio::select! {
            () = all_done => {}
            () = tokio::time::sleep(HURRY), if cut_short => {}
            _ = interrupts.recv() => interrupted = true,
        }
    };
    timeline.during(shared, finishing).await;
    let busy = [0, 1].map(|kind| busy_after[kind].saturating_sub(busy_before[kind]));
    let (unsettled, timeline) = (tables.len() as u64, timeline.finish());
    Report::new(shared, Measured { interrupted, unsettled, busy, timeline })
}

fn raise_file_limit(options: &Options) -> Result<(), Fault> {
    let sockets = options.sockets();
    let needed = sockets + OTHER_FILES;
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(limit) if limit < needed => {
            let what =
                format!("{sockets} sockets need {needed} open files, and the limit is {limit}");
            Err(Fault::new(Cause::OpenFiles, what))
        }
        _ => Ok(()),
    }
}

/// Ctrl-C and, where there is one, SIGTERM.
fn interrupts() -> io::Result<mpsc::Receiver<()>> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    let (sender, interrupts) = mpsc::channel(1);
    for mut signal in signals {
        let sender = sender.clone();
        tokio::spawn(async move {
            while signal.recv().await.is_some() && sender.send(()).await.is_ok() {}
        });
    }
    Ok(interrupts)
}
