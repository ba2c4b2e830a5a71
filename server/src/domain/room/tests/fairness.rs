//! First moves, lag, outages, stalling and offers.

use connect4_protocol::{Claim, FirstMove, Offer};

use super::Person::{Guest, Host};
use super::*;

const CALLED_OFF: Option<(Option<Seat>, Reason)> = Some((None, Reason::Abandoned));

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

#[test]
fn each_first_move_of_a_quick_game_has_its_time() {
    let mut bench = Bench::quick(None);
    bench.wait_ms(29_999);
    assert_eq!(
        (bench.time_out(), bench.state().first_move),
        (false, Some(FirstMove { seat: Seat::One, in_ms: 1 }))
    );
    bench.play("4");
    assert_eq!(bench.state().first_move, Some(FirstMove { seat: Seat::Two, in_ms: 30_000 }));
    let before = bench.room.clone();
    bench.wait_ms(30_000);
    assert!(bench.time_out() && !bench.room.concludes(&before));
    assert_eq!(result(&bench), CALLED_OFF);
    assert_eq!(Person::BOTH.map(|it| bench.room.conduct_of(it)), [None, Some(Conduct::WalkedOut)]);

    Person::BOTH.into_iter().try_for_each(|by| bench.act(by, RESTART)).unwrap();
    assert_eq!(bench.state().first_move, Some(FirstMove { seat: Seat::One, in_ms: 30_000 }));
    bench.play("44");
    assert_eq!((bench.state().first_move, Bench::playing(None).state().first_move), (None, None));
}

#[test]
fn a_game_can_be_called_off_until_both_have_moved() {
    let mut bench = Bench::playing(Some((60, 0)));
    bench.play("4");
    bench.act(Host, Action::Abort).unwrap();
    assert_eq!((result(&bench), clocks(&bench)), (CALLED_OFF, ([60_000; 2], None)));
    let mut bench = Bench::playing(None);
    bench.play("44");
    assert_eq!(bench.act(Guest, Action::Abort), Err(Refusal::TooLateToAbort));
    assert_eq!(bench.act(Host, Action::Cancel), Err(Refusal::TooLateToCancel));
    bench.play("5566");
    bench.act(Host, Action::Resign).unwrap();
    assert_eq!(bench.act(Guest, Action::Abort), Err(Refusal::TooLateToAbort));
}

#[test]
fn leaving_is_a_walk_out_only_from_a_willing_opponent() {
    let mut bench = Bench::quick(None);
    let walks_out =
        |bench: &Bench| Person::BOTH.map(|it| bench.room.would_walk_out(it, &bench.moment));
    assert_eq!(walks_out(&bench), [true, true]);
    bench.wait_ms(10_000);
    assert_eq!(walks_out(&bench), [true, false]);
    bench.play("4");
    bench.set_away(Guest, true);
    assert!(!walks_out(&bench)[0]);
    bench.set_away(Guest, false);
    bench.play("4");
    assert_eq!(
        (walks_out(&bench), bench.room.conduct_of(Host)),
        ([false; 2], Some(Conduct::Played))
    );
}

#[test]
fn a_move_is_not_charged_for_its_lag_and_never_gains_by_it() {
    let mut bench = Bench::playing(Some((10, 1)));
    bench.moment.lag = [Duration::from_millis(400), Duration::from_millis(500)];
    bench.play("44");
    bench.wait_ms(1400);
    bench.play("1");
    bench.wait_ms(100);
    bench.play("1");
    assert_eq!(clocks(&bench).0, [10_000 - 1000 + 1000, 10_000 + 1000]);
}

#[test]
fn the_flag_waits_as_long_as_the_lag() {
    let [mut in_time, mut late] = [(); 2].map(|()| Bench::playing(Some((10, 0))));
    for (bench, ms) in [(&mut in_time, 10_399), (&mut late, 10_400)] {
        bench.moment.lag[0] = Duration::from_millis(400);
        bench.play("44");
        bench.wait_ms(ms);
    }
    assert!(!in_time.time_out() && late.time_out());
    in_time.play("1");
    assert_eq!((clocks(&in_time).0, clocks(&late).0), ([1, 10_000], [0, 10_000]));
}

#[test]
fn a_dropped_players_clock_stands_until_they_are_back() {
    let mut bench = Bench::playing(Some((10, 0)));
    bench.play("44");
    bench.wait_ms(7000);
    bench.drop_by_outage(Host);
    bench.wait_ms(14_000);
    assert!(bench.state().paused && !bench.time_out());
    assert_eq!(clocks(&bench), ([3000, 10_000], Some(Seat::One)));
    bench.come_back(Host);
    bench.wait_ms(1000);
    assert_eq!((bench.state().paused, clocks(&bench).0), (false, [2000, 10_000]));
}

#[test]
fn a_dropped_player_who_stays_away_loses_only_after_the_time_to_return() {
    let mut bench = Bench::playing(Some((100, 0)));
    bench.play("44");
    bench.drop_by_outage(Guest);
    bench.wait_ms(5000);
    assert!(!bench.state().paused, "the mover is here, so their clock runs");
    bench.play("1");
    assert_eq!(bench.state().claim, Some(Claim { by: Seat::One, in_ms: 10_000 + 60_000 }));
    bench.wait_ms(10_000 + 99_999);
    bench.room = bench.room.settle_outage(&bench.moment).unwrap();
    assert_eq!(bench.room.settle_outage(&bench.moment), None);
    assert!(!bench.time_out());
    bench.wait_ms(1);
    assert!(bench.time_out());
}

