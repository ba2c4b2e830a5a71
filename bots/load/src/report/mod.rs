//! The outcome of a run. Its JSON form is a stable interface.

mod baseline;
pub(super) mod capacity;
mod html;
mod plot;
mod rows;
mod sections;
mod text;
mod tool;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use connect4_bots_common::fault::Cause;
use connect4_bots_common::format::{count, plural, round};
use serde::Serialize;

pub(super) use self::baseline::Baseline;
use self::baseline::Comparison;
use self::capacity::Capacity;
pub(super) use self::html::html;
use self::sections::{Outages, Server, Settings, Versions};
pub(super) use self::text::{failures, text};
use self::tool::Tool;
use super::Options;
use super::cleanup::Cleaned;
use super::probe::Usage;
use super::shared::{Shared, Window};
use super::tally::{Activity, Times};
use super::timeline::Point;

/// What the conductor of a run knows beyond its tally.
pub(super) struct Measured {
    pub(super) interrupted: bool,
    /// Games that still awaited a state when the run gave up on them.
    pub(super) unsettled: u64,
    /// Of the players' threads, then the spectators'.
    pub(super) busy: [Duration; 2],
    pub(super) usage: Option<Usage>,
    pub(super) activity: Activity,
    pub(super) timeline: Vec<Point>,
}

#[derive(Serialize)]
pub(super) struct Report {
    pub(super) passed: bool,
    pub(super) interrupted: bool,
    /// When the command began, in RFC 3339.
    date: String,
    /// What is in the bots' names.
    tag: String,
    versions: Versions,
    settings: Settings,
    /// From the launch until every game was set up. Absent if that never happened.
    setup_s: Option<f64>,
    duration_s: f64,
    moves: u64,
    moves_per_s: f64,
    moves_missed: u64,
    games_finished: u64,
    player_minutes: f64,
    spectator_states: u64,
    resumes: u64,
    latency_ms: Percentiles,
    resume_ms: Percentiles,
    histogram: Vec<Bucket>,
    errors: u64,
    errors_by_cause: Vec<Errors>,
    thresholds: Vec<Threshold>,
    tool: Tool,
    /// Absent unless `/metrics` gave the same processes' CPU time at the start and the end.
    server: Option<Server>,
    people: Option<Activity>,
    outages: Option<Outages>,
    capacity: Option<Capacity>,
    baseline: Option<Comparison>,
    clean_up: Option<Cleaned>,
    warnings: Vec<String>,
    timeline: Vec<Point>,
}

/// All zero if nothing was timed.
#[derive(Serialize)]
struct Percentiles {
    p50: f64,
    p90: f64,
    p99: f64,
    p999: f64,
    max: f64,
}

#[derive(Serialize)]
struct Bucket {
    up_to_ms: f64,
    count: u64,
}

#[derive(Serialize)]
struct Errors {
    cause: Cause,
    count: u64,
    first: String,
    cure: &'static str,
    #[serde(skip)]
    is_data_loss: bool,
}

#[derive(Serialize)]
struct Threshold {
    flag: &'static str,
    limit: f64,
    measured: Option<f64>,
    passed: bool,
}

