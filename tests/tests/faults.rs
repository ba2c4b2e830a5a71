//! Kills, signals and a store that fails.

use std::time::Instant;

use connect4_tests::{Server, TIE, WIN, run};
use serde_json::{Value, json};

#[tokio::test]
async fn a_kill_after_any_move_loses_nothing() {
    for sync in ["second", "always"] {
        let mut server = Server::start(&["--sync", sync]);
        let mut table = server.table(json!({})).await;
        for column in WIN.split_inclusive(char::is_numeric) {
            let seen = table.play(column).await;
            server.restart();
            table.host = server.resume(&table.host.joined).await;
            table.guest = server.resume(&table.guest.joined).await;
            assert_eq!(table.guest.state, seen);
        }
        assert_eq!(
            server.get(&format!("/api/rooms/{}/games/1", table.room)).await.json()["moves"],
            WIN
        );
    }
}

#[tokio::test]
async fn a_signal_closes_sockets_with_1012_and_ends_cleanly_despite_a_deaf_client() {
    for signal in ["TERM", "INT"] {
        let mut server = Server::start(&[]);
        let mut table = server.table(json!({})).await;
        table.play("44").await;
        server.signal(signal);
        assert_eq!(table.host.close_code().await, 1012);
        assert_eq!(server.wait_for_exit().code(), Some(0));
        server.restart();
        assert_eq!(server.resume(&table.guest.joined).await.state["moves"], "44");
    }
}

/// A limit on file size fails writes as a full disk does, and needs no privileges.
#[cfg(target_os = "linux")]
fn limit_files(server: &Server, bytes: u64) {
    let limits = Some((bytes, rlimit::INFINITY));
    rlimit::prlimit(server.pid().cast_signed(), rlimit::Resource::FSIZE, limits, None).unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_shows_nobody_an_unstored_move_and_heals() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    limit_files(&server, 0);
    server.wait_for_health(503).await;
    assert_eq!(table.host.refusal(json!({"type": "move", "column": 1})).await, "unavailable");
    assert_eq!(server.socket().await.refusal(json!({"type": "create"})).await, "unavailable");
    assert_eq!(table.guest.drain().await, [] as [Value; 0]);

    limit_files(&server, rlimit::INFINITY);
    server.wait_for_health(200).await;
    assert_eq!(table.play("2").await["moves"], "442");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_disk_with_room_for_little_but_heartbeats_stays_unhealthy_and_charges_no_clock() {
    let server = Server::start(&[]);
    let mut table = server.table(crate::endings::clock(5)).await;
    table.play("44").await;
    limit_files(&server, 0);
    server.wait_for_health(503).await;
    limit_files(&server, 512 << 10);
    crate::endings::stay_down(6).await;
    assert_eq!(server.get("/healthz").await.status, 503);

    limit_files(&server, rlimit::INFINITY);
    server.wait_for_health(200).await;
    assert_eq!(table.play("1").await["status"], "playing");
}

#[tokio::test]
async fn a_blocked_store_answers_every_pipelined_command_and_charges_no_clock() {
    let [always, second] = ["always", "second"].map(|sync| Server::start(&["--sync", sync]));
    tokio::join!(block_a_store(always), block_a_store(second));
}

async fn block_a_store(server: Server) {
    let mut table = server.table(crate::endings::clock(5)).await;
    table.play("44").await;
    let blocker = server.open_store();
    blocker.execute_batch("BEGIN EXCLUSIVE").unwrap();
    // Until a heartbeat fails, the journal stores moves without SQLite.
    server.wait_for_health(503).await;
    for id in 0..20 {
        table.host.send(json!({"type": "move", "column": 1, "ply": 2, "id": id})).await;
    }
    for id in 0..20 {
        let error = table.host.expect("error").await;
        assert_eq!((&error["code"], &error["id"]), (&json!("unavailable"), &json!(id)));
    }
    let states = table.host.history.iter().filter(|message| message["type"] == "state");
    assert!(states.into_iter().all(|state| state["moves"].as_str().unwrap().len() <= 2));
    crate::endings::stay_down(5).await;
    drop(blocker);
    server.wait_for_health(200).await;
    assert_eq!(table.play("1").await["status"], "playing");
}

#[tokio::test]
async fn a_move_that_is_shown_as_the_store_gets_blocked_outlasts_a_kill() {
    let mut server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    let blocker = server.open_store();
    blocker.execute_batch("BEGIN EXCLUSIVE").unwrap();
    table.host.send(json!({"type": "move", "column": 1})).await;
    table.host.drain().await;
    let seen = table.host.history.iter().rfind(|it| it["type"] == "state").unwrap().clone();
    server.kill();
    drop(blocker);
    server.restart();
    assert_eq!(server.resume(&table.guest.joined).await.state["moves"], seen["moves"]);
}

#[tokio::test]
async fn a_damaged_record_is_not_a_missing_room_and_harms_no_other() {
    let mut server = Server::start(&[]);
    let damaged = server.enter(json!({"type": "create"})).await.room();
    let table = server.table(json!({})).await;
    let store = server.open_store();
    server.kill();
    store.execute_batch("UPDATE rooms SET record = x'01020304050607' WHERE version = 1").unwrap();
    server.restart();

    assert_eq!(
        server.socket().await.refusal(json!({"type": "join", "room": damaged})).await,
        "unavailable"
    );
    assert_eq!(server.get(&format!("/api/rooms/{damaged}")).await.status, 503);
    assert_eq!(server.get("/healthz").await.status, 200);
    assert!(server.log().contains(&damaged));
    server.resume(&table.host.joined).await.act(json!({"type": "move", "column": 4})).await;
}

#[tokio::test]
async fn a_backup_taken_during_play_opens_whole() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play(&TIE[..10]).await;
    let folder = tempfile::tempdir().unwrap();
    let (store, copy) = (server.store_path(), folder.path().join("it's a copy.db"));
    let arguments =
        ["backup", copy.to_str().unwrap(), "--store", store.to_str().unwrap()].map(String::from);
    let back_up = move || run(&arguments.each_ref().map(String::as_str));
    let (first, _) =
        tokio::join!(tokio::task::spawn_blocking(back_up.clone()), table.play(&TIE[10..]));
    assert!(first.unwrap().status.success());
    assert!(String::from_utf8_lossy(&back_up().stderr).contains("already exists"));

    let restored = Server::start(&["--store", copy.to_str().unwrap()]);
    let state = restored.resume(&table.guest.joined).await.state;
    let moves = state["moves"].as_str().unwrap();
    assert!(moves.len() >= 10 && TIE.starts_with(moves));
}

#[tokio::test]
async fn the_wait_for_sockets_to_close_is_charged_to_no_clock() {
    let mut server = Server::start(&[]);
    let mut table = server.table(crate::endings::clock(600)).await;
    let began = Instant::now();
    table.play("44").await;
    server.signal("TERM");
    // The guest never answers, which keeps the server waiting for two seconds more.
    table.host.close_code().await;
    let served = began.elapsed();
    server.wait_for_exit();

    let restarted = Instant::now();
    server.restart();
    let state = server.watch(&table.room).await.state;
    let up_ms = (served + restarted.elapsed()).as_millis() as u64;
    assert!(state["clock"]["remaining_ms"][0].as_u64().unwrap() + up_ms >= 600_000, "{state}");
}
