//! One load: sets the games up, measures, and lets them finish.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use connect4_bots_common::fault::{Cause, Fault};
use connect4_bots_common::format::round;
use connect4_bots_common::runtime::cannot_start;
use fastrand::Rng;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::alarms::Timer;
use crate::arena::Arena;
use crate::options::Options;
use crate::people::{self, Matches};
use crate::probe::{self, Usage};
use crate::report::Report;
use crate::room::Room;
use crate::run::Run;
use crate::shared::{Shared, Window};
use crate::tally::{StageTally, Tally};
use crate::threads::Threads;
use crate::timeline::Timeline;
use crate::times::Times;
use crate::{clock_check, table};

/// Open files that are not sockets to the server.
const OTHER_FILES: u64 = 32;
/// How long a run that was cut short waits for the answers on their way.
const HURRY: Duration = Duration::from_secs(1);

/// Every socket is closed by the time that it returns, or a moment after.
pub(crate) async fn hold(
    options: Options,
    run: &Arc<Run>,
    interrupts: &mut mpsc::Receiver<()>,
) -> Result<Report, String> {
    let threads = Threads::start(&options).map_err(cannot_start)?;
    let shared = Arc::new(Shared::new(options, run.clone(), threads.spectators.handle().clone()));
    let report = match launch(&shared, &threads) {
        Ok(tables) => Ok(measure(&shared, &threads, tables, interrupts).await),
        Err(error) => Err(cannot_start(error)),
    };
    // A lookup of a host name cannot be cancelled, and must not hold the report back.
    threads.players.shutdown_background();
    threads.spectators.shutdown_background();
    report
}

fn launch(shared: &Arc<Shared>, threads: &Threads) -> std::io::Result<JoinSet<Option<Box<Room>>>> {
    let (options, mut tables) = (&shared.options, JoinSet::new());
    let (sockets, needed) = (options.sockets(), options.sockets() + OTHER_FILES);
    if let Some(limit) = rlimit::increase_nofile_limit(u64::MAX).ok().filter(|&it| it < needed) {
        let what = format!("{sockets} sockets need {needed} open files, and the limit is {limit}");
        shared.fail_set_up(Fault::new(Cause::OutOfFiles, what));
        return Ok(tables);
    }
    let _on_the_players_threads = threads.players.enter();
    let (timer, ringer) = (Timer::new()?, shared.clone());
    tokio::spawn(async move { ringer.alarms.ring(timer).await });
    if options.has_event() {
        tokio::spawn(open_arena(shared.clone()));
    }
    let (mut rng, matches) = (Rng::with_seed(options.seed), Arc::new(Matches::new()));
    for index in 0..options.games {
        tables.spawn(table::keep_playing(shared.clone(), index, rng.fork(), matches.clone()));
    }
    for index in 0..options.visitors() {
        shared.spectator_threads.spawn(people::keep_visiting(shared.clone(), index, rng.fork()));
    }
    Ok(tables)
}

async fn open_arena(shared: Arc<Shared>) {
    match Arena::open(&shared.options, &shared.run).await {
        Ok(arena) => _ = shared.arena.set(arena),
        Err(fault) => shared.fail_set_up(fault),
    }
}

