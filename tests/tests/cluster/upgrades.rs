//! Two releases never serve together.

use connect4_tests::{Database, Server};
use serde_json::json;

use crate::fixture;
use crate::startup::refusal;

/// The heartbeat of a node of the first release, in short.
const FIRST_RELEASES_HEARTBEAT: &str = "WITH clock AS
        (UPDATE connect4.service_clock SET beat_at = clock_timestamp() RETURNING now)
    INSERT INTO connect4.nodes SELECT 1, now FROM clock
    ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at";

/// What a node says as it refuses to start, while `heartbeat` is run again and again.
fn refusal_beside(database: &Database, heartbeat: &str) -> String {
    database.sql(heartbeat);
    std::thread::scope(|scope| {
        let refused = scope.spawn(|| refusal(&["--store", &database.url]));
        while !refused.is_finished() {
            database.sql(heartbeat);
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
        refused.join().unwrap()
    })
}

#[tokio::test]
async fn a_node_migrates_only_once_the_first_releases_nodes_have_stopped() {
    let database = Database::start();
    database.sql(include_str!("../../fixtures/postgres-1.sql"));
    database.sql("UPDATE connect4.rooms SET expires_at = 4e9");
    assert!(refusal_beside(&database, FIRST_RELEASES_HEARTBEAT).contains("Stop them all first"));
    assert_eq!(database.sql("TABLE connect4.connect4_version"), "1");
    fixture::assert_whole(&database.node(&[])).await;

    // One that was only frozen cannot count as healthy again.
    database.sql(&format!(
        "DO $$ BEGIN EXECUTE $beat$ {FIRST_RELEASES_HEARTBEAT} $beat$; RAISE 'it was taken';
         EXCEPTION WHEN not_null_violation THEN NULL; END $$"
    ));
}

#[test]
fn a_node_does_not_start_beside_one_with_other_pages() {
    let database = Database::start();
    database.node(&[]);
    let heartbeat = "UPDATE connect4.nodes SET release = 'another', renewed_at = clock_timestamp()";
    assert!(refusal_beside(&database, heartbeat).contains("another release"));
    database.node(&[]);
}

async fn assert_gives_way(mut node: Server, mut socket: connect4_tests::Socket) {
    assert_eq!(socket.close_code().await, 1012);
    assert_eq!(node.wait_for_exit().code(), Some(1));
    assert!(node.log().contains("from a newer connect4") && !node.log().contains("damaged"));
}

#[tokio::test]
async fn a_node_that_finds_a_newer_schema_sends_its_players_away_and_stops() {
    let database = Database::start();
    let node = database.node(&[]);
    let table = node.table(json!({})).await;
    database.sql("UPDATE connect4.connect4_version SET version = 999");
    assert_gives_way(node, table.host).await;
}

#[tokio::test]
async fn a_node_that_finds_a_newer_record_does_the_same() {
    let database = Database::start();
    let room = database.node(&[]).enter(json!({"type": "create"})).await.room();
    // The format byte 99 and its checksum.
    database.sql(r"UPDATE connect4.rooms SET record = '\x636fdfb906'");
    let node = database.node(&[]);
    let mut socket = node.socket().await;
    socket.send(json!({"type": "watch", "room": room})).await;
    assert_gives_way(node, socket).await;
}
