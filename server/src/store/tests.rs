//! One suite for every store.

use connect4_protocol::event::EventName;
use connect4_protocol::{TimeControl, Token};
use futures_util::future::join_all;

use super::sqlite::{Sqlite, SyncMode};
use super::*;
use crate::domain::event::{Head, Pairing, Rows, System, Terms};
use crate::domain::room::Access;
use crate::domain::room::tests::Bench;
use crate::metrics::Metrics;
use crate::supervisor::Supervisor;

fn code(number: u64) -> RoomCode {
    RoomCode::from_random(number)
}

fn date(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap()
}

fn write(number: u64, version: i64, record: &str) -> Write {
    let row = RoomRow::new(code(number), &Bench::waiting(Access::Private, None).room, date(100));
    Write {
        causes: Vec::new(),
        ratings: Vec::new(),
        room: RoomRow { version, record: record.into(), ..row },
        game: None,
        quick_token: None,
        last_seat: None,
        seats: Vec::new(),
    }
}

fn with_game(mut write: Write, ended_at: i64) -> Write {
    let (code, ended_at) = (write.room.code, date(ended_at));
    write.game = Some(Box::new(GameRow {
        code,
        number: 1,
        ended_at,
        record: "game".into(),
        players: [None; 2],
        host_seat: None,
    }));
    write
}

async fn record_of(store: &dyn Store, number: u64) -> Option<String> {
    let stored = store.room(code(number)).await.unwrap()?;
    Some(String::from_utf8(stored.record).unwrap())
}

async fn swaps_only_over_the_version_before(store: &dyn Store) {
    for (version, record, expected) in [
        (2, "before the first", Commit::Conflict),
        (1, "first", Commit::Stored),
        (1, "first again", Commit::Conflict),
        (3, "skips one", Commit::Conflict),
        (2, "second", Commit::Stored),
        (2, "second again", Commit::Conflict),
    ] {
        assert_eq!(store.commit(write(1, version, record)).await.unwrap(), expected, "{record}");
    }
    assert_eq!(record_of(store, 1).await.as_deref(), Some("second"));
    assert_eq!(record_of(store, 2).await, None);
}

async fn lets_one_of_many_racers_win(store: &dyn Store) {
    for version in [1, 2] {
        let race = (0..60).map(|racer| store.commit(write(racer % 3, version, &racer.to_string())));
        let outcomes = (0..).zip(join_all(race).await);
        let winners: Vec<u64> = outcomes
            .filter(|(_, it)| matches!(it, Ok(Commit::Stored)))
            .map(|(racer, _)| racer)
            .collect();
        assert_eq!(winners.len(), 3);
        for racer in winners {
            assert_eq!(record_of(store, racer % 3).await, Some(racer.to_string()));
        }
    }
}

async fn keeps_a_game_with_its_commit_and_beyond_its_room(store: &dyn Store) {
    store.commit(write(1, 1, "")).await.unwrap();
    store.commit(with_game(write(1, 3, ""), 50)).await.unwrap();
    assert_eq!(store.game(code(1), 1).await.unwrap(), None);
    store.commit(with_game(write(1, 2, ""), 50)).await.unwrap();

    assert_eq!(store.expire_rooms(date(100)).await.unwrap(), 0);
    store.expire_games(date(50)).await.unwrap();
    assert_eq!(store.game(code(1), 1).await.unwrap(), Some("game".into()));
    assert_eq!(store.commit(write(1, 1, "")).await.unwrap(), Commit::Conflict);
    store.expire_games(date(51)).await.unwrap();
    assert_eq!(store.game(code(1), 1).await.unwrap(), None);
}

async fn expires_the_rooms_that_nobody_kept(store: &dyn Store) {
    join_all((0..2500).map(|number| store.commit(write(number, 1, "room")))).await;
    store.keep_until(code(7), date(200)).await.unwrap();
    store.keep_until(code(7), date(50)).await.unwrap();
    assert_eq!(store.expire_rooms(date(99)).await.unwrap(), 2500);
    assert_eq!(store.expire_rooms(date(100)).await.unwrap(), 1);
    assert_eq!(store.room(code(7)).await.unwrap().unwrap().expires_at, date(200));
    assert_eq!(record_of(store, 8).await, None);
}

async fn keeps_many_rooms_at_once_each_until_its_latest_date(store: &dyn Store) {
    join_all((0..500).map(|number| store.commit(write(number, 1, "room")))).await;
    let renewals = (0..500).flat_map(|number| [200, 300, 250].map(|until| (number, until)));
    let renew = |(number, until)| store.keep_until(code(number), date(until));
    assert!(join_all(renewals.map(renew)).await.iter().all(Result::is_ok));
    assert_eq!(store.expire_rooms(date(299)).await.unwrap(), 500);
    assert_eq!(store.expire_rooms(date(300)).await.unwrap(), 0);
}

