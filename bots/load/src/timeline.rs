//! Samples a run as it goes, for the plots and the live progress line.

use std::convert::Infallible;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use connect4_bots_common::format::{count, millis, round};
use connect4_bots_common::terminal::Progress;
use serde::Serialize;

use crate::shared::Shared;

/// One interval of a run. Its latencies are absent if no move arrived in it.
#[derive(Serialize)]
pub(crate) struct Point {
    /// When it ended, in seconds since the launch.
    pub(crate) t_s: f64,
    pub(crate) moves_per_s: f64,
    pub(crate) p50_ms: Option<f64>,
    pub(crate) p99_ms: Option<f64>,
    pub(crate) max_ms: Option<f64>,
    pub(crate) sockets: u64,
    /// So far in all.
    pub(crate) errors: u64,
}

pub(crate) struct Timeline<'a> {
    pub(crate) points: Vec<Point>,
    shared: &'a Shared,
    period: Duration,
    last: Instant,
    progress: Progress,
}

impl<'a> Timeline<'a> {
    pub(crate) fn new(shared: &'a Shared) -> Self {
        let planned = shared.options.ramp_up + shared.options.duration;
        Self {
            points: Vec::new(),
            shared,
            period: (planned / 240).max(Duration::from_millis(250)),
            last: shared.epoch,
            progress: Progress::start(),
        }
    }

    /// Samples to the end of the run, and shows the progress at least once a second.
    pub(crate) async fn keep(&mut self) -> Infallible {
        let ticks = self.period.as_secs_f64().ceil() as u32;
        loop {
            for _ in 0..ticks {
                tokio::time::sleep(self.period / ticks).await;
                self.show();
            }
            if !self.shared.is_over() {
                self.sample();
                self.show();
            }
        }
    }

    /// Adds the last, shorter interval, unless it is too short to give a rate.
    pub(crate) fn close(&mut self) {
        if self.points.is_empty() || self.last.elapsed() > self.period / 2 {
            self.sample();
        }
    }

    fn sample(&mut self) {
        let shared = self.shared;
        let (recent, errors) = {
            let mut tally = shared.tally.lock();
            (std::mem::take(&mut tally.recent), tally.errors())
        };
        let now = Instant::now();
        let quantile = |quantile| (recent.count() > 0).then(|| recent.quantile_ms(quantile));
        self.points.push(Point {
            t_s: round((now - shared.epoch).as_secs_f64()),
            moves_per_s: round(recent.count() as f64 / (now - self.last).as_secs_f64()),
            p50_ms: quantile(0.5),
            p99_ms: quantile(0.99),
            max_ms: quantile(1.0),
            sockets: shared.sockets.load(Relaxed),
            errors,
        });
        self.last = now;
    }

    fn show(&self) {
        let shared = self.shared;
        let (options, sockets) = (&shared.options, shared.sockets.load(Relaxed));
        let (phase, done) = match shared.window().start {
            _ if shared.is_over() => ("finishing".into(), 1.0),
            Some(start) => {
                let left = options.duration.saturating_sub(start.elapsed()).as_secs_f64().ceil();
                (format!("{left} s left"), start.elapsed().div_duration_f64(options.duration))
            }
            None => ("setting up".into(), sockets as f64 / options.sockets() as f64),
        };
        let last = self.points.last();
        let figures = format!(
            "{} sockets  {} moves/s  p99 {}  {} errors",
            count(sockets),
            count(last.map_or(0.0, |point| point.moves_per_s).round() as u64),
            last.and_then(|point| point.p99_ms).map_or("-".into(), millis),
            count(shared.tally.lock().errors()),
        );
        self.progress.show(&phase, done, &figures);
    }
}
