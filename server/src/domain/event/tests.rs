//! An event's rules, on a simulated clock with seeded entrants.

use std::collections::HashSet;

use connect4_protocol::event::{Row, Waiting};
use connect4_protocol::{Reason, Seat, Token};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::arena::WAIT_FOR_ANOTHER;
use super::*;

const REST_S: u32 = 2;

/// An event, and a copy that only ever sees its stored records, as another node would.
struct Bench {
    event: Event,
    copy: Event,
    crowd: Crowd,
    now: ServiceTime,
    codes: u64,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Enter,
    Pause(usize, bool),
    Connect(usize, bool),
    Remove(usize),
    /// Ends one of the games in play: a win for either seat, a tie, a no-show or a closed room.
    Finish(usize, usize),
    Wait(u64),
}

fn applicant(number: usize) -> Applicant {
    let token = TokenHash::of(&Token::new(number.to_string()));
    Applicant { token, is_returning: false, player: None, is_bot: false }
}

fn verdict(kind: usize) -> Option<Verdict> {
    let (moves, winner, reason) = match kind {
        0 => ("4455667", Some(Seat::One), Reason::Four),
        1 => ("44", Some(Seat::Two), Reason::Time),
        2 => ("271156452347345622674663154275323536411177", None, Reason::Full),
        3 => ("", Some(Seat::Two), Reason::Abandoned),
        _ => return None,
    };
    Some(Verdict::new(&moves.parse().unwrap(), winner, reason))
}

impl Bench {
    fn new(system: System, entrants: usize) -> Self {
        let clock = TimeControl::new(60, 0).unwrap();
        let terms = Terms {
            system,
            clock,
            rest_s: REST_S,
            has_chat: false,
            generates_names: false,
            rules: Default::default(),
            is_rated: false,
        };
        let head = Head::new(EventName::new("Cup").unwrap(), applicant(usize::MAX).token, terms);
        let (event, crowd, now) = (Event::new(head), Crowd::default(), ServiceTime::default());
        let mut bench = Self { copy: event.clone(), event, crowd, now, codes: 0 };
        (0..entrants).for_each(|_| _ = bench.enter("Ann").unwrap());
        bench
    }

    fn started(system: System, entrants: usize) -> Self {
        let mut bench = Self::new(system, entrants);
        bench.event.start(bench.now).unwrap();
        bench.advance();
        bench
    }

    fn enter(&mut self, name: &str) -> Result<usize, Refusal> {
        let who = applicant(self.event.entrants.len());
        let (index, _) = self.event.enter(&who, &Name::new(name).unwrap(), 40, self.now)?;
        self.crowd.add(index);
        Ok(index)
    }

    /// Pairs, and stores all that has changed. Gives the new pairs.
    fn advance(&mut self) -> Vec<[usize; 2]> {
        let (before, mut codes) =
            (self.event.pairings.len(), (self.codes..).map(RoomCode::from_random));
        self.event.advance(self.now, &self.crowd, Some(&mut codes));
        self.codes += 100;
        let mut undone = self.event.clone();
        undone.undo_changes();
        assert_eq!(undone, self.copy, "a draft that is taken back leaves nothing");
        if let Some(Rows { head, mut entrants, mut pairings }) = self.event.changes() {
            entrants.iter_mut().for_each(|(_, it)| *it = Entrant::decode(&it.encode()).unwrap());
            pairings.iter_mut().for_each(|(_, it)| *it = Pairing::decode(&it.encode()).unwrap());
            let head = Head::decode(&head.encode()).unwrap();
            self.copy.adopt(Rows { head, entrants, pairings }).unwrap();
        }
        self.event.keep_changes();
        assert_eq!(self.copy, self.event, "the stored rows are the whole event");
        (before..self.event.pairings.len()).map(|it| self.event.pairings[it].entrants).collect()
    }

    fn wait(&mut self, seconds: u64) -> Vec<[usize; 2]> {
        self.now = self.now + Duration::from_secs(seconds);
        self.advance()
    }

