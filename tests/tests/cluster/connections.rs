//! Poolers, and limits on connections.

use connect4_tests::{Database, Server, Table, WIN, eventually};
use serde_json::json;

use crate::events::Event;
use crate::fixture;
use crate::startup::refusal;

const SESSIONS: &str = "FROM pg_stat_activity WHERE application_name = 'connect4'";

/// The pool has one session, so its next client gets whatever was left there.
#[test]
fn a_pooler_that_keeps_no_sessions_is_refused_and_left_as_it_was() {
    const LEFT: &str = "SELECT (SELECT count(*) FROM pg_settings
            WHERE source = 'session' AND name <> 'application_name')
        + (SELECT count(*) FROM pg_prepared_statements) + (SELECT count(*) FROM pg_listening_channels())
        + (SELECT count(*) FROM pg_namespace WHERE nspname = 'connect4')";
    let folder = tempfile::tempdir().unwrap();
    let source = fixture::unpack(folder.path());
    for mode in ["transaction", "statement"] {
        let database = Database::start();
        let url = database.pool(&[&format!("pool_mode = {mode}"), "default_pool_size = 1"]);
        for said in [refusal(&["--store", &url]), refusal(&["copy-store", &source, &url])] {
            assert!(said.contains("pooler") && said.contains("session mode"), "{said}");
        }
        assert_eq!(database.sql_through(&url, LEFT), "0");
    }
}

#[test]
fn a_pooler_is_refused_though_it_hands_out_a_different_session_each_time() {
    let database = Database::start();
    let url = database.pool(&["pool_mode = transaction", "server_round_robin = 1"]);
    // Each of these waits for the other, so the pool opens two sessions.
    database.sql("CREATE SEQUENCE arrivals");
    let meet = "DO $$ BEGIN PERFORM nextval('arrivals');
        WHILE (SELECT last_value FROM arrivals) < 2 LOOP PERFORM pg_sleep(0.01); END LOOP; END $$";
    std::thread::scope(|scope| {
        scope.spawn(|| database.sql_through(&url, meet));
        database.sql_through(&url, meet);
    });
    let said = refusal(&["--store", &url]);
    assert!(said.contains("pooler") && said.contains("session mode"), "{said}");
}

#[tokio::test]
async fn two_nodes_do_everything_in_a_session_pool_of_fifteen_and_a_third_is_told_its_need() {
    let database = Database::start();
    let url = database.pool(&["pool_mode = session", "default_pool_size = 15"]);
    let [first, second] = [(); 2].map(|()| Server::start(&["--store", &url]));
    let said = refusal(&["--store", &format!("{url}?connect_timeout=2")]);
    assert!(said.contains("needs 7 connections"), "{said}");

    let mut table = Table::across(&first, &second, json!({})).await;
    for player in [&mut table.host, &mut table.guest] {
        player.act(json!({"type": "chat", "text": "Good luck"})).await;
    }
    table.play(WIN).await;
    let mut seekers = Vec::new();
    for node in [&first, &second] {
        assert_eq!(node.get(&format!("/api/rooms/{}/games/1", table.room)).await.status, 200);
        Event::create(node, json!({})).await.enter(node, "Ada").await;
        seekers.push(node.enter(json!({"type": "quick"})).await);
    }
    assert_eq!(seekers[0].room(), seekers[1].room());
}

#[tokio::test]
async fn a_node_holds_all_its_connections_from_the_start_or_says_how_many_it_needs() {
    let database = Database::start();
    database.sql(&format!(
        "CREATE ROLE plain LOGIN PASSWORD '{}' CONNECTION LIMIT 6;
         GRANT CREATE ON DATABASE postgres TO plain",
        Database::PASSWORD
    ));
    let url = database.url.replace("connect4:", "plain:");
    let said = refusal(&["--store", &url]);
    assert!(said.contains("needs 7 connections"), "{said}");

    let count = || database.sql(&format!("SELECT count(*) {SESSIONS}"));
    eventually("its sessions have ended", async || count() == "0").await;
    database.sql("ALTER ROLE plain CONNECTION LIMIT 7");
    let _node = Server::start(&["--store", &url]);
    assert_eq!(count(), "7");
    database.sql(&format!("SELECT pg_terminate_backend(pid, 30000) {SESSIONS}"));
    eventually("it has them all again, unasked", async || count() == "7").await;
}

#[tokio::test]
async fn a_sweep_in_steps_reaches_every_room_and_game() {
    let database = Database::start();
    database.node(&[]);
    database.sql(
        "INSERT INTO connect4.rooms SELECT n, 1, NULL, n % 2 * 4e9, '' FROM generate_series(1, 2500) AS n;
         INSERT INTO connect4.games SELECT n / 1500, n, n % 2 * 4e9, '' FROM generate_series(1, 2500) AS n",
    );
    let node = database.node(&["--keep-games-days", "1"]);
    let left = "SELECT count(*), min(expires_at) > 0 FROM connect4.rooms
        UNION ALL SELECT count(*), min(ended_at) > 0 FROM connect4.games";
    eventually("the old half has gone", async || database.sql(left) == "1250|t\n1250|t").await;
    assert_eq!(node.metric("connect4_stored_rooms").await, 1250.0);
}
