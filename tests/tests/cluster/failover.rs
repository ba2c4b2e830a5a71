//! One node's trouble is nobody's loss.

use std::time::{Duration, Instant};

use connect4_tests::{Database, Link, Server, Table, eventually};
use serde_json::{Value, json};

use crate::endings::{clock, stay_down};

/// The host, on `troubled`, is to move with five seconds left when `harm` strikes. Seven seconds
/// later they come to `sound`, and have lost no time to it.
async fn the_mover_keeps_their_time(
    troubled: &Server,
    sound: &Server,
    harm: impl AsyncFnOnce(&mut Table),
) {
    let mut table = Table::across(troubled, sound, clock(5)).await;
    table.play("4").await;
    let began = Instant::now();
    table.play("4").await;
    let served = began.elapsed();
    tokio::join!(harm(&mut table), stay_down(7));
    let standing = table.guest.until(|state| state["paused"] == true).await;
    assert_eq!(standing["players"][0]["connected"], false);
    assert_eq!(table.guest.refusal(json!({"type": "claim"})).await, "too_early");

    let returned = Instant::now();
    table.host = sound.resume(&table.host.joined).await;
    let state = table.play("1").await;
    let charged = 5000 - state["clock"]["remaining_ms"][0].as_u64().unwrap();
    // The harm itself takes a moment to strike.
    assert!(charged <= (served + returned.elapsed()).as_millis() as u64 + 1000, "{state}");
    assert_eq!((&state["status"], &state["paused"]), (&json!("playing"), &Value::Null));
}

const SHORT_GRACE: [&str; 2] = ["--grace-s", "1"];

async fn a_node_that_is_signalled(signal: &str) {
    let database = Database::start();
    let [troubled, sound] = database.two_nodes(&SHORT_GRACE);
    the_mover_keeps_their_time(&troubled, &sound, async |_| troubled.signal(signal)).await;
}

async fn a_node_that_is_cut_off(how: Link) {
    let database = Database::start();
    let sound = database.node(&SHORT_GRACE);
    let (troubled, link) = database.node_behind_relay(&SHORT_GRACE);
    let cut = async |table: &mut Table| {
        link.set(how);
        assert_eq!(table.host.close_code().await, 1012);
        assert_eq!(troubled.socket().await.close_code().await, 1012);
    };
    the_mover_keeps_their_time(&troubled, &sound, cut).await;

    link.set(Link::WORKS);
    troubled.wait_for_health(200).await;
    eventually("it takes sockets again", async || {
        let mut socket = troubled.socket().await;
        socket.send(json!({"type": "ping"})).await;
        socket.next_or_close().await.is_ok()
    })
    .await;
    assert_eq!(Table::across(&troubled, &sound, json!({})).await.play("44").await["moves"], "44");
}

#[tokio::test]
async fn a_killed_node_costs_its_players_no_time() {
    a_node_that_is_signalled("KILL").await;
}

#[tokio::test]
async fn a_stopped_node_costs_its_players_no_time() {
    a_node_that_is_signalled("TERM").await;
}

#[tokio::test]
async fn a_frozen_node_costs_its_players_no_time() {
    a_node_that_is_signalled("STOP").await;
}

#[tokio::test]
async fn a_node_that_the_database_refuses_sends_its_players_away_with_their_time() {
    a_node_that_is_cut_off(Link::Refuses).await;
}

#[tokio::test]
async fn a_node_whose_queries_vanish_sends_its_players_away_with_their_time() {
    a_node_that_is_cut_off(Link::Swallows).await;
}

#[tokio::test]
async fn a_player_who_stays_on_a_node_through_its_freeze_keeps_their_time() {
    let database = Database::start();
    let [frozen, sound] = database.two_nodes(&[]);
    let mut table = Table::across(&frozen, &sound, clock(5)).await;
    table.play("44").await;
    frozen.signal("STOP");
    stay_down(7).await;
    frozen.signal("CONT");
    table
        .guest
        .until(|state| state["version"] == 5 && state["players"][0]["connected"] == true)
        .await;
    assert_eq!(table.play("1").await["status"], "playing");
}

#[tokio::test]
async fn a_player_who_never_returns_from_a_dead_node_still_loses_on_time() {
    let database = Database::start();
    let [mut dead, sound] = database.two_nodes(&["--return-s", "4"]);
    let mut table = Table::across(&dead, &sound, clock(2)).await;
    table.play("44").await;
    dead.kill();
    table.guest.until(|state| state["paused"] == true).await;
    assert_eq!(
        table.guest.until(|state| state["status"] == "over").await["result"]["reason"],
        "time"
    );
}

#[tokio::test]
async fn with_a_slow_database_clocks_run_or_the_node_says_that_it_is_unhealthy() {
    let database = Database::start();
    let (node, link) = database.node_behind_relay(&[]);
    let mut table = node.table(clock(5)).await;
    table.play("44").await;
    link.set(Link::Delays(Duration::from_millis(500)));
    assert_eq!(
        table.guest.until(|state| state["status"] == "over").await["result"]["reason"],
        "time"
    );
    link.set(Link::Delays(Duration::from_millis(1500)));
    node.wait_for_health(503).await;
    link.set(Link::WORKS);
    node.wait_for_health(200).await;
}
