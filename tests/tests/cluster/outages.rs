//! Nodes that die or freeze, and a database that goes away.

use std::time::Instant;

use connect4_tests::{Database, Link, Server, Table, eventually};
use serde_json::{Value, json};

use crate::endings::{clock, stay_down};
use crate::proof::chaos::Chaos;
use crate::proof::chaos::strangers::{self, Harm};

#[tokio::test]
async fn a_killed_nodes_people_stop_counting_and_resume_elsewhere() {
    let database = Database::start();
    let [first, mut second] = database.two_nodes(&[]);
    let mut table = Table::across(&first, &second, json!({})).await;
    let _spectator = second.watch(&table.room).await;
    table.host.until(|state| state["spectators"] == 1).await;
    table.play("44").await;
    second.kill();
    table
        .host
        .until(|state| state["players"][1]["connected"] == false && state["spectators"] == 0)
        .await;
    table.guest = first.resume(&table.guest.joined).await;
    assert_eq!(table.play("55").await["moves"], "4455");
}

#[tokio::test]
async fn a_node_that_was_taken_for_dead_counts_again() {
    let database = Database::start();
    let [first, second] = database.two_nodes(&["--stall-timeout-s", "600"]);
    let mut table = Table::across(&first, &second, json!({})).await;
    second.signal("STOP");
    table.host.until(|state| state["players"][1]["connected"] == false).await;
    table.host.act(json!({"type": "move", "column": 4})).await;
    second.signal("CONT");
    table.host.until(|state| state["players"][1]["connected"] == true).await;
    table.guest.until(|state| state["moves"] == "4").await;
}

#[tokio::test]
async fn play_resumes_after_a_database_crash_with_no_clock_charged() {
    let database = Database::start();
    let nodes = database.two_nodes(&[]);
    let mut table = Table::across(&nodes[0], &nodes[1], clock(6)).await;
    table.play("44").await;
    database.crash();
    assert_eq!(table.host.refusal(json!({"type": "move", "column": 1})).await, "unavailable");
    assert_eq!(
        nodes[0].socket().await.refusal(json!({"type": "watch", "room": "22222222"})).await,
        "unavailable"
    );
    for node in &nodes {
        node.wait_for_health(503).await;
    }
    stay_down(6).await;
    let standing = table.guest.until(|state| state["paused"] == true).await;
    assert_eq!((&standing["moves"], &standing["clock"]["running"]), (&json!("44"), &json!(1)));
    assert_eq!(table.guest.drain().await, [] as [Value; 0]);

    database.recover();
    for node in &nodes {
        node.wait_for_health(200).await;
    }
    table.guest.until(|state| state["paused"].is_null()).await;
    let state = table.play("12").await;
    assert_eq!(
        (&state["status"], &state["players"][1]["connected"]),
        (&json!("playing"), &json!(true))
    );
    assert!(!nodes[0].log().contains(Database::PASSWORD));
}

