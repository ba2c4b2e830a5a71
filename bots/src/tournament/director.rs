//! Plays the games that are left, so many at once.

use std::collections::VecDeque;
use std::time::Instant;

use connect4_bots_common::format::{count, plural};
use connect4_protocol::{Game, Seat};
use futures_util::stream::FuturesUnordered;
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::entries::Entry;
use super::journal::{Journal, digest, rules_and_seed};
use super::options::Options;
use super::pool::Pool;
use super::results::Results;
use super::schedule::{self, Fixture, HOSTS};
use crate::contest::{self, Meter, Openings, Played};
use crate::engines::{Cause, Engine, Failure};

pub(super) struct Director<'a> {
    options: &'a Options,
    entries: &'a [Entry],
    openings: &'a Openings,
    journal: &'a mut Journal,
    meter: Meter,
    pool: Pool,
    results: Results,
}

impl<'a> Director<'a> {
    pub(super) fn new(
        options: &'a Options,
        entries: &'a [Entry],
        openings: &'a Openings,
        journal: &'a mut Journal,
    ) -> Self {
        let pool = Pool::new(HOSTS + 2 * options.terms.concurrency());
        let results = Results::new(entries.len(), options.games);
        Self { options, entries, openings, journal, meter: Meter::start(), pool, results }
    }

    /// Cancelling the call loses only the games in play.
    pub(super) async fn run(&mut self) -> Result<(), String> {
        self.examine().await?;
        let mut left = VecDeque::from(schedule::fixtures(self.entries.len(), self.options.games));
        let total = left.len();
        left.retain(|&fixture| !self.recall(fixture));
        if left.len() < total {
            let (found, file) = (count((total - left.len()) as u64), self.journal.path.display());
            self.meter.note(&format!("Going on after the {found} games in {file}."));
        }
        self.play(left, total).await
    }

    pub(super) async fn finish(self) -> Results {
        self.pool.dismiss().await;
        self.results
    }

    /// Sees what each Kaggle agent needs, and whether it runs at all.
    async fn examine(&mut self) -> Result<(), String> {
        let Self { options, entries, openings, .. } = *self;
        // Unpacking blocks, so it comes before any agent is on the clock.
        for submission in entries.iter().filter_map(|it| it.spec.as_ref().ok()?.submission()) {
            let _ = submission.main_file();
            tokio::task::yield_now().await;
        }
        let trials = entries.iter().enumerate().map(async |(place, entry)| match &entry.spec {
            Ok(spec) => (place, contest::examine(spec, openings, &options.terms).await),
            Err(failure) => (place, Err(failure.clone())),
        });
        let mut trials =
            stream::iter(trials).buffer_unordered(options.terms.concurrency()).enumerate();
        while let Some((done, (place, found))) = trials.next().await {
            match found {
                Ok(need) => self.results.records[place].need = need,
                Err(failure) => {
                    self.check_blame(place, &failure)?;
                    let lead =
                        if failure.is_final() { "" } else { "has given no legal answer. It " };
                    self.results.records[place].fault = Some(format!("{lead}{failure}"));
                    self.announce_fault(place);
                }
            }
            self.meter.show(done + 1, entries.len(), "entries tried");
        }
        Ok(())
    }

    async fn play(&mut self, mut left: VecDeque<Fixture>, total: usize) -> Result<(), String> {
        let terms = &self.options.terms;
        let (began, mut finished, mut running) = (Instant::now(), 0, FuturesUnordered::new());
        let concurrency = terms.concurrency();
        left.retain(|&fixture| self.is_on(fixture));
        loop {
            while running.len() < concurrency
                && let Some(fixture) = left.pop_front()
            {
                let (opening, [a, b]) = (self.opening(fixture), fixture.pairing);
                let mut engines = [self.engine(a)?, self.engine(b)?];
                running.push(async move {
                    let played = contest::play(&mut engines, opening, fixture.index, terms).await;
                    (fixture, engines, played)
                });
            }
            let Some((fixture, engines, played)) = running.next().await else { return Ok(()) };
            for (entry, engine) in fixture.pairing.into_iter().zip(engines) {
                self.pool.put_back(entry, engine);
            }
            if let Some((side, failure)) = played.forfeited_by() {
                self.check_blame(fixture.pairing[side as usize], failure)?;
            }
            // What keeps an entry from running may be mended before the next run.
            if !played.forfeit.as_ref().is_some_and(Failure::is_final) {
                self.journal.keep(self.key(fixture), &played)?;
            }
            if self.add(fixture, played) {
                left.retain(|&fixture| self.is_on(fixture));
            }
            finished += 1;
            let to_come = left.len() + running.len();
            let seconds = began.elapsed().as_secs_f64() * to_come as f64 / f64::from(finished);
            self.meter.show(total - to_come, total, &format!("games, {} to go", roughly(seconds)));
        }
    }

    /// Says whether the journal had the game.
    fn recall(&mut self, fixture: Fixture) -> bool {
        let (key, opening) = (self.key(fixture), self.opening(fixture));
        let a_seat = Seat::BOTH[fixture.index % 2];
        let Some(played) = self.journal.recall(key, opening, a_seat) else { return false };
        self.add(fixture, played);
        true
    }

    /// Says whether the game has put an entry out.
    fn add(&mut self, fixture: Fixture, played: Played) -> bool {
        let loser = played.forfeited_by().map(|(side, _)| fixture.pairing[side as usize]);
        let loser = loser.filter(|&entry| !self.results.is_out(entry));
        self.results.add(fixture.pairing, fixture.index, played);
        let Some(entry) = loser.filter(|&entry| self.results.is_out(entry)) else { return false };
        self.announce_fault(entry);
        true
    }

    fn is_on(&self, fixture: Fixture) -> bool {
        !fixture.pairing.iter().any(|&entry| self.results.is_out(entry))
    }

    fn opening(&self, Fixture { pairing, index }: Fixture) -> Game {
        self.openings.of_pair(index / 2, self.results.needs_empty_board(pairing)).game
    }

    fn key(&self, fixture: Fixture) -> u64 {
        let terms = &self.options.terms;
        let versions = fixture.pairing.map(|entry| self.entries[entry].version);
        let game = (fixture.index, self.opening(fixture).to_string());
        digest(&json!([versions, game, rules_and_seed(terms), terms.timing.in_millis()]))
    }

    fn engine(&mut self, entry: usize) -> Result<Engine, String> {
        let spec = self.entries[entry].spec.as_ref().map_err(Failure::to_string)?;
        Ok(self.pool.take(entry).unwrap_or_else(|| Engine::new(spec, self.options.terms.timing)))
    }

    /// An entry must not lose for what this machine cannot do, so that ends the run.
    fn check_blame(&self, entry: usize, failure: &Failure) -> Result<(), String> {
        match failure.cause {
            Cause::MachineFault => Err(format!("{} {failure}", self.entries[entry].name)),
            _ => Ok(()),
        }
    }

    fn announce_fault(&self, entry: usize) {
        let fault = self.results.records[entry].fault.as_deref().unwrap_or_default();
        let first_line = fault.lines().next().unwrap_or_default();
        self.meter.note(&format!("{} is out. It {first_line}", self.entries[entry].name));
    }
}

fn roughly(seconds: f64) -> String {
    let (amount, unit) = match seconds {
        ..90.0 => (seconds, "second"),
        ..5400.0 => (seconds / 60.0, "minute"),
        _ => (seconds / 3600.0, "hour"),
    };
    format!("about {}", plural(amount.round() as u64, unit))
}
