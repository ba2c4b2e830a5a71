//! Power failures, on a disk that drops or tears whatever was not synced.

mod slow_disk;
mod witness;

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use connect4_tests::{Disk, Server, on_one_core, run};
use fastrand::Rng;
use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::sleep;

use self::witness::{Audit, Testimony};
use super::short_or_full;
use crate::events::Event;

/// One store, through one failure after another.
struct Trial {
    disk: Disk,
    arguments: &'static [&'static str],
    rng: Rng,
    is_on_one_core: bool,
    /// Such a disk also brings back what was wiped, and the trial ends at its first loss.
    journal_lies: bool,
}

#[derive(Debug, Default)]
struct Outcome {
    /// How many messages of each type were seen.
    seen: BTreeMap<String, usize>,
    rematches: usize,
    /// Each with how long before its failure it was seen.
    lost: Vec<(Value, Duration)>,
}

#[test]
fn nothing_that_was_seen_is_lost() {
    let (stores, failures) = short_or_full((2, 7), (4, 250));
    let seed: u64 = std::env::var("CONNECT4_SEED").map_or(1, |seed| seed.parse().unwrap());
    // Starting and stopping a server blocks, so each store has a thread.
    std::thread::scope(|scope| {
        for store in 0..stores {
            scope.spawn(move || {
                let mut trial = Trial::new(&[], seed * 100 + store);
                trial.is_on_one_core = store % 2 == 1;
                let Outcome { seen, rematches, lost } = trial.run(failures, 0);
                println!("seed {seed}, store {store}: {failures} failures, {rematches} rematches, {seen:?}");
                assert_eq!(lost, []);
                for kind in ["state", "chat", "joined", "entered", "event"] {
                    assert!(seen.contains_key(kind), "no `{kind}` was seen");
                }
                assert!(rematches > 0);
                let store = trial.disk.path(Disk::MAIN);
                let checked = run(&["check", "--store", store.to_str().unwrap()]);
                assert!(checked.status.success(), "{checked:?}");
            });
        }
    });
}

#[test]
fn the_trial_fails_without_the_journals_syncs() {
    let mut trial = Trial { journal_lies: true, ..Trial::new(&[], 1) };
    trial.disk.begin("lie", &[Disk::JOURNAL]);
    let lost = trial.run(20, 0).lost.len();
    println!("without the journal's syncs, one failure lost {lost} messages");
    assert!(lost > 0);
}

#[test]
fn sync_second_loses_no_more_than_its_second() {
    let outcome = Trial::new(&["--sync", "second"], 1).run(short_or_full(2, 100), 1100);
    let oldest = outcome.lost.iter().map(|&(_, age)| age).max();
    println!(
        "--sync second: {:?} seen, {} lost, the oldest {oldest:?}",
        outcome.seen,
        outcome.lost.len()
    );
    assert!(outcome.seen.contains_key("state"));
    assert!(oldest.is_none_or(|age| age < Duration::from_secs(1)));
}

