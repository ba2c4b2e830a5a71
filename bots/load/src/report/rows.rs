//! The wording that the terminal's report and the page have in common.

use connect4_bots_common::format::{count, millis, number, plural};

use super::{Percentiles, Report, Threshold};
use crate::options::Pings;

impl Report {
    /// Labels and values.
    pub(super) fn rows(&self) -> Vec<(&'static str, String)> {
        let (tool, server) = (self.versions.tool, self.versions.server.as_deref());
        let server = server.unwrap_or("not known, for want of /metrics");
        let mut rows = vec![
            ("Server", self.settings.urls.join(", ")),
            ("Run", format!("{}, at {}", self.tag, self.date)),
            ("Versions", format!("tool {tool}, server {server}")),
            ("Load", self.load()),
        ];
        match self.setup_s {
            Some(setup_s) => rows.extend(self.figures(setup_s)),
            None => rows.push(("Time", "stopped before every game was set up".into())),
        }
        rows.extend(self.outage_rows());
        if let Some(cleaned) = &self.clean_up {
            rows.push(("Clean-up", format!("{} deleted", plural(cleaned.rooms_deleted, "room"))));
        }
        rows
    }

    /// Why the clean-up failed, if it did, and what to do.
    pub(super) fn leftovers(&self) -> Option<String> {
        let cleaned = self.clean_up.as_ref().filter(|cleaned| cleaned.rooms_left > 0)?;
        let (rooms, cause) = (plural(cleaned.rooms_left, "room"), cleaned.cause.as_deref()?);
        Some(format!(
            "The clean-up left {rooms}: {cause}. `connect4 admin find {}` lists them.",
            self.tag
        ))
    }

    fn figures(&self, setup_s: f64) -> Vec<(&'static str, String)> {
        let mut rows = Vec::new();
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
        rows.extend(self.cpu_rows());
        rows.extend(self.people_rows());
        if self.spectator_states > 0 {
            let (states, busy) = (count(self.spectator_states), self.tool.spectators_busy * 100.0);
            rows.push(("Spectators", format!("{states} states checked; {busy:.0}% busy")));
        }
        if self.resumes > 0 {
            rows.push(("Resumes", format!("{}; {}", count(self.resumes), self.resume_ms.brief())));
        }
        rows
    }

    fn cpu_rows(&self) -> Vec<(&'static str, String)> {
        let Some(server) = &self.server else { return Vec::new() };
        let mut cpu = format!("{:.1}% of a core", server.cores * 100.0);
        if let Some(per_minute) = server.cpu_ms_per_player_minute {
            cpu += &format!("; {} a player-minute", millis(per_minute));
        }
        if let Some(per_move) = server.cpu_us_per_move {
            cpu += &format!("; {} µs a move", number(per_move));
        }
        vec![("Server CPU", cpu)]
    }

    fn people_rows(&self) -> Vec<(&'static str, String)> {
        let Some(people) = &self.people else { return Vec::new() };
        let [quick, invites, rematches, receipts, idle] = [
            people.quick_matches,
            people.invites,
            people.rematches,
            people.receipt_pings,
            people.idle_pings,
        ]
        .map(count);
        let mut begun =
            format!("{quick} by quick match, {invites} by invite, {rematches} by rematch");
        if people.strangers > 0 {
            begun += &format!("; {} with strangers called off", count(people.strangers));
        }
        let others = [
            plural(people.chat_lines, "chat line"),
            plural(people.spectator_visits, "spectator visit"),
            plural(people.lobby_lists, "lobby list"),
        ];
        vec![
            ("People", format!("{} player-minutes", number(self.player_minutes))),
            ("New games", begun),
            ("Besides", others.join(", ")),
            ("Pings", format!("{receipts} after a request, {idle} after a silence")),
        ]
    }

    fn outage_rows(&self) -> Vec<(&'static str, String)> {
        let Some(outages) = &self.outages else { return Vec::new() };
        let (dropped, back) = (plural(outages.dropped, "socket"), count(outages.resumed));
        let (repeated, lost) =
            (plural(outages.repeated, "command"), plural(outages.games_lost, "game"));
        let mut rows = vec![(
            "Outages",
            format!("{dropped} dropped, {back} back; {repeated} repeated; {lost} lost"),
        )];
        if outages.resumed > 0 {
            let gap = &outages.gap_ms;
            rows.push(("Gap", format!("{}, max {}", gap.brief(), millis(gap.max))));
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
        if let Some(failure) = self.baseline.as_ref().and_then(|baseline| baseline.failure()) {
            verdict += &format!(", {failure}");
        }
        if let Some(cleaned) = self.clean_up.as_ref().filter(|cleaned| cleaned.rooms_left > 0) {
            verdict += &format!(", {} not deleted", plural(cleaned.rooms_left, "room"));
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
            None if settings.mix.is_some() => {
                format!("people who think {}", millis(settings.think_ms))
            }
            None if settings.think_ms > 0.0 => format!("{} to think", millis(settings.think_ms)),
            None => "no pause between moves".into(),
        });
        parts.extend(settings.clock.as_ref().map(|clock| format!("clock {clock}")));
        parts.extend(match settings.pings {
            Some(Pings::Off) => Some("no pings".into()),
            Some(Pings::Receipts) => Some("no idle pings".into()),
            Some(Pings::Idle) => Some("only idle pings".into()),
            Some(Pings::On) | None => None,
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