async fn lists_only_current_deadlines(store: &dyn Store) {
    let time = ServiceTime::from_micros;
    for (number, version, deadline) in
        [(1, 1, Some(10)), (2, 1, Some(10)), (3, 1, Some(10)), (1, 2, None), (2, 2, Some(21))]
    {
        let mut write = write(number, version, "");
        write.room.deadline = deadline.map(time);
        store.commit(write).await.unwrap();
    }
    assert_eq!(store.due(time(20)).await.unwrap(), [(code(3), time(10))]);
    assert_eq!(store.due(time(21)).await.unwrap().len(), 2);
}

async fn advances_the_clock_by_no_more_than_its_credit(store: &dyn Store) {
    let (start, credit) =
        (store.advance_clock(Duration::ZERO).await.unwrap(), Duration::from_micros(5));
    assert_eq!(store.advance_clock(credit).await.unwrap().time, start.time + credit);
}

async fn keeps_a_calendar_that_follows_the_date(store: &dyn Store) {
    let first = store.advance_clock(Duration::ZERO).await.unwrap();
    let second = store.advance_clock(Duration::from_secs(3600)).await.unwrap();
    assert!(first.calendar <= second.calendar && second.calendar <= second.wall_date);
    assert!(second.wall_date.duration_since(first.calendar).as_hours() == 0);
}

async fn swaps_a_conversation_and_deletes_it_with_its_room(store: &dyn Store) {
    let say =
        async |said, record: &str| store.commit_chat(code(1), said, record.into()).await.unwrap();
    assert_eq!(say(1, "no room").await, Commit::Conflict);
    store.commit(write(1, 1, "")).await.unwrap();
    let outcomes = [say(1, "a").await, say(1, "b").await, say(3, "c").await, say(2, "d").await];
    assert_eq!(outcomes, [Commit::Stored, Commit::Conflict, Commit::Conflict, Commit::Stored]);
    assert_eq!(store.chat(code(1)).await.unwrap(), Some("d".into()));
    assert_eq!(store.room(code(1)).await.unwrap().unwrap().said, 2);
    assert_eq!(store.expire_rooms(date(100)).await.unwrap(), 0);
    assert_eq!(store.chat(code(1)).await.unwrap(), None);
}

async fn finds_a_tokens_latest_quick_room(store: &dyn Store) {
    let token = TokenHash::of(&Token::new("secret"));
    let seat = |number, version| Write { quick_token: Some(token), ..write(number, version, "") };
    assert_eq!(store.quick_room_of(token).await.unwrap(), None);
    for (write, room) in [(seat(1, 1), 1), (seat(2, 2), 1), (seat(2, 1), 2)] {
        store.commit(write).await.unwrap();
        assert_eq!(store.quick_room_of(token).await.unwrap(), Some(code(room)));
    }
    store.expire_rooms(date(100)).await.unwrap();
    assert_eq!(store.quick_room_of(token).await.unwrap(), None);
}

#[cfg(feature = "postgres-tests")]
#[tokio::test]
async fn postgres_moves_a_token_only_from_the_seat_that_quick_match_saw() {
    let store = empty_postgres("moves_a_token").await;
    let token = TokenHash::of(&Token::new("secret"));
    let seat = |number, last: Option<u64>| {
        let last_seat = Some(LastSeat(last.map(code)));
        store.commit(Write { quick_token: Some(token), last_seat, ..write(number, 1, "") })
    };
    let (first, twin) = tokio::join!(biased; seat(1, None), seat(2, None));
    assert_eq!(first.unwrap(), Commit::Stored);
    assert!(matches!(twin, Ok(Commit::Conflict) | Err(StoreError::Busy)));

    let (late, bystander) = tokio::join!(seat(2, None), store.commit(write(9, 1, "")));
    assert!(matches!(late, Err(StoreError::Busy)));
    assert_eq!(bystander.unwrap(), Commit::Stored);
    assert_eq!(store.room(code(2)).await.unwrap(), None);

    assert_eq!(seat(3, Some(1)).await.unwrap(), Commit::Stored);
    assert!(matches!(seat(4, Some(1)).await, Err(StoreError::Busy)));
    assert_eq!(store.quick_room_of(token).await.unwrap(), Some(code(3)));
}

