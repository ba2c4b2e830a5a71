//! A Swiss from its first round to its last.

use std::collections::HashSet;

use connect4_protocol::event::CutShort;

use super::*;

/// Whether these can all be paired with someone new, by trying every way.
fn can_pair(entrants: &[usize], met: &HashSet<[usize; 2]>) -> bool {
    let Some((&first, others)) = entrants.split_first() else { return true };
    others
        .iter()
        .any(|&other| !met.contains(&[first, other]) && can_pair(&without(others, other), met))
}

fn without(entrants: &[usize], one: usize) -> Vec<usize> {
    entrants.iter().copied().filter(|&it| it != one).collect()
}

/// Lets the event go on, and checks any round that it begins or gives up on.
fn advance_and_check(bench: &mut Bench) {
    bench.advance_to_a_draw();
    let Bench { event, .. } = &*bench;
    let met = HashSet::from_iter(
        bench.pairings().iter().flat_map(|it| [it.entrants, [it.entrants[1], it.entrants[0]]]),
    );
    let (round, was_running) = (event.head.round, event.head.phase == Phase::Running);
    let mut field = Vec::from_iter(event.taking_part());
    field.sort_by_key(|&it| event.scores[it].order());
    let may_sit_out = |&it: &usize| {
        event.entrants[it].career.bye.is_none() && can_pair(&without(&field, it), &met)
    };
    let bye = field.iter().copied().rev().filter(|_| field.len() % 2 == 1).find(may_sit_out);
    let is_possible = field.len() > 1 && (bye.is_some() || can_pair(&field, &met));

    let pairs = bench.advance();
    if bench.event.head.round > round {
        let sits_out = |&it: &usize| bench.event.entrants[it].career.bye == Some(round + 1);
        assert_eq!(field.iter().copied().find(sits_out), bye);
        assert!(pairs.iter().all(|pair| !met.contains(pair)));
        let placed = HashSet::<_>::from_iter(pairs.as_flattened().iter().copied().chain(bye));
        assert_eq!(placed, HashSet::from_iter(field));
    } else if was_running && bench.event.head.course.stop.is_some() {
        assert!(!is_possible, "it has given up on {field:?}");
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_swiss_keeps_its_promises(entrants in 2..10_usize, rounds in 1..10_u32, script in steps()) {
        let mut bench = Bench::started(System::Swiss { rounds }, entrants);
        let to_the_end = (0..30).map(|seed| vec![Step::FinishAll(seed), Step::Wait(REST_S)]);
        for steps in script.into_iter().chain(to_the_end) {
            for step in steps {
                // Trying every way is for small fields.
                if !matches!(step, Step::Enter) || bench.event.entrants.len() < 11 {
                    bench.take(step);
                }
            }
            advance_and_check(&mut bench);
        }
        let view = bench.view();
        prop_assert_eq!(view.status, EventStatus::Over);
        prop_assert_eq!(view.cut_short, (view.round < view.rounds).then_some(CutShort::NoPairing));
        let games = bench.pairings();
        for game @ Pairing { entrants: [a, b], .. } in &games {
            let rounds_of = |seats| Vec::from_iter(games.iter().filter(|it| it.entrants == seats).map(|it| it.round));
            prop_assert_eq!([rounds_of([*a, *b]), rounds_of([*b, *a])], [[game.round]; 2]);
        }
        prop_assert!(bench.longest_run_of_one_seat() <= 2);
        bench.assert_standings_follow_from_the_games();
    }
}

#[test]
fn a_bye_is_worth_a_match_and_a_field_that_has_all_met_ends() {
    let mut bench = Bench::started(System::Swiss { rounds: 5 }, 3);
    assert_eq!(bench.waits(), [None, None, Some(Waiting::Bye)]);
    bench.play_out(earlier_wins);
    assert_eq!(
        bench.column(|it| (it.entrant, it.points, it.bye)),
        [(1, 12, Some(3)), (2, 8, Some(2)), (3, 4, Some(1))]
    );
    assert_eq!((bench.view().round, bench.view().cut_short), (Some(3), Some(CutShort::NoPairing)));
}

#[test]
fn entry_is_open_until_half_of_the_rounds_have_begun() {
    for (rounds, last_open) in [(1, 0), (2, 0), (4, 1), (5, 2)] {
        let mut bench = Bench::started(System::Swiss { rounds }, 8);
        while bench.event.head.round <= last_open {
            bench.enter("Late").unwrap();
            bench.finish_each(earlier_wins);
            bench.wait(REST_S);
        }
        assert_eq!(bench.enter("Too late"), Err(Refusal::IsHalfOver), "{rounds} rounds");
    }
}

#[test]
fn both_games_of_a_match_have_one_opening_and_matches_differ() {
    let mut head = head(System::Swiss { rounds: 3 });
    head.terms.rules = serde_json::from_str(r#"{"start": "balanced"}"#).unwrap();
    let mut bench = Bench::with(head, 6);
    bench.start().unwrap();
    bench.play_out(earlier_wins);
    let opening = |game: &Pairing| bench.event.game_of(game).as_str().to_owned();
    let games = bench.pairings();
    for game in &games {
        let other = games.iter().find(|it| it.entrants == [game.entrants[1], game.entrants[0]]);
        assert_eq!(other.map(opening), Some(opening(game)));
    }
    assert!(HashSet::<_>::from_iter(games.iter().map(opening)).len() > 5);
}

#[test]
fn a_bye_or_a_walkover_puts_nobody_first_who_never_came() {
    for is_there in [false, true] {
        let mut bench = Bench::new(System::Swiss { rounds: 1 }, 5);
        [1, 4].into_iter().for_each(|who| bench.take(Step::Connect(who, is_there)));
        bench.start().unwrap();
        bench.advance();
        bench.event.withdraw(0);
        bench.settle(0, End::FirstResignsAtOnce);
        bench.play_out(|_| End::Tie);
        let order = if is_there { [2, 5, 3, 4, 1] } else { [3, 4, 2, 5, 1] };
        assert_eq!(bench.column(|it| it.entrant), order);
    }
}

#[test]
fn whoever_has_moved_has_played_though_they_are_gone_when_the_opponent_fails_to() {
    let mut bench = Bench::started(System::Swiss { rounds: 1 }, 2);
    bench.crowd = Crowd::default();
    bench.finish_all(End::SecondNeverMoves);
    assert_eq!(bench.column(|it| (it.points, it.unplayed)), [(0, false), (0, true)]);
}