#[test]
fn a_player_who_has_just_changed_nodes_is_excused_when_the_new_one_fails() {
    use crate::domain::room::{Attendance, Presence};
    use crate::domain::time::ServiceTime;

    let at = |ms: i64| ServiceTime::from_micros(ms * 1000);
    let on_a_node = |attendance| Presence { people: [attendance; 2], spectators: 0 };
    let dropped = on_a_node(Attendance::dropped_at(at(50_000), seconds(15)));
    let (just_after, long_after) =
        (Attendance::left_at(at(50_900)), Attendance::left_at(at(53_000)));
    for (other, expected) in [(just_after, dropped), (long_after, on_a_node(long_after))] {
        assert_eq!(dropped.with(on_a_node(other)), expected);
        assert_eq!(on_a_node(other).with(dropped), expected);
    }
}

#[test]
fn an_outage_stops_the_first_move_time_too() {
    let mut bench = Bench::quick(None);
    bench.drop_by_outage(Host);
    bench.wait_ms(14_999);
    assert_eq!((bench.state().paused, bench.state().first_move.unwrap().in_ms), (true, 30_000));
}

#[test]
fn only_an_untimed_stranger_can_be_claimed_against_for_stalling() {
    let mut bench = Bench::quick(None);
    bench.play("44");
    bench.wait_ms(4 * 60_000 - 1);
    assert_eq!(bench.state().claim, None);
    bench.wait_ms(1);
    assert_eq!(bench.state().claim, Some(Claim { by: Seat::Two, in_ms: 60_000 }));
    assert_eq!(bench.act(Guest, Action::Claim), Err(Refusal::GraceRemains(GRACE)));
    bench.wait_ms(60_000);
    assert_eq!(bench.act(Host, Action::Claim), Err(Refusal::NothingToClaim));
    bench.act(Guest, Action::Claim).unwrap();
    assert_eq!(result(&bench), Some((Some(Seat::Two), Reason::Abandoned)));

    for mut bench in [Bench::playing(None), Bench::quick(Some((3600, 0)))] {
        bench.play("44");
        bench.wait_ms(600_000);
        assert_eq!(bench.act(Guest, Action::Claim), Err(Refusal::NothingToClaim));
    }
}

#[test]
fn a_patient_game_is_never_claimed_and_lasts_ninety_days() {
    let mut bench = Bench::waiting(Access::Private, None);
    bench.room.pace = Pace::Patient(None);
    assert_eq!(bench.room.lifetime(), 90 * DAY);
    let mut bench = bench.joined();
    bench.play("44");
    bench.set_away(Host, true);
    bench.wait_ms(999_000);
    assert_eq!(
        (bench.state().claim, bench.act(Guest, Action::Claim)),
        (None, Err(Refusal::Patient))
    );
    assert_eq!(
        record::decode_room(&record::encode_room(&bench.room)).unwrap().lifetime(),
        90 * DAY
    );
}

#[test]
fn an_answer_fits_only_the_offer_that_was_read() {
    let mut bench = Bench::playing(None);
    assert_eq!(bench.act(Host, Action::Accept(OfferKind::Draw)), Err(Refusal::NoOffer));
    bench.act(Guest, DRAW).unwrap();
    for (by, action) in [
        (Host, Action::Accept(OfferKind::Restart)),
        (Guest, Action::Accept(OfferKind::Draw)),
        (Host, Action::Decline { kind: Some(OfferKind::Restart), by: None }),
        (Host, Action::Decline { kind: None, by: Some(Seat::One) }),
    ] {
        assert_eq!(bench.act(by, action), Err(Refusal::NoOffer));
    }
    bench.act(Host, Action::Accept(OfferKind::Draw)).unwrap();
    assert_eq!(result(&bench), Some((None, Reason::Agreed)));
}

#[test]
fn offers_rest_after_a_refusal_and_after_three_with_no_move() {
    let mut bench = Bench::playing(None);
    bench.act(Host, DRAW).unwrap();
    bench.act(Guest, DECLINE).unwrap();
    assert_eq!(bench.state().declined, Some(Offer { kind: OfferKind::Draw, by: Seat::One }));
    bench.wait_ms(1000);
    bench.play("4");
    assert_eq!(bench.act(Host, RESTART), Err(Refusal::OffersTooOften(seconds(9))));
    let exempt = Command { is_limited: false, ..Command::new(RESTART) };
    assert!(bench.room.apply(Host, exempt, &bench.moment).is_ok());

    for _ in 0..3 {
        [DRAW, DRAW, DECLINE].into_iter().try_for_each(|it| bench.act(Guest, it)).unwrap();
    }
    assert_eq!(bench.state().declined, None, "a withdrawal is no refusal");
    assert_eq!(bench.act(Guest, DRAW), Err(Refusal::OffersTooOften(seconds(10))));
    bench.play("4");
    bench.act(Guest, DRAW).unwrap();
    // A player who may not offer may still accept, and a result starts the count again.
    bench.act(Host, DRAW).unwrap();
    bench.act(Host, RESTART).unwrap();
}
