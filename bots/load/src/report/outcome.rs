//! What a run has measured, and what follows from that.

use std::sync::Arc;
use std::time::Duration;

use connect4_bots_common::fault::Cause;
use connect4_bots_common::format::{count, millis, number, plural, round};
use connect4_protocol::RoomCode;
use serde::Serialize;

use super::baseline::Comparison;
use super::capacity::Capacity;
use crate::cleanup::Cleaned;
use crate::options::Options;
use crate::probe::Usage;
use crate::run::Run;
use crate::tally::Tally;
use crate::timeline::Point;

/// Threads that have work for more than this share of the time are keeping messages waiting.
const SATURATED: f64 = 0.9;
/// Among fewer moves than this, the 99th percentile is one or two hiccups.
const FEWEST_MOVES: u64 = 200;
const NO_PAUSE: &str = "These games had no pause between moves, so a few of them fill any server, \
                        or the tool. Give the search --think or --mix people.";

pub(crate) struct Report {
    pub(crate) options: Options,
    pub(crate) run: Arc<Run>,
    pub(crate) tally: Tally,
    pub(crate) event: Option<RoomCode>,
    pub(crate) interrupted: bool,
    /// Games that still awaited a state when the run gave up on them.
    pub(crate) unsettled: u64,
    /// From the launch until every game was set up. Absent if that never happened.
    pub(crate) setup_s: Option<f64>,
    pub(crate) duration_s: f64,
    pub(crate) spectator_states: u64,
    /// The share of the time in which the players' threads had work, and then the spectators'.
    pub(crate) busy: [f64; 2],
    /// Absent unless `/metrics` gave the same processes' CPU time at the start and the end.
    pub(crate) usage: Option<Usage>,
    pub(crate) timeline: Vec<Point>,
    pub(crate) capacity: Option<Capacity>,
    pub(crate) baseline: Option<Comparison>,
    pub(crate) clean_up: Option<Cleaned>,
}

#[derive(Serialize)]
pub(crate) struct Threshold {
    pub(crate) flag: &'static str,
    pub(super) limit: f64,
    pub(super) measured: Option<f64>,
    pub(crate) passed: bool,
}

impl Threshold {
    pub(super) fn describe(&self) -> String {
        let show = if self.flag == "--min-rate" { number } else { millis };
        let outcome = if self.passed { "met" } else { "missed" };
        let measured = self.measured.map_or("no moves".into(), show);
        format!("{} {}: {outcome} with {measured}", self.flag, show(self.limit))
    }
}

impl Report {
    pub(crate) fn moves_per_s(&self) -> f64 {
        if self.duration_s > 0.0 { round(self.tally.moves as f64 / self.duration_s) } else { 0.0 }
    }

    pub(super) fn player_minutes(&self) -> f64 {
        let steady = f64::from(self.options.games) * self.duration_s;
        let stages = self.options.stages.as_ref();
        2.0 * stages.map_or(steady, |stages| stages.game_seconds(self.duration_s)) / 60.0
    }

    /// The server's CPU time: in milliseconds a player-minute, and in microseconds a move.
    pub(super) fn cpu_costs(&self, usage: Usage) -> [Option<f64>; 2] {
        let cpu_s = usage.cores * self.duration_s;
        let per = |amount: f64, scale: f64| (amount > 0.0).then(|| round(cpu_s * scale / amount));
        [per(self.player_minutes(), 1e3), per(self.tally.moves as f64, 1e6)]
    }