    fn finish_all(&mut self, kind: usize) {
        for index in self.event.open.clone() {
            self.event.settle(index, verdict(kind), self.now);
        }
    }

    fn take(&mut self, step: Step) {
        let count = self.event.entrants.len();
        match step {
            Step::Enter => _ = self.enter("Late"),
            Step::Pause(who, is_paused) => _ = self.event.pause(who % count, is_paused, self.now),
            Step::Connect(who, true) => self.crowd.add(who % count),
            Step::Connect(who, false) => self.crowd.0[who % count / 8] &= !(1 << (who % count % 8)),
            Step::Remove(who) => assert!(self.event.remove(who % count)),
            Step::Finish(which, kind) => {
                if let Some(&index) = self.event.open.iter().cycle().nth(which) {
                    self.event.settle(index, verdict(kind), self.now);
                    // A result that comes twice counts once.
                    self.event.settle(index, verdict((kind + 1) % 3), self.now);
                    assert_eq!(self.event.pairings[index].verdict(), verdict(kind).as_ref());
                }
            }
            Step::Wait(seconds) => self.now = self.now + Duration::from_secs(seconds),
        }
    }

    fn games(&self) -> Vec<Pairing> {
        (0..self.event.pairings.len()).map(|index| self.event.pairings[index].clone()).collect()
    }

    fn assert_nobody_is_in_two_games(&self) {
        let mut playing = HashSet::new();
        let seated =
            self.games().into_iter().filter(|it| it.ending.is_none()).flat_map(|it| it.entrants);
        assert!(seated.into_iter().all(|entrant| playing.insert(entrant)));
    }

    fn assert_standings_follow_from_the_games(&self) {
        let games = self.games();
        let scored = |who: usize| {
            let own = games.iter().filter(move |game| game.entrants.contains(&who));
            own.filter_map(move |game| {
                let points = match game.verdict()?.winner {
                    None => 1,
                    Some(seat) => 2 * u32::from(game.entrants[seat.index()] == who),
                };
                Some((points, game.entrants[0] + game.entrants[1] - who))
            })
        };
        let total = |who| scored(who).map(|(points, _)| points).sum::<u32>();
        let key =
            |who| (total(who), scored(who).map(|(got, from)| u64::from(got * total(from))).sum());
        let keys: Vec<(u32, u64)> = self.event.remaining().map(key).collect();
        let rows = self.event.standings(&self.crowd);
        assert_eq!(rows.len(), keys.len());
        assert!(rows.is_sorted_by_key(|row| (row.rank, row.entrant)));
        for Row { entrant, rank, points, won, tied, lost, sonneborn_berger, .. } in rows {
            let who = entrant as usize - 1;
            let count = |wanted| scored(who).filter(|&(points, _)| points == wanted).count() as u32;
            assert_eq!((points, sonneborn_berger), key(who));
            assert_eq!([won, tied, lost], [count(2), count(1), count(0)]);
            assert_eq!(
                rank as usize,
                1 + keys.iter().filter(|&&it| it > (points, sonneborn_berger)).count()
            );
        }
    }

    /// Those who could be paired now, worked out from the games alone, each with since when.
    fn free(&self) -> Vec<(usize, ServiceTime)> {
        let games = self.games();
        let since = |who: usize| {
            let entrant = &self.event.entrants[who];
            let rested = match games.iter().rfind(|game| game.entrants.contains(&who)) {
                Some(game) => game.ending.as_ref()?.at + Duration::from_secs(REST_S.into()),
                None => ServiceTime::default(),
            };
            let is_free = rested <= self.now && self.crowd.has(who) && !entrant.is_paused;
            is_free.then_some((who, rested.max(entrant.ready_from)))
        };
        self.event.remaining().filter_map(since).collect()
    }
}

