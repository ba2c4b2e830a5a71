//! Random commands at random times.

use connect4_protocol::Start;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::deadline::Deadline;
use super::*;
use crate::domain::seal::{Unreadable, seal};

#[derive(Clone, Copy, Debug)]
enum Step {
    Join,
    Command(Person, Command),
    Wait(u64),
    Leave(Person),
    Outage(Person),
    Return(Person),
    Lag(Person, u64),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let person = || prop::sample::select(&Person::BOTH[..]);
    let guard = |top: i64| prop::option::weighted(0.1, 0..top);
    let others = vec![
        Action::Resign,
        Action::Abort,
        Action::Claim,
        Action::Accept(OfferKind::Draw),
        Action::Accept(OfferKind::Restart),
        Action::Decline { kind: Some(OfferKind::Draw), by: Some(Seat::One) },
        DRAW,
        DECLINE,
    ];
    let action = prop_oneof![
        240 => (0..9_i64).prop_map(|column| Action::Move { column, pop: false }),
        60 => prop::sample::select(others),
        40 => Just(RESTART),
        1 => Just(Action::Cancel),
    ];
    let command = (action, guard(3), guard(9), any::<bool>())
        .prop_map(|(action, game, ply, is_limited)| Command { action, game, ply, is_limited });
    let step = prop_oneof![
        2 => Just(Step::Join),
        40 => (person(), command).prop_map(|(by, command)| Step::Command(by, command)),
        3 => (0..40_000_u64).prop_map(Step::Wait),
        3 => (0..700_u64).prop_map(Step::Wait),
        1 => person().prop_map(Step::Leave),
        1 => person().prop_map(Step::Outage),
        2 => person().prop_map(Step::Return),
        1 => (person(), 0..500_u64).prop_map(|(person, ms)| Step::Lag(person, ms)),
    ];
    prop::collection::vec(step, 0..400)
}

/// Gives the next version of the room, if the step makes one.
fn take(bench: &mut Bench, step: Step) -> Option<Room> {
    let Bench { room, moment } = &*bench;
    match step {
        Step::Join => return room.admit(occupant("Bo"), moment).ok(),
        Step::Command(by, _) if !moment.presence.is_connected(by) => return None,
        Step::Command(by, command) => return room.apply(by, command, moment).ok()?,
        Step::Return(person) => {
            let welcomed = room.welcome_back(person, moment);
            bench.set_away(person, false);
            return welcomed;
        }
        Step::Leave(person) | Step::Outage(person) if !moment.presence.is_connected(person) => {}
        Step::Leave(person) => bench.set_away(person, true),
        Step::Outage(person) => bench.drop_by_outage(person),
        Step::Wait(ms) => bench.wait_ms(ms),
        Step::Lag(person, ms) => bench.moment.lag[person.index()] = Duration::from_millis(ms),
    }
    bench.room.time_out(&bench.moment).or_else(|| bench.room.settle_outage(&bench.moment))
}

/// Whatever is left to do comes with a deadline, and that deadline does what its name says.
fn check_deadline(Bench { room, moment }: &Bench) {
    let state = room.state(RoomCode::from_random(0), moment);
    let has_countdown =
        state.first_move.is_some() || state.clock.is_some_and(|it| it.running.is_some());
    assert_eq!(room.ends_at(moment).is_some(), has_countdown);
    assert_eq!(room.soonest_end().is_some(), has_countdown);
    assert!(room.soonest_end() <= room.ends_at(moment));
    let Some((time, deadline)) = room.next_deadline(moment) else { return assert!(!has_countdown) };
    assert!(time > moment.now);
    let just_before = Moment { now: ServiceTime::from_micros(time.as_micros() - 1), ..*moment };
    let then = Moment { now: time, ..*moment };
    assert_eq!(room.time_out(&just_before), None);
    let ending = room.time_out(&then).and_then(|it| it.state(state.room, &then).result);
    match (deadline, ending.map(|result| (result.winner, result.reason))) {
        (Deadline::Flag, ending) => {
            assert_eq!(ending, Some((state.turn.map(Seat::other), Reason::Time)))
        }
        (Deadline::FirstMove, ending) => assert_eq!(ending, Some((None, Reason::Abandoned))),
        (Deadline::Return, _) => {
            assert!(room.is_paused(&just_before) == has_countdown && !room.is_paused(&then))
        }
        (Deadline::StallNotice, _) => {
            let is_awaited = moment.presence.is_connected(room.in_play().unwrap().mover().other());
            assert!(room.shown_claim(&then).is_some() || !is_awaited);
        }
    }
}

fn check_state(state: &State, has_lag: bool) {
    let board = state.moves.board();
    assert_eq!(state.status == Status::Waiting, state.players[1].is_none());
    assert_eq!(state.status == Status::Over, state.result.is_some());
    assert_eq!(state.turn, (state.status == Status::Playing).then(|| board.turn()));
    let reason = state.result.as_ref().map(|result| result.reason);
    assert_eq!(board.is_over(), matches!(reason, Some(Reason::Four | Reason::Full)));
    if let Some(clock) = state.clock {
        assert_eq!(clock.running, state.turn.filter(|_| state.moves.ply() >= 2));
        // A clock shows zero while the flag waits for a move that may be on its way.
        let (is_out, is_flagged) = (clock.remaining_ms.contains(&0), reason == Some(Reason::Time));
        assert!(is_out == is_flagged || (is_out && has_lag));
    }
    let awaits_first_move = state.quick && state.moves.ply() < 2;
    assert_eq!(state.first_move.map(|it| it.seat), state.turn.filter(|_| awaits_first_move));
    let is_called_off =
        state.result.as_ref().is_some_and(|it| (it.winner, it.reason) == (None, Reason::Abandoned));
    assert!(!is_called_off || state.moves.ply() < 2);
    assert!(state.offer.is_none() || state.declined.is_none());
}

