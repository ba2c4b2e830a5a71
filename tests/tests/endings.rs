//! Clocks, resignations, draws and claims, and what is kept afterwards.

use std::time::{Duration, Instant};

use connect4_tests::{Server, Table, WIN, eventually};
use serde_json::{Value, json};

pub(crate) fn clock(initial_s: u32) -> Value {
    json!({"clock": {"initial_s": initial_s, "increment_s": 0}})
}

fn result(winner: Option<u8>, reason: &str) -> Value {
    json!({"winner": winner, "reason": reason, "line": []})
}

/// Lets real time pass, which is the very thing that an outage must not charge.
pub(crate) async fn stay_down(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}

pub(crate) async fn a_clock_runs_out([first, second]: [&Server; 2]) {
    let mut table = Table::across(first, second, clock(1)).await;
    table.play("44").await;
    table.host.until(|state| state["status"] == "over").await;
    // A turn that reaches its player late is made good in a version of its own.
    let last_in_play = table.host.history.iter().rfind(|it| it["status"] == "playing").unwrap();
    let ending = json!(last_in_play["version"].as_u64().unwrap() + 1);
    for player in [&mut table.host, &mut table.guest] {
        let state = player.until(|state| state["status"] == "over").await;
        assert_eq!((&state["result"], &state["version"]), (&result(Some(2), "time"), &ending));
        assert_eq!(
            (&state["clock"]["remaining_ms"], &state["players"][1]["wins"]),
            (&json!([0, 1000]), &json!(1))
        );
    }
    assert_eq!(table.host.refusal(json!({"type": "move", "column": 1})).await, "not_playing");
    assert_eq!(table.host.state["version"], ending);
}

pub(crate) async fn a_claim_waits_for_the_grace_time([first, second]: [&Server; 2]) {
    let mut table = Table::across(first, second, json!({})).await;
    table.play("44").await;
    let Table { mut host, guest, room } = table;
    assert_eq!(host.refusal(json!({"type": "claim"})).await, "too_early");
    drop(guest);
    assert_eq!(host.until(|state| !state["claim"].is_null()).await["claim"]["by"], 1);

    eventually("the wait is over", async || {
        first.get(&format!("/api/rooms/{room}")).await.json()["claim"]["in_ms"] == 0
    })
    .await;
    host.act(json!({"type": "leave"})).await;
    let state = first.resume(&host.joined).await.act(json!({"type": "claim", "game": 1})).await;
    assert_eq!(state["result"], result(Some(1), "abandoned"));
}

