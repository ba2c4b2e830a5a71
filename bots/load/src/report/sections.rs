//! The smaller parts of a report.

use connect4_bots_common::format::round;
use serde::Serialize;

use super::{Percentiles, Report};
use crate::options::{Mix, Pings};
use crate::probe::Usage;
use crate::run::Run;
use crate::{Options, tally};

#[derive(Serialize)]
pub(super) struct Settings {
    pub(super) urls: Vec<String>,
    pub(super) games: u32,
    pub(super) spectators: u32,
    pub(super) sockets: u64,
    pub(super) rate: Option<f64>,
    pub(super) think_ms: f64,
    pub(super) idle: bool,
    pub(super) churn: f64,
    pub(super) seed: u64,
    pub(super) scripts: usize,
    pub(super) clock: Option<String>,
    pub(super) mix: Option<Mix>,
    pub(super) pings: Option<Pings>,
    pub(super) resume: bool,
}

#[derive(Serialize)]
pub(super) struct Versions {
    pub(super) tool: &'static str,
    pub(super) server: Option<String>,
}

/// All the nodes together, over the measured time.
#[derive(Serialize)]
pub(super) struct Server {
    pub(super) cpu_s: f64,
    pub(super) cores: f64,
    pub(super) cpu_ms_per_player_minute: Option<f64>,
    pub(super) cpu_us_per_move: Option<f64>,
    pub(super) memory_bytes: Option<u64>,
}

#[derive(Serialize)]
pub(super) struct Outages {
    pub(super) dropped: u64,
    pub(super) resumed: u64,
    pub(super) gap_ms: Percentiles,
    pub(super) repeated: u64,
    pub(super) games_lost: u64,
}

/// A table for people, in the terminal or on the page.
pub(super) struct Sheet {
    pub(super) title: &'static str,
    pub(super) summary: String,
    pub(super) head: [String; 5],
    /// Each with whether it shows a failure.
    pub(super) rows: Vec<([String; 5], bool)>,
}

impl Settings {
    pub(super) fn new(options: &Options, scripts: usize) -> Self {
        let &Options { games, rate, idle, churn, seed, mix, resume, .. } = options;
        Self {
            urls: options.urls.iter().map(ToString::to_string).collect(),
            games,
            spectators: options.spectators.unwrap_or(0),
            sockets: options.sockets(),
            rate,
            think_ms: round(options.think.as_secs_f64() * 1000.0),
            idle,
            churn,
            seed,
            scripts,
            clock: options.clock.map(|it| format!("{}+{}", it.initial_s(), it.increment_s())),
            mix,
            pings: mix.map(|_| options.pings()),
            resume,
        }
    }
}

impl Versions {
    pub(super) fn new(run: &Run) -> Self {
        Self { tool: env!("CARGO_PKG_VERSION"), server: run.server.version.clone() }
    }
}

impl Server {
    pub(super) fn new(usage: Usage, seconds: f64, moves: u64, player_minutes: f64) -> Self {
        let cpu_s = usage.cores * seconds;
        let per = |amount: f64, scale: f64| (amount > 0.0).then(|| round(cpu_s * scale / amount));
        Self {
            cpu_s: round(cpu_s),
            cores: round(usage.cores),
            cpu_ms_per_player_minute: per(player_minutes, 1e3),
            cpu_us_per_move: per(moves as f64, 1e6),
            memory_bytes: usage.memory_bytes.map(|bytes| bytes as u64),
        }
    }
}

impl Outages {
    pub(super) fn new(counted: &tally::Outages) -> Self {
        let &tally::Outages { dropped, repeated, games_lost, ref gaps, .. } = counted;
        Self { dropped, resumed: gaps.count(), gap_ms: Percentiles::of(gaps), repeated, games_lost }
    }
}

impl Report {
    pub(super) fn sheets(&self) -> Vec<Sheet> {
        let capacity = self.capacity.as_ref().map(|capacity| capacity.sheet());
        capacity.into_iter().chain(self.baseline.as_ref().map(|it| it.sheet())).collect()
    }
}
