//! The table of a series, and what one event takes from the last.

use connect4_protocol::{Name, RoomCode};
use jiff::Timestamp;

use super::*;
use crate::domain::player::PlayerId;

/// An event that these players have entered in this order, each under their number as a name.
fn entered_by(head: Head, players: &[u8]) -> Bench {
    let mut bench = Bench::with(head, 0);
    for &player in players {
        let key = (PlayerId([player; 16]), applicant(usize::from(player) + 100).token);
        bench
            .enter_as(
                &Applicant { player: Some(key), ..applicant(player.into()) },
                &player.to_string(),
            )
            .unwrap();
    }
    bench
}

fn results(bench: &Bench, number: u64) -> Results {
    bench.event.results(RoomCode::from_random(number), &bench.view().standings)
}

#[test]
fn the_last_event_seeds_the_next_and_points_add_up_by_player() {
    let mut first = entered_by(head(System::RoundRobin), &[1, 2, 3]);
    first.start().unwrap();
    first.play_out(earlier_wins);
    let place = first.event.place_for_next(RoomCode::from_random(1), 40, first.now);
    let Head { name, terms, .. } = head(System::Knockout);
    let mut second = entered_by(first.event.head.followed_by(name, terms, place), &[9, 3, 1]);
    second.event.start((second.now, Timestamp::UNIX_EPOCH), &results(&first, 1).finishers).unwrap();
    assert_eq!(second.event.head.field, [2, 1, 0]);
    second.play_out(earlier_wins);

    let table = |first: &Bench, second: &Bench| {
        let rows =
            Season::new(vec![results(first, 1), results(second, 2)]).view().unwrap().standings;
        Vec::from_iter(
            rows.into_iter().map(|it| (it.rank, it.member, it.name, it.points, it.events)),
        )
    };
    let row = |rank, member, name, points, events| {
        (rank, member, Name::new(name).unwrap(), points, events)
    };
    let expected =
        [row(1, 1, "1", 8, 2), row(1, 4, "9", 8, 1), row(3, 2, "2", 4, 1), row(4, 3, "3", 0, 2)];
    assert_eq!(table(&first, &second), expected);
    first.event.dissolve(PlayerId([2; 16]), Some(PlayerId([9; 16])));
    assert_eq!(table(&first, &second)[0], row(1, 2, "9", 12, 2));
}

#[test]
fn an_event_that_is_still_open_shares_no_number_with_the_next() {
    let mut first = Bench::new(System::RoundRobin, 1);
    let place = first.event.place_for_next(RoomCode::from_random(1), 40, first.now);
    let Head { name, terms, .. } = head(System::RoundRobin);
    let second = Bench::with(first.event.head.followed_by(name, terms, place), 1);
    while let Ok(index) = first.enter("Restless") {
        assert!(first.event.entrants[index].member(index) < second.event.entrants[0].member(0));
        first.event.withdraw(index);
    }
}

#[test]
fn the_first_link_leads_to_what_runs_or_comes_next() {
    use EventStatus::{Over, Running, Waiting};
    for (statuses, current) in [
        (&[Waiting, Waiting][..], 0),
        (&[Running, Waiting], 0),
        (&[Over, Waiting, Waiting], 1),
        (&[Over, Waiting, Running, Waiting], 2),
        (&[Over, Over], 1),
    ] {
        let events = Vec::from_iter((0..).map(RoomCode::from_random).zip(statuses.iter().copied()));
        assert_eq!(Season::current(&events), Some(RoomCode::from_random(current)), "{statuses:?}");
    }
}
