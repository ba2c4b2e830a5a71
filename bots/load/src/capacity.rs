//! `--find-capacity`: doubles the games until a trial fails, and then halves the gap.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Duration;

use connect4_bots_common::terminal::warn;
use tokio::sync::mpsc;

use crate::report::Report;
use crate::report::capacity::Ending;
use crate::run::Run;
use crate::{Options, trial};

const DEFAULT_MAX_P99: Duration = Duration::from_millis(100);
/// The search ends when the least that failed is within this share of the most that passed.
const PRECISION: f64 = 0.1;
/// Lets the server notice that the last trial's sockets have closed.
const REST: Duration = Duration::from_millis(500);
const NO_PAUSE: &str = "These games had no pause between moves, so a few of them fill any server, \
                        or the tool. Give the search --think or --mix people.";

/// The most games that have passed, or 0, and the least that have failed.
#[derive(Default)]
struct Bounds {
    passed: u32,
    failed: Option<u32>,
}

/// Gives the report of the largest trial that passed or, if there is none or the search broke, of the last.
pub(crate) async fn search(
    options: &Options,
    run: &Arc<Run>,
    interrupts: &mut mpsc::Receiver<()>,
) -> io::Result<Report> {
    let mut options = options.clone();
    options.games = options.games.min(options.max_games);
    if options.max_p50.or(options.max_p99).or(options.max_latency).is_none() && !options.idle {
        options.max_p99 = Some(DEFAULT_MAX_P99);
    }
    let (mut bounds, mut trials, mut best) = (Bounds::default(), Vec::new(), None);
    let mut is_control = false;
    let (mut report, ending) = loop {
        let report = trial::hold(options.clone(), run, interrupts).await?;
        if report.interrupted {
            break (best.unwrap_or(report), Ending::Interrupted);
        }
        let trial = report.trial();
        if io::stderr().is_terminal() {
            warn(&trial.describe());
        }
        trials.push(trial);
        if report.is_broken(bounds.passed > 0) {
            break (report, Ending::Broken);
        }
        let was_refused = report.was_refused();
        if is_control {
            let ending = if was_refused { Ending::UsedUp } else { Ending::Narrowed };
            break (best.unwrap_or(report), ending);
        }
        bounds.note(options.games, report.passed);
        let shown = best.filter(|best: &Report| best.passed && !report.passed).unwrap_or(report);
        match bounds.next(options.max_games) {
            Some(games) => (options.games, best) = (games, Some(shown)),
            // Some limits count the rooms of earlier trials too. A size that has passed shows that.
            None if was_refused && bounds.passed > 0 => {
                (options.games, best, is_control) = (bounds.passed, Some(shown), true);
            }
            None if bounds.failed.is_some() => break (shown, Ending::Narrowed),
            None => break (shown, Ending::MaxGames),
        }
        tokio::time::sleep(REST).await;
    };
    report.note_capacity(trials, ending);
    if options.think.is_zero() && !options.idle {
        report.warn(NO_PAUSE);
    }
    Ok(report)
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