    /// A run with no moves meets none.
    pub(crate) fn thresholds(&self) -> Vec<Threshold> {
        let threshold = |flag, limit, measured, passes: fn(&f64, &f64) -> bool| {
            let measured = (self.tally.moves > 0).then_some(measured);
            let passed = measured.is_some_and(|value| passes(&value, &limit));
            Threshold { flag, limit, measured, passed }
        };
        let at_most = |flag, limit: Option<Duration>, quantile| {
            let measured = self.tally.latency.quantile_ms(quantile);
            Some(threshold(flag, round(limit?.as_secs_f64() * 1000.0), measured, f64::le))
        };
        let Options { max_p50, max_p99, max_latency, min_rate, .. } = self.options;
        let thresholds = [
            at_most("--max-p50", max_p50, 0.5),
            at_most("--max-p99", max_p99, 0.99),
            at_most("--max-latency", max_latency, 1.0),
            min_rate.map(|limit| threshold("--min-rate", limit, self.moves_per_s(), f64::ge)),
        ];
        thresholds.into_iter().flatten().collect()
    }

    /// A warning, if the figures describe the tool more than the server.
    pub(crate) fn bottleneck(&self) -> Option<String> {
        let Tally { lag, latency, moves, .. } = &self.tally;
        bottleneck(self.busy, lag.quantile_ms(0.99), latency.quantile_ms(0.99), *moves)
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.bottleneck());
        if self.tally.moves_missed > 0 {
            warnings.push(format!(
                "The rate was not held: {} moves that were due had not been sent at the end. \
                 Their waits so far count as latency.",
                count(self.tally.moves_missed)
            ));
        }
        if self.unsettled > 0 && self.setup_s.is_some() {
            warnings.push(format!(
                "The run was cut short while {} still awaited a state. Those waits are not counted.",
                plural(self.unsettled, "game")
            ));
        }
        if self.run.server.is_assumed && self.may_rest_on_assumptions() {
            warnings.push(format!(
                "/api/server could not be read, so the run assumed that players choose their \
                 names, and that --max-lag-ms is {}. With other settings, its findings about \
                 names, strangers and clocks may be false.",
                self.run.server.max_lag.as_millis()
            ));
        }
        if self.capacity.is_some() && self.options.think.is_zero() && !self.options.idle {
            warnings.push(NO_PAUSE.into());
        }
        warnings.extend(self.baseline.iter().flat_map(|baseline| baseline.doubts.clone()));
        warnings
    }

    /// Whether it has a finding that a wrong guess at the server's settings could explain.
    fn may_rest_on_assumptions(&self) -> bool {
        let mut causes = self.tally.faults.iter().map(|(fault, _)| fault.cause);
        causes.any(|cause| matches!(cause, Cause::WrongState | Cause::WrongClock))
            || self.tally.activity.strangers > 0
    }
}

fn bottleneck(busy: [f64; 2], lag_p99: f64, latency_p99: f64, moves: u64) -> Option<String> {
    let mut signs = Vec::new();
    for (kind, busy) in ["players", "spectators"].into_iter().zip(busy) {
        if busy > SATURATED {
            signs.push(format!("its {kind}' threads were busy {:.0}% of the time", busy * 100.0));
        }
    }
    if moves >= FEWEST_MOVES && lag_p99 > 2.0 && lag_p99 > latency_p99 / 2.0 {
        signs.push(format!("it sent 1 move in 100 over {} late", millis(lag_p99)));
    }
    (!signs.is_empty()).then_some(format!(
        "The tool itself was a bottleneck: {}. The server may be faster than shown. \
         Raise --threads, or run the tool on a machine of its own.",
        signs.join(", and ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tool_blames_itself_only_for_its_own_delay() {
        let blamed =
            |busy, lag, latency, moves| bottleneck([busy, 0.0], lag, latency, moves).is_some();
        assert!(blamed(0.97, 0.0, 5.0, 1000), "saturated");
        assert!(blamed(0.3, 40.0, 50.0, 1000), "late");
        assert!(!blamed(0.3, 40.0, 50.0, 23), "too few moves to tell");
        assert!(!blamed(0.3, 4.0, 500.0, 1000), "the server is slow");
        assert!(!blamed(0.3, 0.1, 0.15, 1000), "everything is fast");
    }
}
