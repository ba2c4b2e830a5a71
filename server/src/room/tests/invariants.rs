//! Random commands at random times.

use connect4_protocol::Reason;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Clone, Copy, Debug)]
enum Step {
    Join,
    Command(Person, Command),
    Wait(u64),
    Away(Person, bool),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let person = || prop::sample::select(&Person::BOTH[..]);
    let guard = |top: i64| prop::option::weighted(0.1, 0..top);
    let others = [Action::Resign, Action::Draw, Action::Restart, Action::Claim, Action::Decline];
    let action = prop_oneof![
        6 => (0..9_i64, guard(9)).prop_map(|(column, ply)| Action::Move { column, ply }),
        1 => prop::sample::select(others.to_vec()),
        1 => Just(Action::Restart),
    ];
    let command = (person(), action, guard(3));
    let step = prop_oneof![
        1 => Just(Step::Join),
        20 => command.prop_map(|(by, action, game)| Step::Command(by, Command { action, game })),
        2 => (0..40_000_u64).prop_map(Step::Wait),
        1 => (person(), any::<bool>()).prop_map(|(person, away)| Step::Away(person, away)),
    ];
    prop::collection::vec(step, 0..400)
}

fn take(bench: &mut Bench, step: Step) -> Option<Room> {
    match step {
        Step::Join => return bench.room.admit(occupant("Bo")).ok(),
        Step::Command(by, command) => return bench.room.apply(by, command, &bench.moment).ok()?,
        Step::Wait(ms) => bench.wait_ms(ms),
        Step::Away(person, away) => bench.set_away(person, away),
    }
    bench.room.flag(bench.moment.now)
}

fn check_state(state: &State) {
    let board = state.moves.board();
    assert_eq!(state.status == Status::Waiting, state.players[1].is_none());
    assert_eq!(state.status == Status::Over, state.result.is_some());
    assert_eq!(state.turn, (state.status == Status::Playing).then(|| board.turn()));
    let reason = state.result.as_ref().map(|result| result.reason);
    assert_eq!(board.is_over(), matches!(reason, Some(Reason::Four | Reason::Full)));
    if let Some(clock) = state.clock {
        assert_eq!(clock.running, state.turn.filter(|_| board.ply() >= 2));
        assert_eq!(clock.remaining_ms.contains(&0), reason == Some(Reason::Time));
    }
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
        steps in steps(),
    ) {
        let mut bench = Bench::waiting(Access::Quick, clock);
        for step in steps {
            if let Some(next) = take(&mut bench, step) {
                let by = if let Step::Command(by, _) = step { Some(bench.room.seat_of(by)) } else { None };
                let before = bench.state();
                bench.room = next;
                check_change(&before, &bench.state(), by);
                prop_assert_eq!(&record::decode_room(&record::encode_room(&bench.room)).unwrap(), &bench.room);
            }
            check_state(&bench.state());
        }
    }

    #[test]
    fn a_changed_record_is_refused_and_never_panics(place: prop::sample::Index, flip in 1..=255_u8) {
        let mut bench = Bench::playing(Some((60, 1)));
        bench.play("4453");
        let mut stored = record::encode_room(&bench.room);
        *place.get_mut(&mut stored) ^= flip;
        prop_assert!(record::decode_room(&stored).is_err());
        record::fuzz_records(&stored[1..stored.len() - 4]);
    }
}