#[tokio::test]
async fn a_clock_that_runs_out_ends_the_game_once() {
    a_clock_runs_out([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn a_clock_runs_out_in_an_empty_room_and_after_a_restart() {
    let mut server = Server::start(&[]);
    let mut table = server.table(clock(4)).await;
    table.play("44").await;
    server.restart();
    // Asking for the room would load it, so watch the count of results instead.
    eventually("it ends", async || server.metric("connect4_games_finished_total").await == 1.0)
        .await;
    let game = server.get(&format!("/api/rooms/{}/games/1", table.room)).await.json();
    assert_eq!(game["result"], result(Some(2), "time"));
    let clock =
        json!({"initial_s": 4, "increment_s": 0, "remaining_ms": [0, 4000], "running": null});
    assert_eq!(game["clock"], clock);
}

#[tokio::test]
async fn downtime_is_charged_to_no_clock_and_no_grace_time() {
    let mut server = Server::start(&["--grace-s", "5"]);
    let mut table = server.table(clock(5)).await;
    let began = Instant::now();
    table.play("44").await;
    server.kill();
    let up_before = began.elapsed();
    stay_down(6).await;

    let restarted = Instant::now();
    server.restart();
    let state = server.resume(&table.host.joined).await.state;
    let up_ms = (up_before + restarted.elapsed()).as_millis() as u64;
    assert_eq!(state["status"], "playing");
    assert!(state["clock"]["remaining_ms"][0].as_u64().unwrap() + up_ms >= 5000, "{state}");
    assert!(state["claim"]["in_ms"].as_u64().unwrap() + up_ms >= 5000, "{state}");
}

#[tokio::test]
async fn reconnecting_gains_no_time() {
    let server = Server::start(&[]);
    let mut table = server.table(clock(600)).await;
    table.play("44").await;
    let (joined, path) = (table.host.joined.clone(), format!("/api/rooms/{}", table.room));
    drop(table);
    let remaining = |state: Value| state["clock"]["remaining_ms"][0].as_u64().unwrap();
    eventually("time passes", async || remaining(server.get(&path).await.json()) < 599_700).await;
    assert!(remaining(server.resume(&joined).await.state) < 599_700);
}

#[tokio::test]
async fn an_absent_opponent_can_be_claimed_against() {
    a_claim_waits_for_the_grace_time([&Server::start(&["--grace-s", "1"]); 2]).await;
}

#[tokio::test]
async fn an_early_claim_is_refused_with_the_time_to_wait() {
    let server = Server::start(&["--grace-s", "3600"]);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    table.guest.act(json!({"type": "leave"})).await;
    let error = table.host.attempt(json!({"type": "claim"})).await;
    assert_eq!(error["code"], "too_early");
    assert!(error["retry_after_ms"].as_u64().unwrap() > 3_000_000);
}

#[tokio::test]
async fn each_result_is_kept_by_its_games_seats() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play(WIN).await;
    table.restart().await;
    table.guest.act(json!({"type": "resign", "game": 2})).await;
    table.restart().await;
    assert_eq!(table.host.refusal(json!({"type": "draw", "game": 2})).await, "stale");
    table.host.act(json!({"type": "draw"})).await;
    let state = table.guest.act(json!({"type": "draw"})).await;
    assert_eq!(
        (&state["players"][0]["wins"], &state["players"][1]["wins"]),
        (&json!(2), &json!(0))
    );

    for (game, players, result) in
        [(2, ["Bo", "Ada"], result(Some(2), "resign")), (3, ["Ada", "Bo"], result(None, "agreed"))]
    {
        let stored = server.get(&format!("/api/rooms/{}/games/{game}", table.room)).await.json();
        let ended_at = stored["ended_at"].as_str().unwrap();
        assert!(ended_at.starts_with("20") && ended_at.ends_with('Z') && ended_at.len() == 20);
        let expected = json!({"room": table.room, "game": game, "players": players, "moves": "", "result": result, "ended_at": ended_at});
        assert_eq!(stored, expected);
    }
}

#[tokio::test]
async fn a_room_expires_and_its_games_stay_for_as_long_as_the_flag_says() {
    let mut server = Server::start(&["--keep-games-days", "30"]);
    let waiting = server.enter(json!({"type": "create"})).await.room();
    let (mut old, visited) = (server.table(json!({})).await, server.table(json!({})).await);
    old.play(WIN).await;
    let let_days_pass = |server: &mut Server, days: f64| {
        let store = server.open_store();
        server.kill();
        let seconds = (days * 86_400.0) as i64;
        let sql = format!(
            "UPDATE rooms SET expires_at = expires_at - {seconds}; UPDATE games SET ended_at = ended_at - {seconds}"
        );
        store.execute_batch(&sql).unwrap();
        server.restart();
    };
    let status =
        async |server: &Server, path: &str| server.get(&format!("/api/rooms/{path}")).await.status;

    let_days_pass(&mut server, 0.9);
    assert_eq!(status(&server, &waiting).await, 200);
    let_days_pass(&mut server, 5.9);
    assert_eq!((status(&server, &waiting).await, status(&server, &old.room).await), (404, 200));
    let _visitor = server.watch(&visited.room).await;
    let renewed = "SELECT count(*) FROM rooms WHERE expires_at > unixepoch() + 86400";
    eventually("the visit counts", async || {
        server.open_store().query_row(renewed, [], |row| row.get(0)) == Ok(1)
    })
    .await;
    let_days_pass(&mut server, 0.3);
    assert_eq!(
        (status(&server, &old.room).await, status(&server, &visited.room).await),
        (404, 200)
    );

    let game = format!("{}/games/1", old.room);
    assert_eq!(status(&server, &game).await, 200);
    let_days_pass(&mut server, 23.0);
    eventually("the game is deleted", async || status(&server, &game).await == 404).await;
}

#[tokio::test]
async fn a_reload_that_takes_the_room_out_of_memory_keeps_the_wait_for_a_claim() {
    let server = Server::start(&["--grace-s", "3600", "--return-s", "0"]);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    // A room that forgot when the guest left would count from the server's start instead.
    stay_down(1).await;
    let before_leaving = Instant::now();
    table.guest.act(json!({"type": "leave"})).await;
    table.host.act(json!({"type": "leave"})).await;
    eventually("the room leaves memory", async || server.metric("connect4_rooms").await == 0.0)
        .await;
    stay_down(1).await;
    let wait_ms = server.resume(&table.host.joined).await.state["claim"]["in_ms"].as_u64().unwrap();
    let away_ms = 3_600_000 - wait_ms;
    assert!(
        away_ms >= 500 && away_ms <= before_leaving.elapsed().as_millis() as u64 + 500,
        "{away_ms}"
    );
}