async fn measure(
    shared: &Arc<Shared>,
    threads: &Threads,
    mut tables: JoinSet<Option<Box<Room>>>,
    interrupts: &mut mpsc::Receiver<()>,
) -> Report {
    let options = &shared.options;
    let mut timeline = Timeline::new(shared);
    let (mut busy_before, mut counters_before) = (threads.busy(), None);
    let planned = async {
        drop(shared.ready.acquire_many(options.games_to_set_up()).await);
        // Leaves time to wake every game, so that the first moves are not late.
        let start = Instant::now() + Duration::from_micros(10) * (options.games + 500);
        let start = start.max(shared.epoch + options.ramp_up);
        let end = start + options.duration;
        let stages = options.stages.iter().flat_map(|stages| stages.iter());
        let stages = stages.map(|stage| StageTally {
            end: start + stage.end(),
            latency: Times::default(),
            errors: 0,
            sockets: None,
        });
        shared.tally.lock().stages = stages.collect();
        shared.window.send_replace(Window { start: Some(start), end: Some(end) });
        tokio::time::sleep_until(start.into()).await;
        busy_before = threads.busy();
        shared.tally.lock().activity.restart();
        let counters = tokio::time::timeout_at(end.into(), probe::read_counters(options));
        let reading = async { counters_before = counters.await.ok().flatten() };
        tokio::join!(reading, count_sockets_by_stage(shared));
        tokio::time::sleep_until(end.into()).await;
    };
    let (cut_short, mut interrupted) = tokio::select! {
        () = planned => (false, false),
        () = shared.set_up_failed.notified() => (true, false),
        _ = interrupts.recv() => (true, true),
        never = timeline.keep() => match never {},
    };
    let (busy_after, activity) = (threads.busy(), shared.tally.lock().activity);
    if cut_short {
        shared.window.send_modify(|window| window.end = Some(Instant::now()));
    }
    shared.end();
    timeline.close();

    let mut usage = None;
    let read_usage = async {
        if let Some(before) = &counters_before {
            let after = probe::read_counters(options).await;
            usage = after.and_then(|after| Usage::between(before, &after));
        }
    };
    let all_done = async {
        let mut rooms = Vec::new();
        while let Some(room) = tables.join_next().await {
            rooms.push(room.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic())));
        }
        rooms
    };
    let finish = async {
        drop(tokio::join!(read_usage, all_done));
        check_afterwards(shared, cut_short).await;
    };
    tokio::select! {
        () = finish => {}
        () = tokio::time::sleep(HURRY), if cut_short => {}
        _ = interrupts.recv() => interrupted = true,
        never = timeline.keep() => match never {},
    }

    let mut tally = Tally { activity, ..shared.tally.lock().clone() };
    for (fault, _) in &mut tally.faults {
        fault.detail = options.headers.hide_in(&fault.detail);
    }
    let Window { start, end } = shared.window();
    let measured = start.zip(end.max(tally.last_arrival)).map(|(start, end)| end - start);
    // A set-up that fails after a while may have failed because of the tool.
    let watched = measured.unwrap_or(shared.epoch.elapsed().max(Duration::from_secs(2)));
    let share =
        |busy: Duration| if watched.is_zero() { 0.0 } else { busy.div_duration_f64(watched) };
    Report {
        options: options.clone(),
        run: shared.run.clone(),
        tally,
        event: shared.arena.get().map(|arena| arena.code),
        interrupted,
        unsettled: tables.len() as u64,
        setup_s: start.map(|start| round((start - shared.epoch).as_secs_f64())),
        duration_s: measured.unwrap_or_default().as_secs_f64(),
        spectator_states: shared.spectator_states.load(Relaxed),
        busy: [0, 1]
            .map(|it| round(share(busy_after[it].saturating_sub(busy_before[it]))).min(1.0)),
        usage,
        timeline: timeline.points,
        capacity: None,
        baseline: None,
        clean_up: None,
    }
}

async fn count_sockets_by_stage(shared: &Shared) {
    let ends = Vec::from_iter(shared.tally.lock().stages.iter().map(|stage| stage.end));
    for (index, end) in ends.into_iter().enumerate() {
        tokio::time::sleep_until(end.into()).await;
        shared.tally.lock().stages[index].sockets = Some(shared.sockets.load(Relaxed));
    }
}

/// The checks that would disturb the measured time. A run that has failed already needs none.
async fn check_afterwards(shared: &Arc<Shared>, cut_short: bool) {
    let Shared { options, run, .. } = &**shared;
    let checks = async {
        if let Some(arena) = shared.arena.get() {
            arena.end(options).await;
        }
        if cut_short || shared.tally.lock().errors() > 0 {
            return Ok(());
        }
        if let Some(arena) = shared.arena.get() {
            arena.audit(options).await?;
        }
        if options.has_clocks() && run.clock_check.get().is_none() {
            let _ = run.clock_check.set(clock_check::run(shared).await?);
        }
        Ok(())
    };
    if let Err(fault) = checks.await {
        shared.tally.lock().fail(fault);
    }
}
