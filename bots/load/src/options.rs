use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::ArgPredicate::IsPresent;
use clap::{Args, ValueEnum, value_parser};
use connect4_bots_client::Endpoint;
use connect4_bots_common::arguments::{DEFAULT_URL, clock, duration};
use connect4_bots_common::rules::RuleFlags;
use connect4_bots_common::scripts::Numbering;
use connect4_protocol::{Rules, Start, TimeControl};
use serde::Serialize;

use crate::headers::Headers;
use crate::stages::Stages;

/// With people, one game in this many has [`ONLOOKERS`] places for spectators.
const GAMES_PER_WATCHED_GAME: u32 = 20;
const ONLOOKERS: u32 = 2;
pub(crate) const GAMES_PER_VISITOR: u32 = 30;
/// An arena is made this much longer than the run, for the set-up.
pub(crate) const ARENA_SPARE_TIME: Duration = Duration::from_secs(3600);
const LONGEST_ARENA: Duration = Duration::from_secs(86_400);

/// The flags of `load`.
#[derive(Args, Clone)]
pub struct Options {
    /// The server. Repeat it for several nodes: opponents then go to different ones
    ///
    /// Spectators go to all in turn. An http:// address will do. For wss://, it trusts the system's
    /// certificates, or those in the PEM file SSL_CERT_FILE.
    #[arg(long = "url", value_name = "URL", default_value = DEFAULT_URL)]
    pub(crate) urls: Vec<Endpoint>,
    /// Send this with every request and handshake, as a gateway may ask. Repeat it for more.
    /// The value is in no report
    ///
    /// It also goes to each --metrics-url. Where a server quotes a value, other than that of Host
    /// or Origin, it reads [hidden]. Other users of this machine can see a command line. --clean-up
    /// needs Authorization for itself. With --mix event, a gateway must not pass its own bearer
    /// token on, which the server would read as a player's key.
    // It takes any words, and all that follow it, since clap's refusals would quote the secret.
    #[arg(long = "header", value_name = "'NAME: VALUE'", num_args = 1..)]
    header_lines: Vec<OsString>,
    #[arg(skip)]
    pub(crate) headers: Headers,
    /// How many games to keep going, with two sockets each
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) games: u32,
    /// Ramp the games from none to each number over its time, such as 30s:100,2m:2000,30s:0, and
    /// report each stage
    ///
    /// A game that is no longer wanted is left where it stands. The set-up is one game, so a limit
    /// that a ramp runs into is counted in its stage, and the run goes on. Thresholds judge the run
    /// as a whole.
    #[arg(long, value_name = "TIME:GAMES,…", conflicts_with_all = ["games", "duration", "ramp_up", "rate", "find_capacity"])]
    pub(crate) stages: Option<Stages>,
    /// Spectators in each game [default: none, or with --mix two in every twentieth game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=1_000_000))]
    pub(crate) spectators: Option<u32>,
    /// Behave as people on the pages do, with their clocks, pauses and pings
    #[arg(long, conflicts_with_all = ["rate", "idle"])]
    pub(crate) mix: Option<Mix>,
    /// Which of the page's pings the people send
    #[arg(long, requires = "mix", default_value = "on")]
    pings: Pings,
    /// How long to measure, from when every game is set up
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = positive_duration)]
    pub(crate) duration: Duration,
    /// Start the games one by one over this time, before measuring
    ///
    /// They play at once. Those moves are checked and plotted, but left out of the totals.
    #[arg(long, value_name = "TIME", default_value = "0s", value_parser = duration)]
    pub(crate) ramp_up: Duration,
    /// How long a player waits before each move. With --mix it is the mean, and 3s by default
    ///
    /// With no pause, the run finds the most that the server can do. To measure latency, give
    /// --rate.
    #[arg(long, value_name = "TIME", default_value = "0ms", default_value_if("mix", IsPresent, "3s"), value_parser = duration)]
    pub(crate) think: Duration,
    /// Moves a second in all, on a fixed schedule that does not wait for a slow server
    #[arg(long, value_name = "N", conflicts_with = "think", value_parser = rate)]
    pub(crate) rate: Option<f64>,
    /// Hold the sockets open without playing. One untimed move at the end proves each game alive
    #[arg(long, conflicts_with_all = ["think", "rate", "churn", "max_p50", "max_p99", "max_latency", "min_rate"])]
    pub(crate) idle: bool,
    /// The share of moves, such as 5% or 0.05, before which a player drops and resumes. With
    /// --mix people it is 1% by default
    #[arg(long, value_name = "SHARE", default_value = "0", default_value_if("mix", "people", "1%"), value_parser = share)]
    pub(crate) churn: f64,
    /// Give every game a clock: seconds each, and seconds gained with each move, such as 180+2
    ///
    /// A loss on time is an error, so leave enough for --think.
    #[arg(long, value_name = "S+S", value_parser = clock)]
    pub(crate) clock: Option<TimeControl>,
    /// Decides every move and every drop
    ///
    /// It cannot decide whom a quick match or an arena pairs, or a balanced opening. A random move
    /// is any legal drop or pop. Where a swap or the call of a tie is allowed, it is made half of
    /// the time.
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) seed: u64,
    /// Play the games in this file, one move string a line. Random moves finish an unfinished one
    ///
    /// Rooms start at different lines and go on down the file. A script that ends on a full PopOut
    /// board calls the tie. `solve --help` describes the file.
    #[arg(long, value_name = "FILE")]
    pub(crate) scripts: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) numbering: Numbering,
    /// How long an answer may take before it counts as lost
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = positive_duration)]
    pub(crate) timeout: Duration,
    /// Threads for the players, and as many for the spectators [default: half of the cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Play on through a restart or a lost node, and report the gap and anything lost
    #[arg(long)]
    pub(crate) resume: bool,
    /// How long a socket tries to get back before it counts as lost
    #[arg(long, value_name = "TIME", default_value = "1m", requires = "resume", value_parser = positive_duration)]
    pub(crate) max_gap: Duration,
    /// Search, from --games on, for the most games that meet the thresholds [default: --max-p99 100ms]
    #[arg(long, conflicts_with_all = ["rate", "min_rate", "resume"])]
    pub(crate) find_capacity: bool,
    /// The most games that the search tries
    #[arg(long, value_name = "N", default_value_t = 1_000_000, requires = "find_capacity", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub(crate) max_games: u32,
    /// Afterwards, delete the run's rooms and games. It needs the server's CONNECT4_ADMIN_TOKEN
    #[arg(long)]
    pub(crate) clean_up: bool,
    #[command(flatten)]
    rules: RuleFlags,

    /// Print the report as one JSON object
    #[arg(long, help_heading = "Output")]
    pub(crate) json: bool,
    /// Also write the report as one self-contained page with plots
    #[arg(long, value_name = "FILE.html", help_heading = "Output")]
    pub(crate) report: Option<PathBuf>,
    /// Also write each check as a test case, for CI
    ///
    /// The text report is its output. A run that is killed leaves a failed case.
    #[arg(long, value_name = "FILE.xml", help_heading = "Output")]
    pub(crate) junit: Option<PathBuf>,
    /// Compare with the --json report of an earlier run
    ///
    /// It compares moves a second, p50, p90, p99, the slowest move and CPU time, or two searches by
    /// their capacity. A warning names the settings that differ, and a report of other rules is
    /// refused. Those of every release can be read.
    #[arg(long, value_name = "OLD.json", help_heading = "Output")]
    pub(crate) baseline: Option<PathBuf>,
    /// Where to read the server's version and CPU time, if /metrics is refused at --url. Repeat
    /// it for several nodes [default: each --url]
    #[arg(long = "metrics-url", value_name = "URL", help_heading = "Output")]
    pub(crate) metrics_urls: Vec<Endpoint>,

    /// Fail if the median latency is above this
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Thresholds")]
    pub(crate) max_p50: Option<Duration>,
    /// Fail if the 99th percentile of latency is above this
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Thresholds")]
    pub(crate) max_p99: Option<Duration>,
    /// Fail if any move takes longer than this
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Thresholds")]
    pub(crate) max_latency: Option<Duration>,
    /// Fail below this many moves a second
    #[arg(long, value_name = "N", value_parser = rate, help_heading = "Thresholds")]
    pub(crate) min_rate: Option<f64>,
    /// Fail if a figure is worse than the baseline's by more than this, such as 20%
    ///
    /// The slowest move is not judged. The run also fails if there is no figure to judge.
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = percent, help_heading = "Thresholds")]
    pub(crate) max_regression: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mix {
    /// Quick match, invites, rematches, chat and the lobby
    People,
    /// One arena, with two entrants for each of --games
    Event,
}

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pings {
    /// Both kinds, as the page does
    On,
    /// Only the one that follows each request
    Receipts,
    /// Only the one after 4 s of silence
    Idle,
    /// None
    Off,
}

