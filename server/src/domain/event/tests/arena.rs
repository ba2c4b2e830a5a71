//! Whom an arena pairs, and when.

use std::time::Duration;

use super::*;
use crate::domain::event::arena::WAIT_FOR_ANOTHER;
use crate::domain::time::ServiceTime;

const ARENA: System = System::Arena { duration_s: 3600 };

/// Those who could be paired now, worked out from the games alone, each with since when.
fn free(bench: &Bench) -> Vec<(usize, ServiceTime)> {
    let games = bench.pairings();
    let since = |who: usize| {
        let entrant = &bench.event.entrants[who];
        let rested = match games.iter().rfind(|game| game.entrants.contains(&who)) {
            Some(game) => game.ending.as_ref()?.at + Duration::from_secs(REST_S),
            None => ServiceTime::default(),
        };
        let is_free = rested <= bench.now && bench.crowd.has(who) && !entrant.is_paused;
        is_free.then_some((who, rested.max(entrant.ready_from)))
    };
    bench.event.taking_part().filter_map(since).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn an_arena_keeps_its_promises(entrants in 1..12_usize, rounds in steps()) {
        let mut bench = Bench::started(ARENA, entrants);
        for steps in rounds {
            steps.into_iter().for_each(|step| bench.take(step));
            let (were_free, games) = (free(&bench), bench.pairings());
            let latest = |who| games.iter().rev().filter(move |game| game.entrants.contains(&who));
            let have_just_met = |a: usize, b: usize| [(a, b), (b, a)].into_iter().any(|(who, other)| {
                latest(who).next().is_some_and(|game| game.entrants.contains(&other))
            });
            let had_twice = |who, seat: usize| latest(who).take(2).filter(|it| it.entrants[seat] == who).count() == 2;
            let (now, is_a_duel) = (bench.now, bench.event.taking_part().count() == 2);
            let has_waited = |who| {
                were_free.iter().any(|&(it, since)| it == who && now.since(since) >= WAIT_FOR_ANOTHER)
            };
            for [first, second] in bench.advance() {
                prop_assert!([first, second].iter().all(|who| were_free.iter().any(|(it, _)| it == who)));
                if have_just_met(first, second) || had_twice(first, 0) || had_twice(second, 1) {
                    prop_assert!(is_a_duel || (has_waited(first) && has_waited(second)));
                }
            }
            // Two are left waiting only if they have just met or need the same seat, and not for long.
            let left = free(&bench);
            for (place, &(a, _)) in left.iter().enumerate() {
                for &(b, _) in &left[..place] {
                    let need_one_seat = (0..2).any(|seat| had_twice(a, seat) && had_twice(b, seat));
                    prop_assert!((have_just_met(a, b) || need_one_seat) && !(has_waited(a) && has_waited(b)));
                }
            }
        }
        prop_assert_eq!(bench.wait(3600), Vec::<[usize; 2]>::new());
        prop_assert_eq!(bench.event.head.status() == EventStatus::Over, bench.event.open.is_empty());
        bench.finish_all(End::FirstWins);
        bench.advance();
        prop_assert_eq!(bench.event.head.status(), EventStatus::Over);
        bench.assert_standings_follow_from_the_games();
    }
}

#[test]
fn entrants_who_play_equally_often_start_about_half_of_their_games() {
    let mut bench = Bench::started(ARENA, 12);
    for round in 0..100 {
        bench.take(Step::FinishAll(round));
        bench.wait(REST_S);
    }
    for who in 0..12 {
        let (games, starts) =
            (bench.event.scores[who].pairings.len(), bench.event.scores[who].starts);
        assert!(games > 50 && (starts * 100 / games).abs_diff(50) <= 10, "{starts} of {games}");
    }
    assert_eq!(bench.longest_run_of_one_seat(), 2);
    bench.assert_standings_follow_from_the_games();
}

#[test]
fn winners_meet_winners() {
    let mut bench = Bench::started(ARENA, 8);
    bench.finish_all(End::FirstWins);
    assert_eq!(bench.wait(1), Vec::<[usize; 2]>::new());
    let pairs = bench.wait(1);
    let points = |who: usize| bench.event.scores[who].points();
    assert!(pairs.len() == 4 && pairs.iter().all(|&[a, b]| points(a) == points(b)), "{pairs:?}");
}

#[test]
fn an_entrant_is_told_what_they_wait_for() {
    let mut bench = Bench::new(ARENA, 3);
    assert_eq!(bench.waits(), [Some(Waiting::Start); 3]);
    bench.start().unwrap();
    assert_eq!(bench.advance(), [[0, 1]]);
    assert_eq!(bench.waits(), [None, None, Some(Waiting::Opponent)]);
    bench.finish_all(End::FirstNeverMoves);
    assert_eq!(bench.waits(), [Waiting::Paused, Waiting::Rest, Waiting::Opponent].map(Some));
    assert_eq!(bench.wait(2).len(), 1);
    bench.event.end();
    assert_eq!(bench.waits(), [Some(Waiting::End), None, None]);
    assert_eq!(bench.enter("Late"), Err(Refusal::HasEnded));
}

#[test]
fn whoever_has_not_played_ranks_below_whoever_has_lost() {
    let mut bench = Bench::started(ARENA, 4);
    bench.take(Step::Connect(1, false));
    bench.settle(0, End::FirstNeverMoves);
    bench.settle(1, End::FirstWins);
    let rows = bench.column(|it| (it.entrant, it.rank, it.points, it.paused));
    assert_eq!(rows, [(3, 1, 2, false), (4, 2, 0, false), (1, 3, 0, true), (2, 3, 0, true)]);
}

#[test]
fn a_result_changes_one_row_however_large_the_event() {
    let mut bench = Bench::started(ARENA, 40);
    bench.take(Step::Finish(7, End::FirstWins));
    let Rows { entrants, pairings, .. } = bench.event.changes().unwrap();
    assert_eq!((entrants.len(), pairings.len()), (0, 1));
}