fn steps() -> impl Strategy<Value = Vec<Vec<Step>>> {
    let step = prop_oneof![
        2 => Just(Step::Enter),
        4 => (0..40_usize, prop::bool::weighted(0.25)).prop_map(|(who, it)| Step::Pause(who, it)),
        4 => (0..40_usize, prop::bool::weighted(0.75)).prop_map(|(who, it)| Step::Connect(who, it)),
        1 => (0..40_usize).prop_map(Step::Remove),
        30 => (0..20_usize, 0..3_usize).prop_map(|(which, kind)| Step::Finish(which, kind)),
        3 => (0..20_usize, 3..5_usize).prop_map(|(which, kind)| Step::Finish(which, kind)),
        10 => (1..5_u64).prop_map(Step::Wait),
    ];
    prop::collection::vec(prop::collection::vec(step, 0..5), 0..60)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(18),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_arena_keeps_its_promises(entrants in 1..12_usize, rounds in steps()) {
        let mut bench = Bench::started(System::Arena { duration_s: 3600 }, entrants);
        for steps in rounds {
            steps.into_iter().for_each(|step| bench.take(step));
            let (free, games) = (bench.free(), bench.games());
            let starts = |who| games.iter().filter(|game| game.entrants[0] == who).count();
            let have_just_met = |a: usize, b: usize| [(a, b), (b, a)].into_iter().any(|(who, other)| {
                let last = games.iter().rfind(|game| game.entrants.contains(&who));
                last.is_some_and(|game| game.entrants.contains(&other))
            });
            let (now, is_a_duel) = (bench.now, bench.event.remaining().count() == 2);
            let has_waited = |who| {
                free.iter().any(|&(it, since)| it == who && now.since(since) >= WAIT_FOR_ANOTHER)
            };
            for [first, second] in bench.advance() {
                prop_assert!([first, second].iter().all(|who| free.iter().any(|(it, _)| it == who)));
                prop_assert!(starts(first) <= starts(second));
                if have_just_met(first, second) {
                    prop_assert!(is_a_duel || (has_waited(first) && has_waited(second)));
                }
            }
            // Two are left waiting only if they have just met, and then not for long.
            let left = bench.free();
            for (place, &(a, _)) in left.iter().enumerate() {
                for &(b, _) in &left[..place] {
                    prop_assert!(have_just_met(a, b) && !(has_waited(a) && has_waited(b)));
                }
            }
            bench.assert_nobody_is_in_two_games();
        }
        prop_assert_eq!(bench.wait(3600), Vec::<[usize; 2]>::new());
        prop_assert_eq!(bench.event.head.status() == EventStatus::Over, bench.event.open.is_empty());
        bench.finish_all(0);
        bench.advance();
        prop_assert_eq!(bench.event.head.status(), EventStatus::Over);
        bench.assert_standings_follow_from_the_games();
    }

    #[test]
    fn a_round_robin_has_each_ordered_pair_once(entrants in 2..10_usize, rounds in steps()) {
        let mut bench = Bench::started(System::RoundRobin, entrants);
        for steps in rounds {
            steps.into_iter().for_each(|step| bench.take(step));
            bench.advance();
            bench.assert_nobody_is_in_two_games();
        }
        for _ in 0..=bench.event.rounds() {
            bench.finish_all(3);
            bench.wait(REST_S.into());
        }
        prop_assert_eq!(bench.event.head.status(), EventStatus::Over);
        prop_assert_eq!(bench.event.entrants.len(), entrants);
        let games = bench.games();
        for (a, b) in (0..entrants).flat_map(|a| (0..entrants).map(move |b| (a, b))) {
            let count = games.iter().filter(|game| game.entrants == [a, b]).count();
            let are_both_gone = [a, b].iter().all(|&it| bench.event.entrants[it].is_removed());
            prop_assert!(count == usize::from(a != b) || (are_both_gone && count == 0));
        }
        bench.assert_standings_follow_from_the_games();
    }
}

