//! Holds, corrections and scheduled starts.

use connect4_protocol::event::CutShort;
use jiff::Timestamp;

use super::*;

const FORMATS: [System; 4] = [
    System::Arena { duration_s: 60 },
    System::RoundRobin,
    System::Swiss { rounds: 3 },
    System::Knockout,
];

#[test]
fn no_game_starts_during_a_hold_and_an_arenas_time_stands() {
    for system in FORMATS {
        let mut bench = Bench::started(system, 4);
        bench.wait(10);
        bench.event.hold(bench.now).unwrap();
        bench.finish_all(End::Tie);
        assert_eq!(bench.wait(1000), Vec::<[usize; 2]>::new());
        assert_eq!(bench.waits(), [Some(Waiting::Held); 4]);
        let left = system.is_arena().then_some(50_000);
        assert_eq!((bench.view().held, bench.view().ends_in_ms), (true, left));
        bench.event.resume(bench.now);
        assert_eq!(bench.advance().len(), 2);
        assert_eq!((bench.view().held, bench.view().ends_in_ms), (false, left));
    }
}

#[test]
fn an_event_that_is_held_and_forgotten_ends() {
    let mut bench = Bench::started(System::Knockout, 4);
    bench.event.hold(bench.now).unwrap();
    bench.finish_all(End::Tie);
    bench.now = bench.event.head.due().unwrap();
    bench.advance();
    assert_eq!(
        (bench.view().status, bench.view().cut_short),
        (EventStatus::Over, Some(CutShort::HeldTooLong))
    );
}

#[test]
fn a_correction_goes_by_seat_and_shows() {
    let mut bench = Bench::started(System::RoundRobin, 2);
    bench.play_out(|_| End::FirstWins);
    bench.correct(1, [0, 1]).unwrap();
    assert_eq!(
        bench.column(|it| (it.entrant, it.points, it.corrected)),
        [(1, 3, true), (2, 0, true)]
    );
    let games = Vec::from_iter(bench.games().iter().map(|it| (it.points, it.corrected)));
    assert_eq!(
        (games, bench.view().corrections),
        (vec![(None, false), (Some([0, 1]), true)], Some(1))
    );
}

#[test]
fn a_scheduled_start_waits_for_two_entrants_and_for_a_hold() {
    let (mut head, date) = (head(System::Knockout), Timestamp::from_second(90).ok());
    head.terms.starts_at = date;
    let mut bench = Bench::with(head, 1);
    assert_eq!((bench.event.starts_itself_at(), bench.view().starts_in_ms), (None, Some(90_000)));
    bench.enter("Bo").unwrap();
    bench.event.hold(bench.now).unwrap();
    assert_eq!(bench.event.starts_itself_at(), None);
    bench.event.resume(bench.now);
    assert_eq!(bench.event.starts_itself_at(), date);
    bench.start().unwrap();
    bench.advance();
    assert_eq!((bench.event.starts_itself_at(), bench.view().starts_in_ms), (None, None));
}
