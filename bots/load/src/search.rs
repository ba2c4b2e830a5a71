//! `--find-capacity`: doubles the games until a trial fails, and then halves the gap.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use connect4_bots_common::fault::Cause;
use connect4_bots_common::format::round;
use connect4_bots_common::terminal::warn;
use connect4_protocol::ErrorCode::{EventFull, RateLimited, ServerFull};
use tokio::sync::mpsc;

use crate::report::{Capacity, Limit, Report, Trial};
use crate::run::Run;
use crate::{Options, trial};

const DEFAULT_MAX_P99: Duration = Duration::from_millis(100);
/// The search ends when the least that failed is within this share of the most that passed.
const PRECISION: f64 = 0.1;
/// Lets the server notice that the last trial's sockets have closed.
const REST: Duration = Duration::from_millis(500);
const INTERRUPTED: &str = "The search was interrupted.";
const BROKEN: &str = "The search stopped at an error that fewer games would not cure.";
const USED_UP: &str = "The server now refuses as many games as it took before, so it may take \
                       more. Earlier trials count against its --room-rate and --max-rooms: raise \
                       those, or put this machine in its --limit-exempt.";

/// The most games that have passed, or 0, and the least that have failed.
#[derive(Default)]
struct Bounds {
    passed: u32,
    failed: Option<u32>,
}

/// Gives the report of the largest trial that passed or, if there is none or the search broke, of the last.
pub(crate) async fn run(
    options: &Options,
    run: &Arc<Run>,
    interrupts: &mut mpsc::Receiver<()>,
) -> Result<Report, String> {
    let mut options = options.clone();
    options.games = options.games.min(options.max_games);
    if options.max_p50.or(options.max_p99).or(options.max_latency).is_none() && !options.idle {
        options.max_p99 = Some(DEFAULT_MAX_P99);
    }
    let (mut bounds, mut trials, mut best) = (Bounds::default(), Vec::new(), None);
    let mut is_control = false;
    let (mut report, cut_short) = loop {
        let report = trial::hold(options.clone(), run, interrupts).await?;
        if report.interrupted {
            break (Report { interrupted: true, ..best.unwrap_or(report) }, Some(INTERRUPTED));
        }
        let trial = sum_up(&report);
        if io::stderr().is_terminal() {
            warn(&trial.describe());
        }
        let (passed, was_refused) = (trial.passed, trial.limit == Some(Limit::Server));
        trials.push(trial);
        let mut faults = report.tally.faults.iter().map(|(fault, _)| fault);
        if faults.any(|it| it.is_data_loss || !it.cause.comes_with_load(bounds.passed > 0)) {
            break (report, Some(BROKEN));
        }
        if is_control {
            break (best.unwrap_or(report), was_refused.then_some(USED_UP));
        }
        bounds.note(options.games, passed);
        let shown = best.filter(|best: &Report| best.passed() && !passed).unwrap_or(report);
        match bounds.next(options.max_games) {
            Some(games) => (options.games, best) = (games, Some(shown)),
            // Some limits count the rooms of earlier trials too. A size that has passed shows that.
            None if was_refused && bounds.passed > 0 => {
                (options.games, best, is_control) = (bounds.passed, Some(shown), true);
            }
            None => break (shown, None),
        }
        tokio::time::sleep(REST).await;
    };
    report.capacity = Some(Capacity::new(trials, cut_short));
    Ok(report)
}

fn sum_up(report: &Report) -> Trial {
    let (tally, thresholds) = (&report.tally, report.thresholds());
    let fault = tally.faults.first().map(|(fault, _)| fault);
    let missed = thresholds.iter().find(|it| !it.passed).map(|it| format!("missed {}", it.flag));
    let no_moves = (!report.passed()).then(|| "no moves".into());
    Trial {
        games: report.options.games,
        passed: report.passed(),
        moves_per_s: report.moves_per_s(),
        p50_ms: tally.latency.quantile_ms(0.5),
        p99_ms: tally.latency.quantile_ms(0.99),
        errors: tally.errors(),
        tool_busy: report.busy[0].max(report.busy[1]),
        tool_lag_p99_ms: tally.lag.quantile_ms(0.99),
        server_cores: report.usage.map(|usage| round(usage.cores)),
        failure: fault.map(|fault| fault.cause.to_string()).or(missed).or(no_moves),
        limit: match fault.map(|fault| fault.cause) {
            Some(Cause::OutOfFiles | Cause::OutOfPorts) => Some(Limit::Tool),
            Some(Cause::Refused(EventFull | ServerFull | RateLimited)) => Some(Limit::Server),
            _ => report.bottleneck().and(Some(Limit::Tool)),
        },
        cure: fault.map(|fault| fault.cure),
    }
}

impl Bounds {
    fn note(&mut self, games: u32, passed: bool) {
        if passed {
            self.passed = games;
        } else {
            self.failed = Some(games);
        }
    }

    fn next(&self, most: u32) -> Option<u32> {
        let Some(failed) = self.failed else {
            return (self.passed < most).then(|| most.min(self.passed * 2));
        };
        let is_close =
            f64::from(failed - self.passed) <= (f64::from(self.passed) * PRECISION).max(1.0);
        (!is_close).then(|| self.passed.midpoint(failed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tried(first: u32, capacity: u32, most: u32) -> Vec<u32> {
        let mut bounds = Bounds::default();
        let next = |&games: &u32| {
            bounds.note(games, games <= capacity);
            bounds.next(most)
        };
        std::iter::successors(Some(first), next).collect()
    }

    #[test]
    fn the_search_doubles_and_then_halves_the_gap() {
        assert_eq!(tried(100, 530, 10_000), [100, 200, 400, 800, 600, 500, 550]);
        assert_eq!(tried(100, 530, 300), [100, 200, 300]);
    }

    #[test]
    fn it_goes_down_from_a_start_that_fails() {
        assert_eq!(tried(20, 3, 100), [20, 10, 5, 2, 3, 4]);
        assert_eq!(tried(4, 0, 100), [4, 2, 1]);
    }
}
