//! The tables of a round robin, and those who leave one.

use connect4_protocol::event::Forfeit;

use super::*;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn each_ordered_pair_meets_once(entrants in 2..10_usize, rounds in steps()) {
        let mut bench = Bench::started(System::RoundRobin, entrants);
        for steps in rounds {
            steps.into_iter().for_each(|step| bench.take(step));
            bench.advance();
        }
        bench.play_out(|_| End::FirstNeverMoves);
        prop_assert_eq!(bench.event.entrants.len(), entrants);
        let games = bench.pairings();
        for (a, b) in (0..entrants).flat_map(|a| (0..entrants).map(move |b| (a, b))) {
            let count = games.iter().filter(|game| game.entrants == [a, b]).count();
            let pair = [a, b].map(|it| &bench.event.entrants[it]);
            let is_needless = pair.iter().all(|it| it.is_out()) || pair.iter().any(|it| it.career.is_annulled);
            prop_assert!(count == usize::from(a != b) || (is_needless && count == 0));
        }
        bench.assert_standings_follow_from_the_games();
    }
}

fn table_of_six(has_first_rules: bool) -> [String; 2] {
    let mut bench = Bench::new(System::RoundRobin, 6);
    bench.start().unwrap();
    bench.event.edit_head().course.has_first_rules = has_first_rules;
    let rounds = Vec::from_iter((0..10).map(|_| {
        let pairs = bench.wait(REST_S).into_iter().map(|[a, b]| format!("{}-{}", a + 1, b + 1));
        bench.finish_all(End::Tie);
        Vec::from_iter(pairs).join(" ")
    }));
    bench.advance();
    assert_eq!(bench.event.head.status(), EventStatus::Over);
    assert_eq!(bench.column(|row| (row.rank, row.points)), [(1, 10); 6]);
    [rounds[..5].join(", "), rounds[5..].join(", ")]
}

#[test]
fn six_entrants_play_by_fides_table() {
    let second_cycle = "6-1 5-2 4-3, 4-6 3-5 2-1, 6-2 1-3 5-4, 5-6 4-1 3-2, 6-3 2-4 1-5";
    let first_cycle = "1-6 2-5 3-4, 6-4 5-3 1-2, 2-6 3-1 4-5, 3-6 4-2 5-1, 6-5 1-4 2-3";
    assert_eq!(table_of_six(false), [first_cycle, second_cycle]);
    let as_first_released = "1-6 2-5 3-4, 6-4 5-3 1-2, 2-6 3-1 4-5, 6-5 1-4 2-3, 3-6 4-2 5-1";
    assert_eq!(table_of_six(true), [as_first_released, second_cycle]);
}

#[test]
fn nobody_has_one_seat_three_times_running() {
    for entrants in (2..=13).chain([32]) {
        let mut bench = Bench::started(System::RoundRobin, entrants);
        bench.play_out(|_| End::SecondWins);
        assert!(bench.longest_run_of_one_seat() <= 2, "{entrants} entrants");
    }
}

#[test]
fn the_games_of_whoever_leaves_early_count_for_nobody() {
    let mut bench = Bench::started(System::RoundRobin, 3);
    // The third beats the second, and is removed before meeting the first.
    bench.finish_all(End::SecondWins);
    bench.event.remove(2);
    bench.play_out(|_| End::FirstWins);
    assert_eq!(bench.column(|it| (it.rank, it.points, it.lost)), [(1, 2, 1); 2]);
    let games = Vec::from_iter(bench.games().iter().map(|it| (it.entrants, it.annulled)));
    assert_eq!(games, [([2, 3], true), ([1, 2], false), ([2, 1], false)]);
    assert_eq!(bench.correct(0, [2, 0]), Err(Refusal::IsAnnulled));
}

#[test]
fn whoever_leaves_after_half_keeps_their_points_and_forfeits_the_rest() {
    let mut bench = Bench::started(System::RoundRobin, 4);
    for _ in 0..2 {
        bench.finish_each(earlier_wins);
        bench.wait(REST_S);
    }
    bench.finish_each(earlier_wins);
    bench.event.withdraw(0);
    assert_eq!(bench.wait(REST_S).len(), 2);
    assert_eq!(bench.event.open.len(), 1, "nobody waits for them");
    bench.play_out(earlier_wins);
    let rows = bench.column(|it| (it.entrant, it.points, it.withdrawn));
    assert_eq!(rows, [(2, 10, false), (1, 6, true), (3, 6, false), (4, 2, false)]);
    let forfeits = Vec::from_iter(bench.games().iter().filter_map(|it| it.forfeit));
    assert_eq!(forfeits, [Forfeit::Withdrawn; 3]);
}

#[test]
fn whoever_sits_out_is_told_whether_they_play_again() {
    let mut bench = Bench::started(System::RoundRobin, 5);
    bench.take(Step::Finish(0, End::FirstWins));
    assert_eq!(bench.waits()[..3], [Some(Waiting::Bye), Some(Waiting::Round), None]);
    bench.finish_all(End::FirstWins);
    assert_eq!(bench.waits(), [Some(Waiting::Rest); 5]);
    while bench.event.head.round < 10 {
        bench.finish_all(End::FirstWins);
        bench.wait(REST_S);
    }
    assert_eq!(Vec::from_iter(bench.waits().into_iter().flatten()), [Waiting::End]);
}