#[tokio::test]
async fn a_move_made_while_nobody_listens_still_arrives() {
    let database = Database::start();
    // With no poll, only the reread after the listener reconnects can bring the move.
    let [first, second] = database.two_nodes(&["--poll-s", "3600"]);
    let mut table = Table::across(&first, &second, json!({})).await;
    second.signal("STOP");
    let ended = database.sql(
        "SELECT count(pg_terminate_backend(pid, 30000)) FROM pg_stat_activity
         WHERE query IN ('SELECT', 'LISTEN connect4')",
    );
    assert_eq!(ended, "2");
    table.host.act(json!({"type": "move", "column": 4})).await;
    second.signal("CONT");
    table.guest.until(|state| state["moves"] == "4").await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_that_was_seen_is_lost_to_node_kills_and_database_crashes() {
    let database = Database::start();
    let crash_now_and_then = async |kill| {
        if kill % 20 == 5 {
            database.crash();
            database.recover();
        }
    };
    Chaos::new().run(&mut database.two_nodes(&[]), crash_now_and_then).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn no_strangers_game_is_decided_by_a_node_that_dies_freezes_or_is_cut_off() {
    let database = Database::start();
    let mut nodes = [(); 2]
        .map(|()| database.node_behind_relay(&strangers::FLAGS))
        .map(|(node, link)| (node, Some(link)));
    let harms = [Harm::Kill, Harm::Freeze, Harm::Cut(Link::Refuses), Harm::Cut(Link::Swallows)];
    strangers::run(&mut nodes, &harms).await;
}

#[tokio::test]
async fn a_frozen_nodes_lost_time_is_not_charged_to_the_opponent() {
    let database = Database::start();
    let [first, second] = database.two_nodes(&[]);
    let mut table = Table::across(&first, &second, clock(600)).await;
    table.play("44").await;
    first.signal("STOP");
    table.host.send(json!({"type": "move", "column": 1})).await;
    stay_down(6).await;
    let thawed = Instant::now();
    first.signal("CONT");
    let state = table.guest.until(|state| state["moves"] == "441").await;
    let charged_ms = 600_000 - state["clock"]["remaining_ms"][1].as_u64().unwrap();
    // The nodes' readings of the shared clock may differ by a heartbeat.
    assert!(charged_ms <= thawed.elapsed().as_millis() as u64 + 1500, "{state}");
}

#[tokio::test]
async fn time_stops_while_the_rooms_table_is_locked() {
    let database = Database::start();
    let node = database.node(&[]);
    let mut table = node.table(clock(5)).await;
    table.play("44").await;
    database.sql("BEGIN; LOCK connect4.rooms IN SHARE MODE; SELECT pg_sleep(7); COMMIT");
    node.wait_for_health(200).await;
    assert_eq!(table.play("1").await["status"], "playing");
}

#[tokio::test]
async fn a_database_that_can_store_only_heartbeats_stays_unhealthy_and_charges_no_clock() {
    let database = Database::start();
    let node = database.node(&[]);
    let mut table = node.table(clock(600)).await;
    let began = Instant::now();
    table.play("44").await;
    // As on a full disk, whatever needs a new page fails.
    database.sql(
        "CREATE FUNCTION no_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
         CREATE FUNCTION no_table() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
         CREATE TRIGGER no_row BEFORE UPDATE ON connect4.rooms FOR EACH ROW EXECUTE FUNCTION no_row();
         CREATE EVENT TRIGGER no_table ON ddl_command_start WHEN TAG IN ('CREATE TABLE AS')
             EXECUTE FUNCTION no_table()",
    );
    assert_eq!(table.host.refusal(json!({"type": "move", "column": 1})).await, "unavailable");
    stay_down(6).await;
    assert_eq!(node.get("/healthz").await.status, 503);

    database.sql("DROP FUNCTION no_row, no_table CASCADE");
    node.wait_for_health(200).await;
    let state = table.play("1").await;
    let charged_ms = 600_000 - state["clock"]["remaining_ms"][0].as_u64().unwrap();
    // The outage may be noticed a heartbeat late.
    assert!(charged_ms + 5000 <= began.elapsed().as_millis() as u64, "{state}");
}

#[tokio::test]
async fn a_quick_match_that_gets_no_connection_does_not_stop_the_clocks() {
    let database = Database::start();
    let node = database.node(&[]);
    let mut table = node.table(json!({})).await;
    node.enter(json!({"type": "quick"})).await;
    let pairing = "FROM pg_stat_activity WHERE query = 'ROLLBACK'";
    eventually("the round has ended", async || {
        database.sql(&format!("SELECT count(*) {pairing}")) == "1"
    })
    .await;
    database.sql(&format!(
        "ALTER ROLE connect4 PASSWORD 'changed'; COMMIT; SELECT pg_terminate_backend(pid, 30000) {pairing}"
    ));
    assert_eq!(node.socket().await.refusal(json!({"type": "quick"})).await, "unavailable");
    table.play("44").await;
    assert!(!node.log().contains("the store is failing"));
}

#[tokio::test]
async fn a_role_that_may_not_make_temporary_tables_heals_too() {
    let database = Database::start();
    database.sql(
        "CREATE ROLE plain; GRANT CREATE ON DATABASE postgres TO plain;
         REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC",
    );
    let node = Server::start(&["--store", &format!("{}?options=-crole%3Dplain", database.url)]);
    assert_eq!(
        database.sql("SELECT nspowner::regrole FROM pg_namespace WHERE nspname = 'connect4'"),
        "plain"
    );
    database.crash();
    node.wait_for_health(503).await;
    database.recover();
    node.wait_for_health(200).await;
}

#[tokio::test]
async fn a_node_that_sits_on_the_quick_match_lock_holds_up_nothing_else() {
    let database = Database::start();
    let node = database.node(&[]);
    let mut table = node.table(json!({})).await;
    let holder = "FROM pg_locks WHERE locktype = 'advisory' AND granted";
    let hold = "DO $$ BEGIN PERFORM pg_advisory_xact_lock(1131376180, 2), pg_sleep(60);
                EXCEPTION WHEN query_canceled THEN NULL; END $$";
    let database = std::sync::Arc::new(database);
    let holding = tokio::task::spawn_blocking({
        let database = database.clone();
        move || database.sql(hold)
    });
    eventually("the lock is held", async || {
        database.sql(&format!("SELECT count(*) {holder}")) == "1"
    })
    .await;
    let mut seeker = node.socket().await;
    let (refusal, _) = tokio::join!(seeker.refusal(json!({"type": "quick"})), table.play("44"));
    assert_eq!(refusal, "unavailable");
    assert!(!node.log().contains("the store is failing"));

    database.sql(&format!("SELECT pg_cancel_backend(pid) {holder}"));
    holding.await.unwrap();
    assert_eq!(node.enter(json!({"type": "quick"})).await.state["status"], "waiting");
}