impl Options {
    /// Fills in what follows from other flags, or says which do not go together.
    pub(crate) fn settle(&mut self) -> Result<(), String> {
        self.headers = Headers::read(&self.header_lines)?;
        for url in self.urls.iter_mut().chain(&mut self.metrics_urls) {
            url.set_headers(self.headers.0.clone());
        }
        if let Some(stages) = &self.stages {
            (self.games, self.duration) = (stages.peak(), stages.length());
        }
        if self.scripts.is_some() && self.rules().start() == Start::Balanced {
            return Err("--scripts begin on an empty board, and --start balanced does not".into());
        }
        if self.has_event() && (self.resume || self.churn > 0.0) {
            return Err("--mix event cannot be used with --resume or --churn".into());
        }
        if self.has_event() && self.ramp_up + self.duration + ARENA_SPARE_TIME > LONGEST_ARENA {
            return Err("--mix event runs for 23 hours at most".into());
        }
        Ok(())
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules.rules()
    }

    pub(crate) fn has_people(&self) -> bool {
        self.mix.is_some()
    }

    pub(crate) fn has_event(&self) -> bool {
        self.mix == Some(Mix::Event)
    }

    pub(crate) fn has_clocks(&self) -> bool {
        self.clock.is_some() || self.has_people()
    }

