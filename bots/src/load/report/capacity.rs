//! What a search for the capacity has found, and what set the limit.

use connect4_protocol::ErrorCode;
use serde::Serialize;

use super::Report;
use super::format::{count, millis, number, plural};
use super::sections::Sheet;
use crate::fault::Cause;

#[derive(Serialize)]
pub(super) struct Capacity {
    /// The most that passed, or 0.
    pub(super) games: u32,
    limit: Limit,
    reason: String,
    trials: Vec<Trial>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Limit {
    Server,
    Tool,
    /// The search ended before it found one.
    Unknown,
}

#[derive(Serialize)]
pub(in crate::load) struct Trial {
    games: u32,
    passed: bool,
    moves_per_s: f64,
    p50_ms: f64,
    p99_ms: f64,
    errors: u64,
    tool_busy: f64,
    tool_lag_p99_ms: f64,
    server_cores: Option<f64>,
    /// Why it failed.
    failure: Option<String>,
    #[serde(skip)]
    limit: Limit,
    /// For its first error.
    #[serde(skip)]
    cure: Option<&'static str>,
}

pub(in crate::load) enum Ending {
    Narrowed,
    MaxGames,
    Interrupted,
    /// A trial failed in a way that has nothing to do with its size.
    Broken,
}

impl Report {
    pub(in crate::load) fn trial(&self) -> Trial {
        let missed =
            self.thresholds.iter().find(|it| !it.passed).map(|it| format!("missed {}", it.flag));
        let error = self.errors_by_cause.first().map(|errors| errors.cause.to_string());
        Trial {
            games: self.settings.games,
            passed: self.passed,
            moves_per_s: self.moves_per_s,
            p50_ms: self.latency_ms.p50,
            p99_ms: self.latency_ms.p99,
            errors: self.errors,
            tool_busy: self.tool.players_busy.max(self.tool.spectators_busy),
            tool_lag_p99_ms: self.tool.lag_ms.p99,
            server_cores: self.server.as_ref().map(|server| server.cores),
            failure: error.or(missed),
            limit: self.blame(),
            cure: self.errors_by_cause.first().map(|errors| errors.cure),
        }
    }

    /// Whether it has an error that fewer games would not cure.
    pub(in crate::load) fn is_broken(&self, has_less_passed: bool) -> bool {
        let mut errors = self.errors_by_cause.iter();
        errors.any(|it| it.is_data_loss || !it.cause.comes_with_load(has_less_passed))
    }

    pub(in crate::load) fn note_capacity(&mut self, trials: Vec<Trial>, ending: Ending) {
        let games = trials.iter().filter(|it| it.passed).map(|it| it.games).max().unwrap_or(0);
        let least_failed = trials.iter().filter(|it| !it.passed).min_by_key(|it| it.games);
        self.interrupted |= matches!(ending, Ending::Interrupted);
        self.passed &= games > 0;
        let unknown = |reason: &str| (Limit::Unknown, reason.to_owned());
        let (limit, reason) = match (ending, least_failed) {
            (Ending::Interrupted, _) => unknown("The search was interrupted."),
            (Ending::Broken, _) => {
                unknown("The search stopped at an error that fewer games would not cure.")
            }
            (Ending::MaxGames, _) | (_, None) => {
                unknown("The search reached --max-games, and no limit.")
            }
            (Ending::Narrowed, Some(trial)) => (trial.limit, trial.explain()),
        };
        self.capacity = Some(Capacity { games, limit, reason, trials });
    }

    fn blame(&self) -> Limit {
        match self.errors_by_cause.first().map(|errors| errors.cause) {
            Some(Cause::OpenFiles | Cause::Ports) => Limit::Tool,
            Some(Cause::Refused(ErrorCode::ServerFull | ErrorCode::RateLimited)) => Limit::Server,
            _ if self.tool.bottleneck => Limit::Tool,
            _ => Limit::Server,
        }
    }
}

impl Trial {
    /// For the terminal, while the search goes on.
    pub(in crate::load) fn describe(&self) -> String {
        let [_, rate, p99, _, outcome] = self.cells();
        format!("{}: {rate} moves/s, p99 {p99}, {outcome}", plural(self.games.into(), "game"))
    }

    fn explain(&self) -> String {
        let mut reason = match self.limit {
            Limit::Tool => "The tool was the limit, so the server may take more.".to_owned(),
            Limit::Server | Limit::Unknown => "The server was the limit.".to_owned(),
        };
        let failure = self.failure.as_deref().unwrap_or_default();
        reason += &format!(" With {}: {failure}", plural(self.games.into(), "game"));
        if self.moves_per_s > 0.0 {
            let (busy, lag) = (self.tool_busy * 100.0, millis(self.tool_lag_p99_ms));
            reason += &format!("; the tool was {busy:.0}% busy and its own p99 lag was {lag}");
        }
        reason.extend(self.server_cores.map(|cores| format!("; the server used {cores:.2} cores")));
        reason.push('.');
        reason.extend(self.cure.map(|cure| format!(" {cure}")));
        reason
    }

    fn cells(&self) -> [String; 5] {
        [
            count(self.games.into()),
            number(self.moves_per_s),
            if self.moves_per_s > 0.0 { millis(self.p99_ms) } else { "-".into() },
            format!("{:.0}%", self.tool_busy * 100.0),
            self.failure.clone().unwrap_or("passed".into()),
        ]
    }
}

impl Capacity {
    pub(super) fn sheet(&self) -> Sheet {
        Sheet {
            title: "Capacity",
            summary: format!("{}. {}", plural(self.games.into(), "game"), self.reason),
            head: ["Games", "Moves/s", "p99", "Tool busy", "Outcome"].map(String::from),
            rows: self.trials.iter().map(|trial| (trial.cells(), !trial.passed)).collect(),
        }
    }
}
