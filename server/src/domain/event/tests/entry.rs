//! Entering, leaving, and being one entrant.

use std::collections::HashSet;

use connect4_protocol::Name;
use connect4_protocol::event::LeftBecause;

use super::*;
use crate::domain::player::PlayerId;

fn with_key(number: usize, player: u8) -> Applicant {
    let key_token = applicant(1000 + usize::from(player)).token;
    Applicant { player: Some((PlayerId([player; 16]), key_token)), ..applicant(number) }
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
    bench.start().unwrap();
    assert_eq!(bench.enter("Late"), Err(Refusal::HasStarted));
    assert_eq!(Bench::new(System::RoundRobin, 1).start(), Err(Refusal::TooFew));
}

#[test]
fn before_the_start_an_entrant_can_retype_their_name_or_leave_and_come_back() {
    let mut bench = Bench::new(System::Knockout, 2);
    bench.event.retype_name(1, &Name::new("Bo").unwrap());
    assert_eq!(bench.event.check_may_enter_again(0), Err(Refusal::EnteredAlready));
    bench.event.leave(0).unwrap();
    assert_eq!(bench.event.leave(0), Err(Refusal::NotEntered));
    assert_eq!(bench.event.check_may_enter_again(0), Ok(()));
    assert_eq!(bench.enter_as(&Applicant { is_returning: true, ..applicant(0) }, "Ann"), Ok(2));
    bench.start().unwrap();
    bench.event.retype_name(1, &Name::new("Too late").unwrap());
    bench.event.leave(1).unwrap();
    let rows = bench.column(|it| format!("{} {}", it.name.as_str(), it.withdrawn));
    assert_eq!(rows, ["Bo true", "Ann false"]);
}

#[test]
fn two_entrants_who_turn_out_to_be_one_player_become_one() {
    let mut bench = Bench::new(System::RoundRobin, 0);
    for (number, player) in [(0, 1), (1, 2)] {
        bench.enter_as(&with_key(number, player), "Bob").unwrap();
    }
    bench.event.dissolve(PlayerId([2; 16]), Some(PlayerId([1; 16])));
    assert_eq!(bench.column(|it| it.entrant), [1]);
    assert_eq!(bench.event.entrants[1].dismissal(applicant(1).token), Some(LeftBecause::Merged));
    let second_device = Applicant { is_returning: true, ..with_key(1, 1) };
    assert_eq!(bench.event.welcome_back(&second_device), Ok((0, Proof::Key)));
    bench.event.remove(0);
    assert_eq!(bench.event.welcome_back(&second_device), Err(Refusal::Removed));
}

#[test]
fn after_the_start_only_one_of_a_players_entrants_plays_on() {
    let mut bench = Bench::started(System::Swiss { rounds: 3 }, 4);
    bench.finish_all(End::Tie);
    for index in [0, 2] {
        assert_eq!(bench.event.welcome_back(&with_key(index, 7)).map(|it| it.0), Ok(0));
    }
    bench.play_out(earlier_wins);
    assert!(bench.event.pairings_of(2).all(|it| it.round == Some(1)));
    assert_eq!(bench.column(|it| it.withdrawn).iter().filter(|&&it| it).count(), 1);
}