impl Report {
    pub(super) fn new(shared: &Shared, measured: Measured) -> Self {
        let (options, tally) = (&shared.options, shared.tally.lock().clone());
        let Window { start, end } = shared.window();
        let window = start.zip(end.max(tally.last_arrival));
        let seconds = window.map_or(0.0, |(start, end)| (end - start).as_secs_f64());
        let per_second = |amount: f64| if seconds > 0.0 { round(amount / seconds) } else { 0.0 };
        // A set-up that fails after a while may have failed because of the tool.
        let watched =
            if start.is_some() { seconds } else { shared.epoch.elapsed().as_secs_f64().max(2.0) };
        let share = |busy: Duration| if watched > 0.0 { busy.as_secs_f64() / watched } else { 0.0 };
        let [players_busy, spectators_busy] = measured.busy.map(|busy| round(share(busy)).min(1.0));
        let player_minutes = 2.0 * f64::from(options.games) * seconds / 60.0;
        let errors_by_cause = tally.faults.iter().map(|(fault, count)| Errors {
            cause: fault.cause,
            count: *count,
            first: fault.detail.clone(),
            cure: fault.cure,
            is_data_loss: fault.is_data_loss,
        });
        let mut report = Self {
            passed: false,
            interrupted: measured.interrupted,
            date: humantime::format_rfc3339_seconds(shared.run.began).to_string(),
            tag: shared.run.tag.clone(),
            versions: Versions::new(&shared.run),
            settings: Settings::new(options, shared.run.scripts.len()),
            setup_s: start.map(|start| round((start - shared.epoch).as_secs_f64())),
            duration_s: round(seconds),
            moves: tally.moves,
            moves_per_s: per_second(tally.moves as f64),
            moves_missed: tally.moves_missed,
            games_finished: tally.games_finished,
            player_minutes: round(player_minutes),
            spectator_states: shared.spectator_states.load(Relaxed),
            resumes: tally.resumes.count(),
            latency_ms: Percentiles::of(&tally.latency),
            resume_ms: Percentiles::of(&tally.resumes),
            histogram: histogram(&tally.latency),
            errors: tally.errors(),
            errors_by_cause: errors_by_cause.collect(),
            thresholds: Vec::new(),
            tool: Tool {
                bottleneck: false,
                lag_ms: Percentiles::of(&tally.lag),
                players_busy,
                spectators_busy,
            },
            server: measured.usage.map(|it| Server::new(it, seconds, tally.moves, player_minutes)),
            people: options.has_people().then_some(measured.activity),
            outages: options.resume.then(|| Outages::new(&tally.outages)),
            capacity: None,
            baseline: None,
            clean_up: None,
            warnings: Vec::new(),
            timeline: measured.timeline,
        };
        report.warnings = report.tool.complaints(&report.latency_ms, report.moves);
        report.tool.bottleneck = !report.warnings.is_empty();
        if report.moves_missed > 0 {
            report.warnings.push(format!(
                "The rate was not held: {} moves that were due had not been sent at the end. \
                 Their waits so far count as latency.",
                count(report.moves_missed)
            ));
        }
        if measured.unsettled > 0 && start.is_some() {
            report.warnings.push(format!(
                "The run was cut short while {} still awaited a state. Those waits are not counted.",
                plural(measured.unsettled, "game")
            ));
        }
        let server = &shared.run.server;
        if server.is_assumed && report.may_rest_on_assumptions() {
            report.warnings.push(format!(
                "/api/server could not be read, so the run assumed that players choose their \
                 names, and that --max-lag-ms is {}. With other settings, its findings about \
                 names, strangers and clocks may be false.",
                server.max_lag.as_millis()
            ));
        }
        report.thresholds = report.judge(options);
        report.passed =
            report.errors == 0 && report.thresholds.iter().all(|threshold| threshold.passed);
        report
    }

    pub(super) fn warn(&mut self, warning: &str) {
        self.warnings.push(warning.into());
    }

    pub(super) fn note_clean_up(&mut self, cleaned: Cleaned) {
        self.passed &= cleaned.rooms_left == 0;
        self.clean_up = Some(cleaned);
    }

    /// Whether it has a finding that a wrong guess at the server's settings could explain.
    fn may_rest_on_assumptions(&self) -> bool {
        let mut causes = self.errors_by_cause.iter().map(|errors| errors.cause);
        causes.any(|cause| matches!(cause, Cause::WrongState | Cause::WrongClock))
            || self.people.is_some_and(|people| people.strangers > 0)
    }

    /// A run with no moves meets no threshold.
    fn judge(&self, options: &Options) -> Vec<Threshold> {
        let threshold = |flag, limit, measured, passes: fn(&f64, &f64) -> bool| {
            let measured = (self.moves > 0).then_some(measured);
            Threshold {
                flag,
                limit,
                measured,
                passed: measured.is_some_and(|value| passes(&value, &limit)),
            }
        };
        let at_most = |flag, limit: Option<Duration>, measured| {
            Some(threshold(flag, round(limit?.as_secs_f64() * 1000.0), measured, f64::le))
        };
        let thresholds = [
            at_most("--max-p50", options.max_p50, self.latency_ms.p50),
            at_most("--max-p99", options.max_p99, self.latency_ms.p99),
            at_most("--max-latency", options.max_latency, self.latency_ms.max),
            options.min_rate.map(|limit| threshold("--min-rate", limit, self.moves_per_s, f64::ge)),
        ];
        thresholds.into_iter().flatten().collect()
    }
}

impl Percentiles {
    fn of(times: &Times) -> Self {
        let [p50, p90, p99, p999, max] = [0.5, 0.9, 0.99, 0.999, 1.0].map(|q| times.quantile_ms(q));
        Self { p50, p90, p99, p999, max }
    }
}

/// Buckets that end at 1, 2 and 5 times a power of ten, from the first in use to the last.
fn histogram(times: &Times) -> Vec<Bucket> {
    let bounds = (1..=12).flat_map(|power| [1, 2, 5].map(|step| step * 10_u64.pow(power)));
    let (mut buckets, mut low, mut counted) = (Vec::new(), None, 0);
    for high in bounds {
        if counted == times.count() {
            break;
        }
        let count = times.count_within(low.replace(high), high);
        counted += count;
        if counted > 0 {
            buckets.push(Bucket { up_to_ms: high as f64 / 1000.0, count });
        }
    }
    buckets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_histogram_holds_every_time_once() {
        let mut times = Times::default();
        for micros in [150, 200, 201, 1500] {
            times.record(Duration::from_micros(micros));
        }
        let buckets: Vec<_> = histogram(&times).iter().map(|b| (b.up_to_ms, b.count)).collect();
        assert_eq!(buckets, [(0.2, 2), (0.5, 1), (1.0, 0), (2.0, 1)]);
    }
}
