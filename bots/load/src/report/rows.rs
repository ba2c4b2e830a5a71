//! The wording that the terminal's report and the page have in common.

use connect4_bots_common::format::{count, millis, number, plural};

use super::outcome::Report;
use super::sheet::Sheet;
use crate::options::Pings;
use crate::times::Times;

type Rows = Vec<(&'static str, String)>;

impl Report {
    /// Labels and values.
    pub(super) fn rows(&self) -> Rows {
        let Self { options, run, tally, .. } = self;
        let server = run.server.version.as_deref().unwrap_or("not known, for want of /metrics");
        let mut rows = vec![
            ("Server", options.shown_urls().join(", ")),
            ("Run", format!("{}, at {}", run.tag, run.date)),
            ("Versions", format!("tool {}, server {server}", env!("CARGO_PKG_VERSION"))),
            ("Load", self.load()),
        ];
        if !options.rules().is_default() {
            rows.push(("Rules", options.rules().to_string()));
        }
        rows.extend(
            self.event.map(|code| ("Event", format!("{}/e/{code}", options.url(0).site()))),
        );
        match self.setup_s {
            Some(setup_s) => self.add_figures(setup_s, &mut rows),
            None => rows.push(("Time", "stopped before every game was set up".into())),
        }
        let (outages, gaps) = (&tally.outages, &tally.outages.gaps);
        if options.resume {
            let (dropped, back) = (plural(outages.dropped, "socket"), count(gaps.count()));
            let (repeated, lost) =
                (plural(outages.repeated, "command"), plural(outages.games_lost, "game"));
            let words = format!("{dropped} dropped, {back} back; {repeated} repeated; {lost} lost");
            rows.push(("Outages", words));
        }
        if gaps.count() > 0 {
            rows.push(("Gap", format!("{}, max {}", brief(gaps), millis(gaps.quantile_ms(1.0)))));
        }
        if let Some(cleaned) = &self.clean_up {
            rows.push(("Clean-up", format!("{} deleted", plural(cleaned.rooms_deleted, "room"))));
        }
        rows
    }

    pub(super) fn sheets(&self) -> impl Iterator<Item = Sheet> {
        let capacity = self.capacity.iter().map(|capacity| capacity.sheet());
        let baseline = self.baseline.iter().map(|baseline| baseline.sheet());
        self.stage_sheet().into_iter().chain(capacity).chain(baseline)
    }

    pub(super) fn verdict(&self) -> String {
        let mut verdict = if self.passed() { "Passed: " } else { "Failed: " }.to_owned();
        verdict += &plural(self.tally.errors(), "error");
        let missed = self.thresholds().iter().filter(|threshold| !threshold.passed).count();
        if missed > 0 {
            verdict += &format!(", {} missed", plural(missed as u64, "threshold"));
        }
        if let Some(failure) = self.baseline.as_ref().and_then(|baseline| baseline.failure()) {
            verdict += &format!(", {failure}");
        }
        if let Some(cleaned) = self.clean_up.as_ref().filter(|cleaned| cleaned.rooms_left > 0) {
            verdict += &format!(", {} not deleted", plural(cleaned.rooms_left, "room"));
        }
        match self.why_incomplete() {
            Some(_) if self.interrupted => verdict + " (interrupted)",
            Some(_) if self.setup_s.is_some() => verdict + ", no moves",
            _ => verdict,
        }
    }

    fn load(&self) -> String {
        let (options, think) = (&self.options, millis(self.options.think_ms()));
        let mut parts =
            vec![plural(options.games.into(), "game"), plural(options.sockets(), "socket")];
        if options.stages.is_some() {
            parts[0].insert_str(0, "up to ");
        }
        parts.push(match options.rate {
            Some(rate) => format!("{} moves a second", number(rate)),
            None if options.idle => "idle".into(),
            None if options.has_event() => format!("an arena's entrants who think {think}"),
            None if options.has_people() => format!("people who think {think}"),
            None if options.think.is_zero() => "no pause between moves".into(),
            None => format!("{think} to think"),
        });
        parts.extend(options.clock_text().map(|clock| format!("clock {clock}")));
        parts.extend(options.mix.and(match options.pings() {
            Pings::Off => Some("no pings".into()),
            Pings::Receipts => Some("no idle pings".into()),
            Pings::Idle => Some("only idle pings".into()),
            Pings::On => None,
        }));
        if !self.run.scripts.is_empty() {
            parts.push(plural(self.run.scripts.len() as u64, "script"));
        }
        parts.push(format!("seed {}", options.seed));
        parts.join(", ")
    }

    fn add_figures(&self, setup_s: f64, rows: &mut Rows) {
        let (tally, [players_busy, spectators_busy]) =
            (&self.tally, self.busy.map(|it| it * 100.0));
        let (measured, setup) = (number(self.duration_s), number(setup_s));
        rows.push(("Time", format!("{measured} s measured, after {setup} s to set up")));
        if !self.options.idle {
            let (moves, rate) = (count(tally.moves), number(self.moves_per_s()));
            let games = plural(tally.games_finished, "game");
            rows.push(("Moves", format!("{moves} at {rate} a second; {games} finished")));
        }
        if tally.moves > 0 {
            let shown = [("p50", 0.5), ("p90", 0.9), ("p99", 0.99), ("p99.9", 0.999), ("max", 1.0)];
            let show = |(name, it)| format!("{name} {}", millis(tally.latency.quantile_ms(it)));
            rows.push(("Latency", shown.map(show).join(", ")));
            let lag = brief(&tally.lag);
            rows.push(("Tool", format!("{players_busy:.0}% busy; its own lag {lag}")));
        }
        if let Some(usage) = self.usage {
            let [per_minute, per_move] = self.cpu_costs(usage);
            let mut cpu = format!("{:.1}% of a core", usage.cores * 100.0);
            cpu.extend(per_minute.map(|ms| format!("; {} a player-minute", millis(ms))));
            cpu.extend(per_move.map(|micros| format!("; {} µs a move", number(micros))));
            rows.push(("Server CPU", cpu));
        }
        if self.options.has_people() {
            rows.extend(self.people_rows());
        }
        if self.spectator_states > 0 {
            let states = count(self.spectator_states);
            rows.push((
                "Spectators",
                format!("{states} states checked; {spectators_busy:.0}% busy"),
            ));
        }
        if let resumes @ 1.. = tally.resumes.count() {
            rows.push(("Resumes", format!("{}; {}", count(resumes), brief(&tally.resumes))));
        }
    }

    fn people_rows(&self) -> Rows {
        let people = &self.tally.activity;
        let [quick, invite, rematch] =
            [people.quick_matches, people.invites, people.rematches].map(count);
        let mut begun = format!("{quick} by quick match, {invite} by invite, {rematch} by rematch");
        if people.strangers > 0 {
            begun += &format!("; {} with strangers called off", count(people.strangers));
        }
        let mut others = vec![plural(people.spectator_visits, "spectator visit")];
        if self.options.has_event() {
            begun = format!("{} paired by the arena", count(people.event_games));
            others.push(plural(people.standings_lists, "standings list"));
        } else {
            others.insert(0, plural(people.chat_lines, "chat line"));
            others.push(plural(people.lobby_lists, "lobby list"));
        }
        let (receipts, idle) = (count(people.receipt_pings), count(people.idle_pings));
        vec![
            ("People", format!("{} player-minutes", number(self.player_minutes()))),
            ("New games", begun),
            ("Besides", others.join(", ")),
            ("Pings", format!("{receipts} after a request, {idle} after a silence")),
        ]
    }
}

fn brief(times: &Times) -> String {
    format!("p50 {}, p99 {}", millis(times.quantile_ms(0.5)), millis(times.quantile_ms(0.99)))
}
