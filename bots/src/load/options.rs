use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use connect4_protocol::TimeControl;

use crate::arguments::{DEFAULT_URL, duration};
use crate::client::endpoint::Endpoint;

#[derive(Args)]
pub(crate) struct Options {
    /// The server. Repeat it for several nodes: opponents then go to different ones
    #[arg(long = "url", value_name = "URL", default_value = DEFAULT_URL)]
    pub(super) urls: Vec<Endpoint>,
    /// How many games to keep going, with two sockets each
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(super) games: u32,
    /// Spectators in each game
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=1_000_000))]
    pub(super) spectators: u32,
    /// How long to measure, from when every game is set up
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = positive_duration)]
    pub(super) duration: Duration,
    /// Start the games one by one over this time, before measuring
    #[arg(long, value_name = "TIME", default_value = "0s", value_parser = duration)]
    pub(super) ramp_up: Duration,
    /// How long a player waits before each move
    #[arg(long, value_name = "TIME", default_value = "0ms", value_parser = duration)]
    pub(super) think: Duration,
    /// Moves a second in all, on a fixed schedule that does not wait for a slow server
    #[arg(long, value_name = "N", conflicts_with = "think", value_parser = rate)]
    pub(super) rate: Option<f64>,
    /// Hold the sockets open without playing. One untimed move at the end proves each game alive
    #[arg(long, conflicts_with_all = ["think", "rate", "churn", "max_p50", "max_p99", "max_latency", "min_rate"])]
    pub(super) idle: bool,
    /// The share of moves, such as 5% or 0.05, before which a player drops and resumes
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = share)]
    pub(super) churn: f64,
    /// Give every game a clock: seconds each, and seconds gained with each move, such as 180+2
    #[arg(long, value_name = "S+S", value_parser = clock)]
    pub(super) clock: Option<TimeControl>,
    /// Decides every move and every drop
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    /// Play the games in this file, one move string a line. Random moves finish an unfinished one
    #[arg(long, alias = "script", value_name = "FILE")]
    pub(super) scripts: Option<PathBuf>,
    #[command(flatten)]
    pub(super) numbering: crate::scripts::Numbering,
    /// How long an answer may take before it counts as lost
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = positive_duration)]
    pub(super) timeout: Duration,
    /// Threads for the players, and as many for the spectators [default: half of the cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Print the report as one JSON object
    #[arg(long, help_heading = "Output")]
    pub(super) json: bool,
    /// Also write the report as one self-contained page with plots
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    pub(super) report: Option<PathBuf>,

    /// Fail if the median latency is above this
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Thresholds")]
    pub(super) max_p50: Option<Duration>,
    /// Fail if the 99th percentile of latency is above this
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Thresholds")]
    pub(super) max_p99: Option<Duration>,
    /// Fail if any move takes longer than this
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Thresholds")]
    pub(super) max_latency: Option<Duration>,
    /// Fail below this many moves a second
    #[arg(long, value_name = "N", value_parser = rate, help_heading = "Thresholds")]
    pub(super) min_rate: Option<f64>,
}

impl Options {
    pub(super) fn sockets(&self) -> u64 {
        u64::from(self.games) * (2 + u64::from(self.spectators))
    }

    pub(super) fn threads(&self) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or((cores / 2).max(1), usize::from)
    }

    /// The time from one move of a game to its next, leaving aside the server's share.
    pub(super) fn interval(&self) -> Duration {
        self.rate.map_or(self.think, |rate| Duration::from_secs_f64(f64::from(self.games) / rate))
    }

    /// The server for a game's `nth` socket. The players are the first two.
    pub(super) fn url(&self, table: u32, nth: u32) -> &Endpoint {
        &self.urls[(table + nth) as usize % self.urls.len()]
    }
}

fn positive_duration(text: &str) -> Result<Duration, String> {
    Some(duration(text)?).filter(|time| !time.is_zero()).ok_or("it must be above zero".into())
}

fn clock(text: &str) -> Result<TimeControl, String> {
    let (initial, increment) = text.split_once('+').unwrap_or((text, "0"));
    let seconds = initial.parse().ok().zip(increment.parse().ok());
    let (initial, increment) = seconds.ok_or("write seconds and an increment, such as 180+2")?;
    TimeControl::new(initial, increment).map_err(|why| why.to_string())
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.trim_end_matches("/s").parse().ok();
    rate.filter(|rate| (0.01..=1e8).contains(rate))
        .ok_or("write moves a second, from 0.01 to 100000000")
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = match text.strip_suffix('%') {
        Some(percent) => percent.parse().map(|percent: f64| percent / 100.0),
        None => text.parse(),
    };
    share.ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("write 0% to 100%, or 0 to 1")
}
