//! Power failures, on a disk that keeps only what was synced.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use connect4_tests::{Disk, Server, TIE, Table};
use serde_json::json;
use tokio::task::JoinSet;

use super::short_or_full;

const ROOMS: usize = 8;

/// A version of a room, and when a player was shown it.
type Sighting = (String, u64, Instant);

#[tokio::test]
async fn sync_always_loses_nothing() {
    trial("always", Duration::ZERO, 50..500).await;
}

#[tokio::test]
async fn sync_second_loses_no_more_than_its_second() {
    trial("second", Duration::from_secs(1), 1100..2100).await;
}

async fn trial(sync: &str, allowed: Duration, uptime_ms: std::ops::Range<u64>) {
    let (failures, disk) = (short_or_full(3, 100), Disk::create());
    let start = || {
        let mut command = disk.command();
        command.env("DISK_WRITES_EARLY", "1");
        disk.serve_from(command, sync)
    };
    let mut server = start();
    let (mut seen, mut lost, mut oldest_lost, mut survivors) = (0, 0, Duration::ZERO, Vec::new());
    for failure in 1..=failures {
        let (sightings, mut games) = (Arc::default(), JoinSet::new());
        let mut rooms = Vec::new();
        for _ in 0..ROOMS {
            let table = server.table(json!({})).await;
            rooms.push(table.room.clone());
            games.spawn(keep_playing(table, Arc::clone(&sightings)));
        }
        // Spread evenly, the failures meet every part of the server's round of syncing.
        let later = (uptime_ms.end - uptime_ms.start) * (failure - 1) / failures;
        tokio::time::sleep(Duration::from_millis(uptime_ms.start + later)).await;
        assert!(games.try_join_next().is_none(), "a game broke off");
        let cut_at = Instant::now();
        disk.cut_power_sparing(&mut server, [1.0, 0.0, 0.6][failure as usize % 3]);
        drop(games);

        server = start();
        let sightings: Vec<Sighting> = std::mem::take(&mut sightings.lock().unwrap());
        seen += sightings.len();
        for room in rooms {
            let stored = version_of(&server, &room).await;
            for (_, version, at) in sightings.iter().filter(|it| it.0 == room && it.1 > stored) {
                let age = cut_at - *at;
                assert!(
                    age < allowed,
                    "failure {failure} lost version {version} of {room}, shown {age:?} before"
                );
                (lost, oldest_lost) = (lost + 1, oldest_lost.max(age));
            }
            survivors.push((room, stored));
        }
    }
    for (room, version) in survivors {
        assert!(version_of(&server, &room).await >= version, "a later failure harmed {room}");
    }
    server.kill();
    let store = rusqlite::Connection::open(disk.path(Disk::MAIN)).unwrap();
    assert_eq!(
        store.query_row("PRAGMA integrity_check", [], |row| row.get(0)),
        Ok("ok".to_owned())
    );
    assert!(seen > 0);
    println!(
        "--sync {sync}: {failures} failures, {seen} moves shown, {lost} lost, the oldest {oldest_lost:?} old"
    );
}

async fn keep_playing(mut table: Table, sightings: Arc<Mutex<Vec<Sighting>>>) {
    loop {
        for column in TIE.split_inclusive(char::is_numeric) {
            let version = table.play(column).await["version"].as_u64().unwrap();
            sightings.lock().unwrap().push((table.room.clone(), version, Instant::now()));
        }
        table.restart().await;
    }
}

/// 0 if the room is not there.
async fn version_of(server: &Server, room: &str) -> u64 {
    let reply = server.get(&format!("/api/rooms/{room}")).await;
    if reply.status == 404 {
        return 0;
    }
    for finished in 1..reply.json()["game"].as_u64().unwrap() {
        let game = server.get(&format!("/api/rooms/{room}/games/{finished}")).await;
        assert_eq!(game.status, 200, "{room} is past game {finished}, which is missing");
    }
    reply.json()["version"].as_u64().unwrap()
}