    /// Those that are in play before the measured time. With stages, one shows that the server answers.
    pub(crate) fn games_to_set_up(&self) -> u32 {
        if self.stages.is_some() { 1 } else { self.games }
    }

    /// A query may hold the same secret as a header.
    pub(crate) fn shown_urls(&self) -> Vec<String> {
        let show = |url: String| match url.split_once('?') {
            Some((path, query)) => format!("{path}?{}", self.headers.hide_in(query)),
            None => url,
        };
        self.urls.iter().map(ToString::to_string).map(show).collect()
    }

    pub(crate) fn pings(&self) -> Pings {
        match self.mix {
            Some(_) => self.pings,
            // Nothing else would notice a node that has frozen.
            None if self.resume => Pings::Idle,
            None => Pings::Off,
        }
    }

    /// The most that are open at once.
    pub(crate) fn sockets(&self) -> u64 {
        2 * u64::from(self.games) + self.all_spectators() + u64::from(self.visitors())
    }

    pub(crate) fn spectators_at(&self, table: u32) -> u32 {
        let is_watched = self.has_people() && table.is_multiple_of(GAMES_PER_WATCHED_GAME);
        self.spectators.unwrap_or(if is_watched { ONLOOKERS } else { 0 })
    }

    pub(crate) fn all_spectators(&self) -> u64 {
        (0..self.games).map(|table| u64::from(self.spectators_at(table))).sum()
    }

    /// Those who only read the lobby, or follow the event.
    pub(crate) fn visitors(&self) -> u32 {
        if self.has_people() { self.games.div_ceil(GAMES_PER_VISITOR) } else { 0 }
    }

    /// The time from one move of a game to its next, leaving aside the server's share.
    pub(crate) fn interval(&self) -> Duration {
        self.rate.map_or(self.think, |rate| Duration::from_secs_f64(f64::from(self.games) / rate))
    }

    pub(crate) fn think_ms(&self) -> f64 {
        self.think.as_micros() as f64 / 1000.0
    }

    pub(crate) fn clock_text(&self) -> Option<String> {
        self.clock.map(|clock| format!("{}+{}", clock.initial_s(), clock.increment_s()))
    }

    /// A game's sockets take the nodes in turn, from the game's own number on.
    pub(crate) fn url(&self, node: u32) -> &Endpoint {
        &self.urls[node as usize % self.urls.len()]
    }
}

fn positive_duration(text: &str) -> Result<Duration, String> {
    Some(duration(text)?).filter(|time| !time.is_zero()).ok_or("it must be above zero".into())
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

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').and_then(|number| number.trim().parse::<f64>().ok());
    let percent = percent.filter(|percent| percent.is_finite() && *percent >= 0.0);
    percent.map(|percent| percent / 100.0).ok_or("write a percentage, such as 20%")
}
