//! What a search for the capacity has found, and what set the limit.

use connect4_bots_common::format::{count, millis, number, plural};
use serde::Serialize;

use super::sheet::Sheet;

#[derive(Serialize)]
pub(crate) struct Capacity {
    /// The most that passed, or 0.
    pub(super) games: u32,
    limit: Limit,
    reason: String,
    trials: Vec<Trial>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Limit {
    Server,
    Tool,
    /// The search ended before it found one.
    Unknown,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(Default))]
pub(crate) struct Trial {
    pub(crate) games: u32,
    pub(crate) passed: bool,
    pub(crate) moves_per_s: f64,
    pub(crate) p50_ms: f64,
    pub(crate) p99_ms: f64,
    pub(crate) errors: u64,
    pub(crate) tool_busy: f64,
    pub(crate) tool_lag_p99_ms: f64,
    pub(crate) server_cores: Option<f64>,
    /// Why it failed.
    pub(crate) failure: Option<String>,
    /// Absent if nothing in this trial points to either. It is the server only after a refusal.
    #[serde(skip)]
    pub(crate) limit: Option<Limit>,
    /// For its first error.
    #[serde(skip)]
    pub(crate) cure: Option<&'static str>,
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
        let blame = match limit {
            Limit::Tool => "The tool was the limit, so the server may take more.",
            Limit::Server | Limit::Unknown => "The server was the limit.",
        };
        let (games, failure) = (plural(self.games.into(), "game"), self.failure.as_deref());
        let cure = self.cure.map(|cure| format!(" {cure}")).unwrap_or_default();
        format!("{blame} With {games}: {}.{cure}", failure.unwrap_or_default())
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
    /// `cut_short` says why the search ended before it could find a limit, if it did.
    pub(crate) fn new(trials: Vec<Trial>, cut_short: Option<&str>) -> Self {
        let most_passed = trials.iter().filter(|it| it.passed).max_by_key(|it| it.games);
        let games = most_passed.map_or(0, |it| it.games);
        let least_failed = trials.iter().filter(|it| it.games > games).min_by_key(|it| it.games);
        let (limit, reason) = match (cut_short, least_failed) {
            (Some(reason), _) => (Limit::Unknown, reason.into()),
            (None, None) => {
                (Limit::Unknown, "The search reached --max-games, and no limit.".into())
            }
            (None, Some(trial)) => {
                let limit = trial.limit_after(most_passed);
                (limit, trial.explain(limit))
            }
        };
        Self { games, limit, reason, trials }
    }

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