#[test]
fn six_entrants_play_by_fides_table() {
    let mut bench = Bench::new(System::RoundRobin, 6);
    bench.event.start(bench.now).unwrap();
    let rounds = Vec::from_iter((0..10).map(|_| {
        let pairs =
            bench.wait(REST_S.into()).into_iter().map(|[a, b]| format!("{}-{}", a + 1, b + 1));
        bench.finish_all(2);
        Vec::from_iter(pairs).join(" ")
    }));
    assert_eq!(
        rounds[..5].join(", "),
        "1-6 2-5 3-4, 6-4 5-3 1-2, 2-6 3-1 4-5, 6-5 1-4 2-3, 3-6 4-2 5-1"
    );
    assert_eq!(
        rounds[5..].join(", "),
        "6-1 5-2 4-3, 4-6 3-5 2-1, 6-2 1-3 5-4, 5-6 4-1 3-2, 6-3 2-4 1-5"
    );
    bench.advance();
    assert_eq!(bench.event.head.status(), EventStatus::Over);
    assert!(
        bench.event.standings(&bench.crowd).iter().all(|row| (row.rank, row.points) == (1, 10))
    );
}

#[test]
fn entrants_who_play_equally_often_start_about_half_of_their_games() {
    let mut bench = Bench::started(System::Arena { duration_s: 3600 }, 12);
    for round in 0..100 {
        for index in bench.event.open.clone() {
            bench.event.settle(index, verdict((index * index + round) % 3), bench.now);
        }
        bench.wait(REST_S.into());
    }
    for who in 0..12 {
        let (games, starts) =
            (bench.event.scores[who].pairings.len(), bench.event.scores[who].starts);
        assert!(games > 50 && (starts * 100 / games).abs_diff(50) <= 10, "{starts} of {games}");
    }
    bench.assert_standings_follow_from_the_games();
}

#[test]
fn an_arena_pairs_winners_with_winners() {
    let mut bench = Bench::started(System::Arena { duration_s: 60 }, 8);
    bench.finish_all(0);
    assert_eq!(bench.wait(1), Vec::<[usize; 2]>::new());
    let pairs = bench.wait(1);
    let points = |who: usize| bench.event.scores[who].points();
    assert!(pairs.len() == 4 && pairs.iter().all(|&[a, b]| points(a) == points(b)), "{pairs:?}");
}

#[test]
fn an_entrant_is_told_what_they_wait_for() {
    let mut bench = Bench::new(System::Arena { duration_s: 60 }, 3);
    let waits = |bench: &Bench| [0, 1, 2].map(|who| bench.event.waiting(who, bench.now));
    assert_eq!(waits(&bench), [Some(Waiting::Start); 3]);
    bench.event.start(bench.now).unwrap();
    assert_eq!(bench.advance(), [[0, 1]]);
    assert_eq!(waits(&bench), [None, None, Some(Waiting::Opponent)]);
    bench.finish_all(3);
    assert_eq!(waits(&bench), [Waiting::Paused, Waiting::Rest, Waiting::Opponent].map(Some));
    assert_eq!(bench.wait(2).len(), 1);
    bench.event.end();
    assert_eq!(waits(&bench), [Some(Waiting::End), None, None]);
    assert_eq!(bench.enter("Late"), Err(Refusal::HasEnded));

    let mut bench = Bench::started(System::RoundRobin, 5);
    bench.take(Step::Finish(0, 0));
    assert_eq!(waits(&bench), [Some(Waiting::Bye), Some(Waiting::Round), None]);
    bench.finish_all(0);
    assert_eq!(waits(&bench), [Some(Waiting::Rest); 3]);
}

