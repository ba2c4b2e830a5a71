//! What a search for the capacity has found, and what set the limit.

use connect4_bots_common::fault::Cause;
use connect4_bots_common::format::{count, millis, number, plural};
use connect4_protocol::ErrorCode;
use serde::Serialize;

use super::Report;
use super::sections::Sheet;

#[derive(Serialize)]
pub(super) struct Capacity {
    /// The most that passed, or 0.
    pub(super) games: u32,
    limit: Limit,
    reason: String,
    trials: Vec<Trial>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Limit {
    Server,
    Tool,
    /// The search ended before it found one.
    Unknown,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(Default))]
pub(crate) struct Trial {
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
    /// Absent if nothing in this trial points to either.
    #[serde(skip)]
    limit: Option<Limit>,
    /// For its first error.
    #[serde(skip)]
    cure: Option<&'static str>,
}

pub(crate) enum Ending {
    Narrowed,
    MaxGames,
    Interrupted,
    /// A trial failed in a way that has nothing to do with its size.
    Broken,
    /// The server now refuses a size that has passed.
    UsedUp,
}

impl Report {
    pub(crate) fn trial(&self) -> Trial {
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
    pub(crate) fn is_broken(&self, has_less_passed: bool) -> bool {
        let mut errors = self.errors_by_cause.iter();
        errors.any(|it| it.is_data_loss || !it.cause.comes_with_load(has_less_passed))
    }

    /// Whether it met one of the server's own limits.
    pub(crate) fn was_refused(&self) -> bool {
        let cause = self.errors_by_cause.first().map(|errors| errors.cause);
        matches!(cause, Some(Cause::Refused(ErrorCode::ServerFull | ErrorCode::RateLimited)))
    }

    pub(crate) fn note_capacity(&mut self, trials: Vec<Trial>, ending: Ending) {
        let most_passed = trials.iter().filter(|it| it.passed).max_by_key(|it| it.games);
        let games = most_passed.map_or(0, |it| it.games);
        let least_failed = trials.iter().filter(|it| it.games > games).min_by_key(|it| it.games);
        self.interrupted |= matches!(ending, Ending::Interrupted);
        self.passed &= games > 0;
        let unknown = |reason: &str| (Limit::Unknown, reason.to_owned());
        let (limit, reason) = match (ending, least_failed) {
            (Ending::Interrupted, _) => unknown("The search was interrupted."),
            (Ending::Broken, _) => {
                unknown("The search stopped at an error that fewer games would not cure.")
            }
            (Ending::UsedUp, _) => unknown(
                "The server now refuses as many games as it took before, so it may take more. \
                 Earlier trials count against its --room-rate and --max-rooms: raise those, or \
                 put this machine in its --limit-exempt.",
            ),
            (Ending::MaxGames, _) | (_, None) => {
                unknown("The search reached --max-games, and no limit.")
            }
            (Ending::Narrowed, Some(trial)) => {
                let limit = trial.limit_after(most_passed);
                (limit, trial.explain(limit))
            }
        };
        self.capacity = Some(Capacity { games, limit, reason, trials });
    }

    fn blame(&self) -> Option<Limit> {
        match self.errors_by_cause.first().map(|errors| errors.cause) {
            Some(Cause::OutOfFiles | Cause::OutOfPorts) => Some(Limit::Tool),
            _ if self.was_refused() => Some(Limit::Server),
            _ => self.tool.bottleneck.then_some(Limit::Tool),
        }
    }
}

impl Trial {
    /// For the terminal, while the search goes on.
    pub(crate) fn describe(&self) -> String {
        let [_, rate, p99, _, outcome] = self.cells();
        format!("{}: {rate} moves/s, p99 {p99}, {outcome}", plural(self.games.into(), "game"))
    }

    /// Why this one failed. A tool that could hardly manage fewer games cannot have managed these.
    fn limit_after(&self, most_passed: Option<&Self>) -> Limit {
        self.limit.or(most_passed.and_then(|it| it.limit)).unwrap_or(Limit::Server)
    }

    fn explain(&self, limit: Limit) -> String {
        let mut reason = match limit {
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

#[cfg(test)]
mod tests {
    use super::Limit::{Server, Tool};
    use super::*;

    #[test]
    fn a_tool_that_was_the_bottleneck_of_a_pass_is_the_limit_unless_the_server_refused() {
        let trial = |limit| Trial { limit, ..Trial::default() };
        let limit = |passed, failed| trial(failed).limit_after(Some(&trial(passed)));
        assert_eq!(limit(Some(Tool), None), Tool);
        assert_eq!(limit(Some(Tool), Some(Server)), Server);
        assert_eq!(limit(None, None), Server);
    }
}