fn check_change(before: &State, after: &State, by: Option<Seat>) {
    assert_eq!(after.version, before.version + 1);
    if after.game != before.game {
        assert_eq!((after.game, after.moves.as_str()), (before.game + 1, ""));
        assert_eq!(before.offer.map(|offer| offer.by.other()), by, "a restart needs both players");
        let mut seats = before.players.clone();
        seats.rotate_left(usize::from(before.status == Status::Over));
        assert_eq!(after.players, seats);
        return;
    }
    let added = after.moves.as_str().strip_prefix(before.moves.as_str()).unwrap();
    assert!(added.is_empty() || (added.len() == 1 && before.turn == by));
    assert!(before.result.is_none() || before.result == after.result);
    if let (Some(old), Some(new)) = (before.clock, after.clock) {
        // Shown time runs down by the lag too, and a move gives that back.
        let most = u64::from(old.control.increment_s()) * 1000 + 500;
        let gain = |seat: Seat| {
            new.remaining_ms[seat.index()].saturating_sub(old.remaining_ms[seat.index()])
        };
        assert!(
            Seat::BOTH
                .iter()
                .all(|&it| gain(it) <= if Some(it) == by && !added.is_empty() { most } else { 0 })
        );
    }
    let new_winner =
        after.result.as_ref().filter(|_| before.result.is_none()).and_then(|it| it.winner);
    for seat in Seat::BOTH {
        let wins = |state: &State| state.players[seat.index()].as_ref().map_or(0, |it| it.wins);
        assert_eq!(wins(after), wins(before) + u32::from(new_winner == Some(seat)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn no_sequence_breaks_the_room(
        clock in prop::option::of((1..200_u32, 0..5_u32)),
        access in prop::sample::select(vec![Access::Quick, Access::Private]),
        steps in steps(),
    ) {
        let (mut bench, mut has_lag) = (Bench::waiting(access, clock), false);
        for step in steps {
            has_lag |= matches!(step, Step::Lag(..));
            let shown = bench.state();
            if let Some(next) = take(&mut bench, step) {
                let by = if let Step::Command(by, _) = step { Some(bench.room.seat_of(by)) } else { None };
                let before = if let Step::Return(_) = step { shown } else { bench.state() };
                bench.room = next;
                check_change(&before, &bench.state(), by);
                prop_assert_eq!(&record::decode_room(&record::encode_room(&bench.room)).unwrap(), &bench.room);
            }
            check_state(&bench.state(), has_lag);
            check_deadline(&bench);
        }
    }

    #[test]
    fn every_room_of_other_rules_is_stored_whole_and_keeps_its_countdowns(
        (size, pop_out, start) in prop::sample::select(vec![
            ("4x4", true, Start::Swap), ("9x5", false, Start::Swap), ("7x6", false, Start::Balanced),
        ]),
        access in prop::sample::select(vec![Access::Quick, Access::Private]),
        steps in steps(),
    ) {
        let mut bench = Bench::waiting(access, Some((100, 2)));
        let rules = Rules::new(size.parse().unwrap(), pop_out, start).unwrap();
        bench.room = bench.room.under(rules, First::Random);
        for (count, mut step) in steps.into_iter().enumerate() {
            if let Step::Command(_, Command { action: action @ Action::Move { .. }, .. }) = &mut step {
                let pop = Action::Move { column: count as i64 % 5, pop: true };
                let others = [Action::Swap, TAKEBACK, TAKEBACK, pop];
                *action = others.get(count % 9).copied().unwrap_or(*action);
            }
            bench.room = take(&mut bench, step).unwrap_or(bench.room);
            prop_assert_eq!(&record::decode_room(&record::encode_room(&bench.room)).unwrap(), &bench.room);
            let state = bench.state();
            prop_assert_eq!(state.clock.unwrap().running, state.turn.filter(|_| state.moves.both_have_moved()));
            prop_assert_eq!(state.moves.rules(), rules);
            check_deadline(&bench);
        }
    }

    #[test]
    fn a_changed_record_is_refused_and_never_panics(place: prop::sample::Index, flip in 1..=255_u8) {
        let mut bench = Bench::playing(Some((60, 1)));
        bench.play("4453");
        let mut stored = record::encode_room(&bench.room);
        *place.get_mut(&mut stored) ^= flip;
        prop_assert!(record::decode_room(&stored).is_err());
        record::fuzz::fuzz_records(&stored[1..stored.len() - 4]);
    }
}

#[test]
fn a_whole_record_of_a_later_format_is_newer_and_not_damaged() {
    assert_eq!(record::decode_room(&seal(9, &"anything")), Err(Unreadable::Newer(9)));
}
