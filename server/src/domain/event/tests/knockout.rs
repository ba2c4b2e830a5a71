//! A bracket from its seeds to its final.

use connect4_protocol::TimeControl;
use connect4_protocol::event::{DecidedBy, Match};

use super::*;

fn bracket(bench: &Bench) -> Vec<Vec<Match>> {
    bench.view().bracket.unwrap()
}

fn outcome(bench: &Bench) -> ([u32; 2], Option<u32>, Option<DecidedBy>) {
    let last = bracket(bench).concat().pop().unwrap();
    (last.points, last.winner, last.decided_by)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_knockout_keeps_its_promises(entrants in 2..14_usize, script in steps()) {
        let mut bench = Bench::started(System::Knockout, entrants);
        let mut built_on = Vec::new();
        for steps in script {
            steps.into_iter().for_each(|step| bench.take(step));
            bench.advance();
            let mut rounds = bracket(&bench);
            rounds.pop();
            prop_assert!(rounds.starts_with(&built_on), "a round that is built on never changes");
            built_on = rounds;
        }
        bench.play_out(|_| End::Tie);
        let rounds = bracket(&bench);
        let places = |round: &[Match]| Vec::from_iter(round.iter().flat_map(|it| it.entrants));
        prop_assert_eq!(places(&rounds[0]).into_iter().flatten().count(), entrants);
        for (round, next) in rounds.iter().zip(&rounds[1..]) {
            prop_assert_eq!(Vec::from_iter(round.iter().map(|it| it.winner)), places(next));
        }
        for it in rounds.concat() {
            prop_assert!(it.games <= 8 && it.winner.is_some() && it.entrants.contains(&it.winner));
            let [won, lost] = if it.winner == it.entrants[0] { it.points } else { [it.points[1], it.points[0]] };
            match it.decided_by {
                Some(DecidedBy::Forfeit) => {}
                Some(DecidedBy::Seed) => prop_assert!(won == lost && it.winner <= it.entrants[0].min(it.entrants[1])),
                _ => prop_assert!(won > lost || it.entrants[1].is_none()),
            }
        }
        prop_assert_eq!(rounds.last().map(Vec::len), Some(1));
        let rows = bench.view().standings;
        let wins = |who| rounds.concat().iter().filter(|it| it.winner == Some(who)).count();
        prop_assert!(rows.is_sorted_by_key(|it| (it.unplayed, std::cmp::Reverse(wins(it.entrant)))));
        bench.assert_standings_follow_from_the_games();
    }
}

#[test]
fn the_top_seeds_have_the_byes_and_meet_last() {
    let mut bench = Bench::started(System::Knockout, 6);
    assert_eq!(bench.waits()[..3], [Some(Waiting::Bye), Some(Waiting::Bye), None]);
    bench.play_out(earlier_wins);
    let pairs = |round: &Vec<Match>| {
        Vec::from_iter(round.iter().map(|it| it.entrants.map(|it| it.unwrap_or(0))))
    };
    let rounds = Vec::from_iter(bracket(&bench).iter().map(pairs));
    assert_eq!(rounds, [vec![[1, 0], [4, 5], [2, 0], [3, 6]], vec![[1, 4], [2, 3]], vec![[1, 2]]]);
    assert_eq!(bench.column(|it| it.rank), [1, 2, 3, 3, 5, 5]);
}

#[test]
fn a_level_match_goes_on_with_half_the_clock_and_then_goes_to_the_seed() {
    let mut bench = Bench::started(System::Knockout, 2);
    bench.play_out(|_| End::FirstWins);
    assert_eq!(outcome(&bench), ([8, 8], Some(1), Some(DecidedBy::Seed)));
    let clocks = Vec::from_iter(bench.pairings().iter().map(|it| bench.event.clock_of(it)));
    let [whole, half] = [(60, 3), (30, 2)].map(|it| TimeControl::new(it.0, it.1).unwrap());
    assert_eq!(clocks, [whole, whole, half, half, half, half, half, half]);

    let mut bench = Bench::started(System::Knockout, 2);
    let mut ends = [End::Tie, End::Tie, End::SecondWins, End::Tie].into_iter();
    bench.play_out(|_| ends.next().unwrap());
    assert_eq!(outcome(&bench), ([3, 5], Some(2), Some(DecidedBy::TieBreak)));
}

#[test]
fn a_result_can_be_corrected_until_a_round_is_built_on_it() {
    let mut bench = Bench::started(System::Knockout, 3);
    assert_eq!(bench.correct(0, [0, 2]), Err(Refusal::StillInPlay));
    bench.finish_each(earlier_wins);
    bench.wait(REST_S);
    bench.finish_all(End::Tie);
    assert_eq!(bench.waits()[2], Some(Waiting::End));
    assert_eq!(bench.correct(0, [0, 2]), Ok(true));
    assert_eq!(bench.wait(REST_S), [[0, 2]]);
    assert_eq!(bench.correct(0, [2, 0]), Err(Refusal::IsBuiltOn));
    assert_eq!(bench.correct(0, [0, 2]), Ok(true), "a repeat is harmless");

    bench.play_out(|[first, _]| if first == 2 { End::FirstWins } else { End::SecondWins });
    assert_eq!(outcome(&bench), ([0, 4], Some(3), None));
    bench.correct(2, [2, 0]).unwrap();
    assert_eq!(outcome(&bench), ([2, 2], Some(1), Some(DecidedBy::Seed)));
}

#[test]
fn nobody_waits_for_those_who_have_left_or_never_came() {
    let mut bench = Bench::started(System::Knockout, 2);
    bench.finish_each(earlier_wins);
    bench.event.withdraw(0);
    bench.advance();
    assert_eq!(bench.view().status, EventStatus::Over);
    assert_eq!(outcome(&bench), ([2, 2], Some(2), Some(DecidedBy::Forfeit)));

    let mut bench = Bench::started(System::Knockout, 2);
    bench.crowd = Crowd::default();
    bench.play_out(|_| End::FirstNeverMoves);
    assert_eq!(
        (bench.view().games, bench.column(|it| (it.points, it.unplayed))),
        (2, vec![(0, true); 2])
    );
}

#[test]
fn of_two_who_leave_one_game_neither_wins_it() {
    let mut bench = Bench::started(System::Knockout, 2);
    (0..2).for_each(|who| bench.take(Step::Withdraw(who)));
    bench.play_out(|_| End::FirstResignsAtOnce);
    assert_eq!(outcome(&bench), ([0, 0], Some(1), Some(DecidedBy::Seed)));
}
