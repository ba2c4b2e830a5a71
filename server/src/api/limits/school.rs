//! The arithmetic behind the default limits: what a school uses, and the most that anyone can.

use std::time::{Duration, Instant};

use clap::{Args, Command, FromArgMatches};

use super::places::take_share;
use super::price::{Request, bytes, work};
use super::recent::REMEMBERED;
use super::work::OWN_WORK;
use super::{Bucket, LimitOptions, Rate};

const PUPILS: u32 = 500;
const TABLES: u32 = PUPILS / 2;
/// Everyone plays for eight hours with no break, and all do each thing in the same instant.
const SCHOOL_DAY_S: u32 = 8 * 3600;
const LESSON_S: u32 = 45 * 60;
const GAME_S: u32 = 3 * 60;
const MOVES: u32 = 36;
/// Pupils who play by link change partners this often. Their rooms last for 90 days.
const PARTNER_S: u32 = 15 * 60;
const DAY: Duration = Duration::from_secs(24 * 3600);

fn defaults() -> LimitOptions {
    let command = LimitOptions::augment_args(Command::new("test")).mut_args(|it| it.env(None));
    LimitOptions::from_arg_matches(&command.get_matches_from(["test"])).unwrap()
}

/// Whether a week of school days fits in `rate`. Each habit is a price, and the seconds between.
fn fits(rate: Rate, habits: &[(u32, u32)]) -> bool {
    let start = Instant::now();
    let mut bucket = Bucket::default();
    (0..7).flat_map(|day| (0..SCHOOL_DAY_S).map(move |second| (day, second))).all(
        |(day, second)| {
            let now = start + DAY * day + Duration::from_secs(second.into());
            let due =
                habits.iter().filter(|(_, every)| second % every == 0).map(|(price, _)| price);
            bucket.charge(rate, due.sum(), now);
            bucket.check(rate, now).is_ok()
        },
    )
}

#[test]
fn a_school_of_500_that_plays_all_day_meets_no_limit() {
    let limits = defaults();
    assert!(2 * PUPILS as usize <= limits.sockets_per_address.min(REMEMBERED), "two tabs each");

    // Every game is in a new room. By quick match everyone says a line in each, and in an arena,
    // where there is no chat, every class enters anew in each lesson.
    let (classes, games) = (PUPILS / 25, (TABLES * bytes::room(Default::default()), GAME_S));
    assert!(fits(limits.storage_rate, &[games, (PUPILS * bytes::line(20), GAME_S)]));
    assert!(fits(limits.storage_rate, &[games, ((PUPILS + classes) * bytes::RECORD, LESSON_S)]));
    assert!(fits(limits.room_rate, &[(TABLES, GAME_S), (PUPILS, LESSON_S)]));
    assert!(fits(limits.event_rate, &[(classes, LESSON_S)]));
    assert!(fits(limits.pairing_rate, &[(PUPILS, GAME_S)]));
    // Everyone mistypes a code in each lesson, and comes with a new key.
    assert!(fits(limits.wrong_code_rate, &[(PUPILS, LESSON_S)]));

    // A page pings, and a timed game measures the lag. A whole wall is opened in each lesson.
    let playing = [(work::ROOM + 1, 2 * GAME_S / MOVES), (work::LEAST, 4), (work::LEAST, 2)];
    let besides =
        [(2 * (work::ENTRY + work::LIST), GAME_S), (work::LEAST + 24 * work::ROOM, LESSON_S)];
    let by_all = playing.iter().chain(&besides).map(|&(price, every)| (PUPILS * price, every));
    assert!(fits(limits.work_rate, &Vec::from_iter(by_all)));
    assert!(fits(OWN_WORK, &playing), "a neighbour's flood holds up no game");

    // Each lesson starts with empty caches, each game takes two sockets, and a page is always polling.
    let all_files = 200 * Request::FILE.base + Request::FILE.of_answer(2 << 20);
    let requests = [
        (PUPILS * all_files, LESSON_S),
        (PUPILS * 2 * (Request::SOCKET.base + 5 * Request::OTHER.base), GAME_S),
        (PUPILS * (Request::PLAYERS_DATA.base + Request::PLAYERS_DATA.of_answer(2 << 10)), 3),
        // Over HTTPS: six connections for the files, four for each game, and the one that polls.
        (PUPILS * 6 * Request::HANDSHAKE, LESSON_S),
        (PUPILS * 4 * Request::HANDSHAKE, GAME_S),
        (PUPILS * Request::HANDSHAKE, 30),
    ];
    assert!(fits(limits.request_rate, &requests));

    let by_link = u64::from(TABLES * (SCHOOL_DAY_S / PARTNER_S)) * 90;
    let by_quick_match = u64::from(TABLES * (SCHOOL_DAY_S / GAME_S)) * 7;
    assert!(by_link + by_quick_match <= limits.max_rooms / 2, "rooms never become scarce");
}

#[test]
fn one_address_stores_under_200_mb_in_a_day() {
    let limits = defaults();
    let room = bytes::room(Default::default());
    // Seats that are taken in the same instant are charged afterwards, and so is a whole round robin.
    let overdraft = (limits.sockets_per_address as u32 + 32 * 31) * room;
    let (start, mut stored) = (Instant::now(), overdraft);
    let mut bucket = Bucket::default();
    for now in (0..=DAY.as_secs()).map(|second| start + Duration::from_secs(second)) {
        while bucket.spend(limits.storage_rate, room, now).is_ok() {
            stored += room;
        }
    }
    assert!(stored < 200_000_000, "{stored}");
}

#[test]
fn one_address_never_fills_the_store_with_patient_rooms() {
    let (most, start) = (defaults().max_rooms / 100, Instant::now());
    // Rooms last for 90 days, or for ever if they are visited.
    for (lifetime, most_taken) in [(90, most * 80 / 100), (usize::MAX, most * 99 / 100)] {
        let (mut share, mut by_day) = (Bucket::default(), Vec::new());
        for day in 0..365 {
            let before: u64 = by_day.iter().rev().take(lifetime).sum();
            let mut taken = before;
            while take_share(&mut share, taken, most, start + DAY * day).is_ok() {
                taken += 1;
            }
            assert!(taken <= most_taken, "{taken} on day {day}");
            by_day.push(taken - before);
        }
    }
}
