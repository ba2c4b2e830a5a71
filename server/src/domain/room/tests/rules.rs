use connect4_protocol::{Claim, Offer};

use super::Person::{Guest, Host};
use super::*;

#[test]
fn clocks_wait_for_both_first_moves_and_only_timed_moves_gain() {
    let mut bench = Bench::playing(Some((10, 2)));
    bench.wait_ms(99_000);
    bench.play("4");
    bench.wait_ms(99_000);
    assert_eq!((clocks(&bench), bench.room.soonest_end()), (([10_000, 10_000], None), None));
    bench.play("4");
    bench.wait_ms(3000);
    assert_eq!(clocks(&bench), ([7000, 10_000], Some(Seat::One)));
    bench.play("4");
    bench.wait_ms(500);
    assert_eq!(clocks(&bench), ([9000, 9500], Some(Seat::Two)));

    bench.act(Host, Action::Resign).unwrap();
    bench.wait_ms(99_000);
    assert_eq!(clocks(&bench), ([9000, 9500], None));
    Person::BOTH.into_iter().try_for_each(|by| bench.act(by, RESTART)).unwrap();
    assert_eq!(clocks(&bench), ([10_000, 10_000], None));
}

#[test]
fn a_clock_ends_the_game_exactly_at_zero() {
    let mut bench = Bench::playing(Some((10, 5)));
    bench.play("44");
    bench.wait_ms(9999);
    assert_eq!(bench.room.time_out(&bench.moment), None);
    bench.wait_ms(1);
    assert_eq!(bench.act(Host, Action::Move { column: 1, pop: false }), Err(Refusal::Over));
    bench.room = bench.room.time_out(&bench.moment).unwrap();
    assert_eq!(result(&bench), Some((Some(Seat::Two), Reason::Time)));
    assert_eq!(clocks(&bench), ([0, 10_000], None));
}

#[test]
fn time_that_steps_back_gives_no_more_than_the_turn() {
    let mut bench = Bench::playing(Some((10, 0)));
    bench.wait_ms(5000);
    bench.play("44");
    bench.moment.now = ServiceTime::default();
    bench.play("4");
    assert_eq!(clocks(&bench).0, [10_000, 10_000]);
}

#[test]
fn an_offer_outlasts_its_makers_move_only() {
    let mut bench = Bench::playing(None);
    bench.act(Host, DRAW).unwrap();
    bench.play("4");
    assert_eq!(bench.state().offer, Some(Offer { kind: OfferKind::Draw, by: Seat::One }));
    bench.play("4");
    assert_eq!(bench.state().offer, None);

    bench.act(Host, DRAW).unwrap();
    bench.act(Guest, RESTART).unwrap();
    assert_eq!(bench.state().offer, Some(Offer { kind: OfferKind::Restart, by: Seat::Two }));
    bench.act(Guest, DRAW).unwrap();
    bench.act(Host, DRAW).unwrap();
    assert_eq!((result(&bench), bench.state().offer), (Some((None, Reason::Agreed)), None));
    assert_eq!(bench.act(Host, DRAW), Err(Refusal::Over));
}

#[test]
fn a_claim_needs_two_moves_and_an_unbroken_absence() {
    let mut bench = Bench::playing(None);
    bench.play("4");
    bench.set_away(Guest, true);
    bench.wait_ms(99_000);
    assert_eq!(bench.act(Host, Action::Claim), Err(Refusal::NothingToClaim));

    bench.set_away(Guest, false);
    bench.play("4");
    assert_eq!(bench.act(Host, Action::Claim), Err(Refusal::NothingToClaim));
    bench.set_away(Guest, true);
    bench.wait_ms(59_999);
    assert_eq!(bench.state().claim, Some(Claim { by: Seat::One, in_ms: 1 }));
    assert_eq!(
        bench.act(Host, Action::Claim),
        Err(Refusal::GraceRemains(Duration::from_millis(1)))
    );
    bench.wait_ms(1);
    bench.act(Host, Action::Claim).unwrap();
    assert_eq!(result(&bench), Some((Some(Seat::One), Reason::Abandoned)));
}

#[test]
fn a_finished_game_is_recorded_by_its_own_seats() {
    let mut bench = Bench::playing(None);
    bench.play("4455667");
    Person::BOTH.into_iter().try_for_each(|by| bench.act(by, RESTART)).unwrap();
    bench.act(Host, Action::Resign).unwrap();
    let (number, stored) = record::encode_game(&bench.room, Timestamp::UNIX_EPOCH).unwrap();
    let game = record::decode_game(RoomCode::from_random(0), number, &stored).unwrap();
    assert_eq!(game.players.each_ref().map(Name::as_str), ["Bo", "Ada"]);
    assert_eq!((game.game, game.result.winner), (2, Some(Seat::One)));
    assert_eq!(game.ended_at, "1970-01-01T00:00:00Z");
}

#[test]
fn a_room_lasts_a_day_alone_and_a_week_once_joined() {
    assert_eq!(Bench::waiting(Access::Private, None).room.lifetime().as_secs(), 86_400);
    assert_eq!(Bench::playing(None).room.lifetime().as_secs(), 7 * 86_400);
}

#[test]
fn an_erased_seat_does_nothing_more() {
    let mut bench = Bench::playing(None);
    bench.room = bench.room.expel(Person::Guest, false, &bench.moment).unwrap();
    assert_eq!(result(&bench), Some((Some(Seat::One), Reason::Resign)));
    assert_eq!(bench.room.holder_of(occupant("Bo").token), None);
    assert_eq!(bench.act(Person::Guest, RESTART), Err(Refusal::Erased));
    assert_eq!(bench.room.rename(Person::Guest, &Name::new("Bo").unwrap()), None);
    assert_eq!(bench.room.expel(Person::Guest, false, &bench.moment), None);
}