#[cfg(feature = "postgres-tests")]
async fn empty_postgres(database: &str) -> postgres::Postgres {
    let server = std::env::var("CONNECT4_TEST_POSTGRES").expect("tests/run sets this");
    let (admin, socket) =
        tokio_postgres::connect(&format!("{server}/postgres"), tokio_postgres::NoTls)
            .await
            .unwrap();
    tokio::spawn(socket);
    admin.batch_execute(&format!("DROP DATABASE IF EXISTS {database}")).await.unwrap();
    admin.batch_execute(&format!("CREATE DATABASE {database}")).await.unwrap();
    let settings = postgres::Settings::parse(&format!("{server}/{database}")).unwrap();
    postgres::Postgres::open(&settings, Metrics::new().commits, &Supervisor::default())
        .await
        .unwrap()
}

async fn commits_an_event_whole_and_hands_it_each_result_once(store: &dyn Store) {
    let (system, clock) = (System::RoundRobin, TimeControl::new(60, 0).unwrap());
    let terms = Terms {
        system,
        clock,
        rest_s: 0,
        has_chat: false,
        generates_names: false,
        rules: Default::default(),
        is_rated: false,
        starts_at: None,
    };
    let head = Head::new(EventName::new("Cup").unwrap(), TokenHash::of(&Token::new("")), terms);
    // Writes the first pairing, for a room, and perhaps opens that room.
    let commit = async |(event, version), room, opens_it: bool| {
        let pairing = Pairing {
            room: code(room),
            entrants: [0, 1],
            earlier_meetings: 0,
            round: None,
            ending: None,
        };
        let rows = Rows { head: head.clone(), entrants: Vec::new(), pairings: vec![(0, pairing)] };
        let rooms = Vec::from_iter(opens_it.then(|| write(room, 1, "paired")));
        store
            .commit_event(EventWrite::new((code(event), version), &rows, rooms, date(0)))
            .await
            .unwrap()
    };
    store.commit(write(1, 1, "a room")).await.unwrap();
    assert_eq!(commit((1, 1), 2, true).await, Commit::Conflict, "a room has the event's code");
    assert_eq!(commit((9, 1), 1, true).await, Commit::Conflict, "the room's code is taken");
    assert_eq!(commit((9, 2), 2, true).await, Commit::Conflict, "it skips a version");
    assert_eq!(record_of(store, 2).await, None);
    assert_eq!(commit((9, 1), 2, true).await, Commit::Stored);
    assert_eq!(store.commit(write(9, 1, "the event's code")).await.unwrap(), Commit::Conflict);

    let pending = async || store.event_news(code(9), 1).await.unwrap().results.len();
    store.commit(with_game(write(1, 2, "not the event's"), 0)).await.unwrap();
    store.commit(with_game(write(2, 3, "skips a version"), 0)).await.unwrap();
    assert_eq!(pending().await, 0);
    store.commit(with_game(write(2, 2, "over"), 0)).await.unwrap();
    assert_eq!(commit((9, 3), 2, false).await, Commit::Conflict);
    assert_eq!(pending().await, 1);
    let race = join_all((0..10).map(|_| commit((9, 2), 2, false))).await;
    assert_eq!(race.iter().filter(|&&it| it == Commit::Stored).count(), 1);
    assert_eq!(pending().await, 0);
    for (after, rows) in [(1, 1), (2, 0)] {
        let news = store.event_news(code(9), after).await.unwrap();
        assert_eq!((news.version, news.rows().unwrap().pairings.len()), (2, rows));
    }

    assert!(store.delete_event(code(9)).await.unwrap());
    assert_eq!(commit((9, 3), 2, false).await, Commit::Conflict);
    assert_eq!(store.event_news(code(9), 0).await.unwrap().version, 0);
}

macro_rules! suite {
    ($($check:ident),*) => {$(
        mod $check {
            use super::*;

            #[tokio::test]
            async fn memory() {
                $check(&Sqlite::in_memory(Metrics::new().commits, &Supervisor::default()).unwrap()).await;
            }

            #[tokio::test]
            async fn sqlite() {
                let folder = tempfile::tempdir().unwrap();
                let path = folder.path().join("store.db");
                let store = Sqlite::open(&path, SyncMode::Always, Metrics::new().commits, &Supervisor::default());
                $check(&store.unwrap()).await;
            }

            #[cfg(feature = "postgres-tests")]
            #[tokio::test]
            async fn postgres() {
                $check(&empty_postgres(stringify!($check)).await).await;
            }
        }
    )*};
}

suite!(
    swaps_only_over_the_version_before,
    lets_one_of_many_racers_win,
    keeps_a_game_with_its_commit_and_beyond_its_room,
    expires_the_rooms_that_nobody_kept,
    keeps_many_rooms_at_once_each_until_its_latest_date,
    lists_only_current_deadlines,
    advances_the_clock_by_no_more_than_its_credit,
    keeps_a_calendar_that_follows_the_date,
    swaps_a_conversation_and_deletes_it_with_its_room,
    finds_a_tokens_latest_quick_room,
    commits_an_event_whole_and_hands_it_each_result_once
);