#[test]
fn equal_names_are_told_apart_and_entry_has_limits() {
    let mut bench = Bench::new(System::RoundRobin, 2);
    let long = "é".repeat(24);
    for name in ["ANN", &long, &long] {
        bench.enter(name).unwrap();
    }
    let names = Vec::from_iter(bench.event.entrants.iter().map(|it| it.name.as_str().to_owned()));
    assert_eq!(names, ["Ann", "Ann 2", "ANN 3", &long, &format!("{} 2", "é".repeat(22))]);
    (5..32).for_each(|_| _ = bench.enter("Ann").unwrap());
    let names = HashSet::<&str>::from_iter(bench.event.entrants.iter().map(|it| it.name.as_str()));
    assert_eq!(names.len(), 32);
    assert_eq!(bench.enter("One more"), Err(Refusal::Full(32)));
    bench.event.remove(0);
    assert_eq!(bench.enter("One more"), Ok(32));
    assert_eq!(bench.event.welcome_back(&applicant(0)), Err(Refusal::Removed));
    bench.event.start(bench.now).unwrap();
    assert_eq!(bench.enter("Late"), Err(Refusal::HasStarted));
    assert_eq!(Bench::new(System::RoundRobin, 1).event.start(bench.now), Err(Refusal::TooFew));
}

#[test]
fn removing_one_of_a_players_two_entrants_leaves_them_the_other() {
    let mut bench = Bench::new(System::RoundRobin, 2);
    let key_token = applicant(100).token;
    let player = Some((PlayerId([7; 16]), key_token));
    for index in 0..2 {
        bench.event.welcome_back(&Applicant { player, ..applicant(index) }).unwrap();
    }
    let by_key = Applicant { player, ..applicant(101) };
    let by_key_token = Applicant { is_returning: true, ..applicant(100) };
    bench.event.remove(0);
    assert_eq!(bench.event.welcome_back(&by_key), Ok((1, Proof::Key)));
    assert_eq!(bench.event.welcome_back(&by_key_token), Ok((1, Proof::Token)));
    bench.event.remove(1);
    for who in [by_key, by_key_token] {
        assert_eq!(bench.event.welcome_back(&who), Err(Refusal::Removed));
    }
}

#[test]
fn a_result_changes_one_row_however_large_the_event() {
    let mut bench = Bench::started(System::Arena { duration_s: 60 }, 40);
    bench.take(Step::Finish(7, 0));
    let Rows { entrants, pairings, .. } = bench.event.changes().unwrap();
    assert_eq!((entrants.len(), pairings.len()), (0, 1));
}

/// Each record is spelt out in plain values, so a change in the order of a stored type shows here.
#[test]
fn rows_have_their_released_layouts() {
    use crate::domain::seal::seal;

    let (token, player) = ([1_u8; 16], Some([2_u8; 16]));
    let terms = (Some(600_u32), (60_u32, 1_u32), 5_u32, true, false);
    let stored = ("Cup", token, terms, 2_usize, 7_i64, vec![0_usize], 3_u32);
    let head = Head::decode(&seal(2, &(&stored, player))).unwrap();
    let ordinary = (7_u8, 6_u8, false, 0_usize);
    assert_eq!(Head::decode(&seal(3, &(&stored, player, ordinary))).as_ref(), Ok(&head));
    assert_eq!(head.encode(), seal(4, &(&stored, player, ordinary, false)));
    assert_eq!((head.phase, head.round), (Phase::Finishing, 3));
    assert_eq!(head.terms.system, System::Arena { duration_s: 600 });
    assert!(head.terms.has_chat && !head.terms.generates_names);
    assert_eq!(Head::decode(&seal(1, &stored)), Ok(Head { player: None, ..head }));

    let stored = seal(1, &("Ada", token, player, None::<[u8; 16]>, true, false, 7_i64, 2_usize));
    let entrant = Entrant::decode(&stored).unwrap();
    assert!(entrant.player.is_some() && entrant.is_bot && entrant.is_removed());
    assert_eq!(entrant.encode(), stored);

    let reasons = ["four", "full", "resign", "agreed", "time", "abandoned"];
    for (place, reason) in reasons.into_iter().enumerate() {
        let verdict = Some(("44", Some(2_u8), place));
        let stored = ("abcdefgh", [0_usize, 1], Some(1_u32), Some(7_i64), verdict);
        let pairing = Pairing::decode(&seal(1, &stored)).unwrap();
        assert_eq!(serde_json::json!(pairing.verdict().unwrap().reason), reason);
        assert_eq!(pairing.encode(), seal(2, &(stored, 0_u32, None::<()>)));
    }
}
