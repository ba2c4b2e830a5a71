//! The wording that the terminal's report and the page have in common.

use super::format::{count, millis, number, plural};
use super::{Percentiles, Report, Threshold};

impl Report {
    /// Labels and values.
    pub(super) fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![("Server", self.settings.urls.join(", ")), ("Load", self.load())];
        let Some(setup_s) = self.setup_s else {
            rows.push(("Time", "stopped before every game was set up".into()));
            return rows;
        };
        let (measured, setup) = (number(self.duration_s), number(setup_s));
        rows.push(("Time", format!("{measured} s measured, after {setup} s to set up")));
        if !self.settings.idle {
            let (moves, rate) = (count(self.moves), number(self.moves_per_s));
            let games = plural(self.games_finished, "game");
            rows.push(("Moves", format!("{moves} at {rate} a second; {games} finished")));
        }
        if self.moves > 0 {
            let Percentiles { p50, p90, p99, p999, max } = self.latency_ms;
            let [p50, p90, p99, p999, max] = [p50, p90, p99, p999, max].map(millis);
            rows.push((
                "Latency",
                format!("p50 {p50}, p90 {p90}, p99 {p99}, p99.9 {p999}, max {max}"),
            ));
            let (lag, busy) = (self.tool.lag_ms.brief(), self.tool.players_busy * 100.0);
            rows.push(("Tool", format!("{busy:.0}% busy; its own lag {lag}")));
        }
        if self.settings.spectators > 0 {
            let (states, busy) = (count(self.spectator_states), self.tool.spectators_busy * 100.0);
            rows.push(("Spectators", format!("{states} states checked; {busy:.0}% busy")));
        }
        if self.resumes > 0 {
            rows.push(("Resumes", format!("{}; {}", count(self.resumes), self.resume_ms.brief())));
        }
        rows
    }

    pub(super) fn verdict(&self) -> String {
        let mut verdict = if self.passed { "Passed: " } else { "Failed: " }.to_owned();
        verdict += &plural(self.errors, "error");
        let missed = self.thresholds.iter().filter(|threshold| !threshold.passed).count();
        if missed > 0 {
            verdict += &format!(", {} missed", plural(missed as u64, "threshold"));
        }
        verdict + if self.interrupted { " (interrupted)" } else { "" }
    }

    fn load(&self) -> String {
        let settings = &self.settings;
        let mut parts =
            vec![plural(settings.games.into(), "game"), plural(settings.sockets, "socket")];
        parts.push(match settings.rate {
            Some(rate) => format!("{} moves a second", number(rate)),
            None if settings.idle => "idle".into(),
            None if settings.think_ms > 0.0 => format!("{} to think", millis(settings.think_ms)),
            None => "no pause between moves".into(),
        });
        if settings.scripts > 0 {
            parts.push(plural(settings.scripts as u64, "script"));
        }
        parts.push(format!("seed {}", settings.seed));
        parts.join(", ")
    }
}

impl Percentiles {
    fn brief(&self) -> String {
        format!("p50 {}, p99 {}", millis(self.p50), millis(self.p99))
    }
}

impl Threshold {
    pub(super) fn describe(&self) -> String {
        let show = if self.flag == "--min-rate" { number } else { millis };
        let outcome = if self.passed { "met" } else { "missed" };
        let measured = self.measured.map_or("no moves".into(), show);
        format!("{} {}: {outcome} with {measured}", self.flag, show(self.limit))
    }
}
