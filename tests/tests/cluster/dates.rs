//! No wrong date deletes anything, or outlasts its correction. libfaketime gives a process another date.

use std::process::Command;

use connect4_tests::{Database, Server, Table, WIN, command, eventually};
use serde_json::{Value, json};

use crate::players::{device, each};

const KEEP_A_DAY: [&str; 2] = ["--keep-games-days", "1"];

/// A server whose date is off by `shift`, such as `+8d`.
fn misdated(shift: &str, store: &str) -> Server {
    let library =
        Command::new("faketime").args(["-m", "-f", "+0", "printenv", "LD_PRELOAD"]).output();
    let mut server = command();
    server.env("LD_PRELOAD", String::from_utf8(library.unwrap().stdout).unwrap().trim());
    server.env("FAKETIME", shift).env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    Server::start_from(server, &[&KEEP_A_DAY[..], &["--store", store]].concat())
}

/// A game in play and a finished one.
async fn played([first, second]: [&Server; 2]) -> Table {
    let mut table = Table::across(first, second, json!({})).await;
    table.play(WIN).await;
    table.restart().await;
    table
}

async fn assert_kept(server: &Server, rooms: &[&String]) {
    let swept = async || server.metric("connect4_stored_rooms").await >= rooms.len() as f64;
    eventually("the sweep has counted every room", swept).await;
    for path in rooms.iter().flat_map(|room| [room.to_string(), format!("{room}/games/1")]) {
        assert_eq!(server.get(&format!("/api/rooms/{path}")).await.status, 200, "{path}");
    }
}

#[tokio::test]
async fn a_node_with_a_wrong_date_deletes_nothing_and_makes_rooms_that_others_find() {
    let database = Database::start();
    let right = database.node(&KEEP_A_DAY);
    let first = played([&right; 2]).await;
    let [ahead, behind] = ["+8d", "-2d"].map(|shift| misdated(shift, &database.url));
    let second = played([&behind, &right]).await;
    for node in [&ahead, &behind, &database.node(&KEEP_A_DAY)] {
        assert_kept(node, &[&first.room]).await;
        assert_eq!(node.get(&format!("/api/rooms/{}/games/1", second.room)).await.status, 200);
    }
}

#[tokio::test]
async fn a_date_that_jumps_either_way_deletes_nothing_from_sqlite() {
    let mut right = Server::start(&KEEP_A_DAY);
    let first = played([&right; 2]).await.room;
    right.kill();
    let store = right.store_path().display().to_string();

    let ahead = misdated("+400d", &store);
    assert_kept(&ahead, &[&first]).await;
    assert!(ahead.log().contains("calendar differ"));
    drop(ahead);
    let second = played([&misdated("-9d", &store); 2]).await.room;
    right.restart();
    assert_kept(&right, &[&first, &second]).await;
}

#[tokio::test]
async fn a_database_whose_date_has_jumped_deletes_nothing_and_what_is_truly_old_still_goes() {
    let database = Database::start();
    let room = played([&database.node(&KEEP_A_DAY); 2]).await.room;
    // Moving every stored date back is what a jump of the database's own clock looks like.
    database.sql(
        "UPDATE connect4.rooms SET expires_at = expires_at - 8 * 86400;
         UPDATE connect4.games SET ended_at = ended_at - 8 * 86400;
         UPDATE connect4.service_clock SET calendar = calendar - 8 * 86400e6",
    );
    assert_kept(&database.node(&KEEP_A_DAY), &[&room]).await;

    database.sql("UPDATE connect4.service_clock SET calendar = extract(epoch FROM now()) * 1e6");
    let node = database.node(&KEEP_A_DAY);
    let replay = format!("/api/rooms/{room}/games/1");
    eventually("the game is deleted", async || node.get(&replay).await.status == 404).await;
    assert_eq!(database.sql("SELECT count(*) FROM connect4.rooms"), "0");
}

#[tokio::test]
async fn a_store_made_under_a_wrong_date_has_right_dates_as_soon_as_the_machine_does() {
    for shift in ["+10y", "-54y"] {
        let folder = tempfile::tempdir().unwrap();
        let store = folder.path().join("store.db").display().to_string();
        let first = played([&misdated(shift, &store); 2]).await.room;

        let before = hour();
        let right = misdated("+0", &store);
        assert_dated_in_order(&right, &store, before).await;
        assert_kept(&right, &[&first]).await;
    }
}

#[tokio::test]
async fn games_stay_in_order_while_the_machine_has_lost_its_date() {
    let before = hour();
    let mut right = Server::start(&[]);
    right.kill();
    let store = right.store_path().display().to_string();
    assert_dated_in_order(&misdated("-54y", &store), &store, before).await;
}

/// Plays games in rooms of their own, so that only their dates can order them.
async fn assert_dated_in_order(server: &Server, store: &str, hour_before: String) {
    const KEY: &str = "the-secret-key-of-a-pupil";
    let mut rooms = Vec::new();
    while rooms.len() < 8 {
        let mut host = device(server, KEY).await;
        host.enter(json!({"type": "create"})).await;
        let guest = server.enter(json!({"type": "join", "room": host.room()})).await;
        rooms.insert(0, host.room());
        Table { room: host.room(), host, guest }.play(WIN).await;
        // An estimate of the date begins anew with each heartbeat, so the games must span some.
        if rooms.len() % 3 == 0 {
            let store = rusqlite::Connection::open(store).unwrap();
            let time = || store.query_one("SELECT now FROM service_clock", [], |it| it.get(0));
            let then: i64 = time().unwrap();
            eventually("a heartbeat", async || time().unwrap() > then).await;
        }
    }
    let games = server.call("GET", "/api/me/games", KEY, Value::Null).await.json()["games"].take();
    assert_eq!(each(&games, "/room"), json!(rooms));
    let hours = [hour_before, hour()];
    for date in each(&games, "/ended_at").as_array().unwrap() {
        assert!(hours.iter().any(|it| date.as_str().unwrap().starts_with(it)), "{date}");
    }
}

/// The true date and hour.
fn hour() -> String {
    let output = Command::new("date").args(["-u", "+%FT%H"]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
