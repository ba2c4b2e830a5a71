//! What a run has counted so far.

use std::time::{Duration, Instant};

use connect4_bots_common::fault::Fault;
use serde::Serialize;

use crate::times::Times;

#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub(crate) moves: u64,
    pub(crate) games_finished: u64,
    /// Moves on a fixed schedule that were still unsent at the end.
    pub(crate) moves_missed: u64,
    pub(crate) last_arrival: Option<Instant>,
    pub(crate) latency: Times,
    /// From when a move could have been sent until it was: the tool's own delay.
    pub(crate) lag: Times,
    pub(crate) resumes: Times,
    /// Latency since the last point of the timeline, ramp-up included.
    pub(crate) recent: Times,
    /// The first fault of each cause, and how many there were.
    pub(crate) faults: Vec<(Fault, u64)>,
    pub(crate) outages: Outages,
    pub(crate) stages: Vec<StageTally>,
    /// It restarts as the measured time begins, and is read as it ends.
    pub(crate) activity: Activity,
}

#[derive(Clone)]
pub(crate) struct StageTally {
    pub(crate) end: Instant,
    pub(crate) latency: Times,
    pub(crate) errors: u64,
    /// Those that were open at its end.
    pub(crate) sockets: Option<u64>,
}

/// What `--resume` has come through.
#[derive(Clone, Default)]
pub(crate) struct Outages {
    /// Sockets that the service dropped, or left without an answer.
    pub(crate) dropped: u64,
    /// For each that came back, how long that took.
    pub(crate) gaps: Times,
    pub(crate) repeated: u64,
    pub(crate) games_lost: u64,
    /// When a socket was last dropped, or tried to come back.
    pub(crate) latest: Option<Instant>,
}

/// What people have done besides moving.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Activity {
    pub(crate) quick_matches: u64,
    pub(crate) invites: u64,
    pub(crate) rematches: u64,
    /// Quick matches with someone from outside the run, which were called off.
    pub(crate) strangers: u64,
    pub(crate) chat_lines: u64,
    pub(crate) spectator_visits: u64,
    pub(crate) lobby_lists: u64,
    pub(crate) receipt_pings: u64,
    pub(crate) idle_pings: u64,
    pub(crate) event_games: u64,
    pub(crate) standings_lists: u64,
}

impl Activity {
    /// Strangers are not forgotten, since an operator will want to know of each.
    pub(crate) fn restart(&mut self) {
        *self = Self { strangers: self.strangers, ..Self::default() };
    }
}

impl Tally {
    /// What comes after the last stage counts as its own.
    pub(crate) fn stage_at(&mut self, moment: Instant) -> Option<&mut StageTally> {
        let last = self.stages.len().checked_sub(1)?;
        let index = self.stages.partition_point(|stage| stage.end <= moment);
        self.stages.get_mut(index.min(last))
    }

    pub(crate) fn fail(&mut self, fault: Fault) {
        if let Some(stage) = self.stage_at(Instant::now()) {
            stage.errors += 1;
        }
        match self.faults.iter_mut().find(|(first, _)| first.cause == fault.cause) {
            Some((first, count)) => {
                *count += 1;
                // A state that was only late must not hide one that is gone.
                if fault.is_data_loss && !first.is_data_loss {
                    *first = fault;
                }
            }
            None => self.faults.push((fault, 1)),
        }
    }

    pub(crate) fn errors(&self) -> u64 {
        self.faults.iter().map(|(_, count)| count).sum()
    }

    /// Counts the moves that fell due every `interval` during a last `backlog`, each with the time
    /// that it had waited by then. Leaving them out would hide a stall at the end of a run.
    pub(crate) fn miss(&mut self, backlog: Duration, interval: Duration) {
        let missed = backlog.div_duration_f64(interval).ceil() as u64;
        let batch = missed.div_ceil(1000).max(1);
        for first in (0..missed).step_by(batch as usize) {
            let waited = backlog.saturating_sub(interval.mul_f64(first as f64));
            self.latency.record_many(waited, batch.min(missed - first));
        }
        self.moves_missed += missed;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use connect4_bots_common::fault::Cause;

    #[test]
    fn a_loss_is_shown_in_place_of_a_delay() {
        let mut tally = Tally::default();
        tally.fail(Fault::new(Cause::LostState, "late"));
        tally.fail(Fault::data_loss("gone"));
        tally.fail(Fault::data_loss("gone too"));
        let [(shown, count)] = &tally.faults[..] else { panic!("{:?}", tally.faults) };
        assert_eq!((&*shown.detail, shown.is_data_loss, *count), ("gone", true, 3));
    }

    #[test]
    fn missed_moves_count_with_the_time_they_waited() {
        let mut tally = Tally::default();
        tally.miss(Duration::from_secs(10), Duration::from_millis(1));
        assert_eq!((tally.moves_missed, tally.latency.count()), (10_000, 10_000));
        assert!((tally.latency.quantile_ms(0.5) - 5000.0).abs() < 20.0);
        assert!((tally.latency.quantile_ms(1.0) - 10_000.0).abs() < 20.0);
    }
}