impl Trial {
    fn new(arguments: &'static [&'static str], seed: u64) -> Self {
        // A sync that takes a while is often the thing that a failure interrupts.
        let disk = Disk::with_syncs_of(Duration::from_millis(1));
        Self {
            disk,
            arguments,
            rng: Rng::with_seed(seed),
            is_on_one_core: false,
            journal_lies: false,
        }
    }

    fn serve(&self) -> Server {
        let wrap = if self.is_on_one_core { on_one_core } else { std::convert::identity };
        self.disk.serve_from(wrap(self.disk.command()), self.arguments)
    }

    #[tokio::main(flavor = "current_thread")]
    async fn run(&mut self, failures: u32, least_uptime_ms: u64) -> Outcome {
        let (mut server, mut outcome) = (self.serve(), Outcome::default());
        let event = Event::create(&server, json!({"duration_s": 86_400, "chat": true})).await;
        event.start(&server).await;
        let (mut returning, mut all_states) = (Vec::new(), Testimony::new());
        // On a busy machine a short trial may need more failures before it has met a rematch.
        for failure in 0..failures + 50 {
            if failure >= failures && outcome.rematches > 0 {
                break;
            }
            let newcomers = [
                json!({"type": "quick"}),
                json!({"type": "quick"}),
                json!({"type": "create"}),
                event.entry(json!({})),
                event.entry(json!({})),
            ];
            // A quiet server folds its journal twice a second, and a busy one lets it grow.
            let (thought, mut witnesses) = ([2, 12, 40][self.rng.usize(..3)], JoinSet::new());
            let entries = newcomers.into_iter().map(|it| (it, true));
            for (entry, is_new) in entries.chain(returning.drain(..).map(|it| (it, false))) {
                let play = witness::play(server.address, entry, thought, self.rng.fork());
                witnesses.spawn(async move { (play.await, is_new) });
            }
            sleep(Duration::from_millis(least_uptime_ms)).await;
            let cut_at = self.cut_power(&mut server, failure).await;
            let testimonies = witnesses.join_all().await;

            server = self.serve();
            let may_warn = self.journal_lies || self.arguments.contains(&"second");
            assert!(may_warn || !server.log().contains("WARN"), "{}", server.log());
            let mut audit = Audit::of(&server);
            for (testimony, is_new) in testimonies {
                let missing = audit.missing_from(&testimony).await;
                outcome.note(&testimony, &missing, cut_at);
                returning.extend(return_of(&testimony).into_iter().filter(|_| is_new));
                let last_state = testimony.into_iter().rfind(|(it, _)| it["type"] == "state");
                all_states.extend(last_state.filter(|_| missing.is_empty()));
            }
            if self.journal_lies && !outcome.lost.is_empty() {
                return outcome;
            }
        }
        let harmed = Audit::of(&server).missing_from(&all_states).await;
        assert_eq!(harmed, [], "a later failure took back what an earlier one had left");
        outcome
    }

    /// The failures go round the steps of the server's work, so that each is met.
    async fn cut_power(&mut self, server: &mut Server, failure: u32) -> Instant {
        let Self { disk, rng, .. } = self;
        let steps = [Some(Disk::WIPE), None, Some(Disk::LOG), None, Some(Disk::MAIN), None, None];
        let caught = steps[failure as usize % steps.len()].filter(|_| self.arguments.is_empty());
        // Short waits are the likelier, since they meet the making of rooms and tokens.
        sleep(Duration::from_secs_f64(rng.f64().powi(2) * 1.2)).await;
        if let Some(file) = caught {
            disk.catch_a_sync(file).await;
            sleep(Duration::from_millis(rng.u64(..100))).await;
        }
        let cut_at = Instant::now();
        server.kill();
        disk.end("hang", caught.as_slice());
        disk.tear(rng);

        if failure % 5 == 1 {
            let mut recovering = disk.command();
            recovering.args(["--listen", "127.0.0.1:0", "--store"]).arg(disk.path(Disk::MAIN));
            let mut child = recovering.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            sleep(Duration::from_millis(rng.u64(..60))).await;
            child.kill().and_then(|()| child.wait()).unwrap();
            disk.tear(rng);
        }
        cut_at
    }
}

/// How a witness comes back after a failure. A host who was left waiting brings a guest.
fn return_of(testimony: &Testimony) -> Vec<Value> {
    let mut messages = testimony.iter().map(|(message, _)| message);
    let Some(token) = messages.clone().find(|it| it["token"].is_string()) else { return vec![] };
    let waiting = messages.rfind(|it| it["type"] == "state").filter(|it| it["status"] == "waiting");
    let guest = waiting.map(|state| json!({"type": "join", "room": state["room"]}));
    [witness::return_after(token)].into_iter().chain(guest).collect()
}

impl Outcome {
    fn note(&mut self, testimony: &Testimony, missing: &Testimony, cut_at: Instant) {
        for (message, _) in testimony {
            *self.seen.entry(message["type"].as_str().unwrap().into()).or_default() += 1;
            let opens_a_game = message["moves"] == "" && message["seat"].is_null();
            self.rematches += usize::from(opens_a_game && message["game"].as_u64() > Some(1));
        }
        self.lost.extend(missing.iter().map(|(message, at)| (message.clone(), cut_at - *at)));
    }
}
