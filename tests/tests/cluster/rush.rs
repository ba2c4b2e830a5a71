//! A rush of quick matches, again and again, while the games of the earlier ones go on.

use std::time::Instant;

use connect4_tests::{Database, Server, Socket};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use serde_json::json;

use crate::proof::short_or_full;

/// Nobody in this test moves, or answers a ping.
const PATIENT: [&str; 4] = ["--first-move-s", "0", "--stall-timeout-s", "3600"];

async fn rush(nodes: &[Server; 2], people: usize, wave: usize) -> (Vec<Socket>, f64) {
    let connecting = stream::iter(0..people).map(|number| nodes[number % 2].socket());
    let mut sockets: Vec<Socket> = connecting.buffered(200).collect().await;
    let began = Instant::now();
    join_all(sockets.iter_mut().zip(0..).map(async |(socket, number)| {
        let token = format!("{wave:011}{number:011}");
        let clock = json!({"initial_s": 180, "increment_s": 2});
        socket.enter(json!({"type": "quick", "clock": clock, "new_token": token})).await;
        socket.until(|state| state["status"] == "playing").await;
    }))
    .await;
    (sockets, people as f64 / 2.0 / began.elapsed().as_secs_f64())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn everyone_in_a_rush_is_paired_however_many_games_are_running() {
    let (people, waves, fsync) = short_or_full((600, 2, "fsync = off"), (4000, 11, "fsync = on"));
    let database = Database::start_in(tempfile::tempdir().unwrap(), &[fsync]);
    let nodes = database.two_nodes(&PATIENT);
    let open_files = rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let (mut playing, most_sockets) = (Vec::new(), open_files as usize - people - 500);
    for wave in 0..waves {
        let (sockets, pairs_per_s) = rush(&nodes, people, wave).await;
        let mut lobby_ms = Vec::new();
        for _ in 0..short_or_full(1, 3) {
            // A full list is kept for a second, and this is to time the making of one.
            crate::endings::stay_down(1).await;
            let asked = Instant::now();
            assert_eq!(
                nodes[0].get("/api/rooms").await.json()["rooms"].as_array().unwrap().len(),
                100
            );
            lobby_ms.push(asked.elapsed().as_millis());
        }
        println!(
            "with {} games running: {pairs_per_s:.0} pairs a second; lobby {lobby_ms:?} ms",
            wave * people / 2
        );
        // One player keeps a game listed, and the oldest leave when the test runs out of files.
        playing.extend(sockets.into_iter().filter(|socket| socket.joined["seat"] == 1));
        playing.drain(..playing.len().saturating_sub(most_sockets));
    }
    assert_eq!(
        database.sql("SELECT count(*) FROM connect4.rooms"),
        (people * waves / 2).to_string()
    );
    assert_eq!(database.sql("SELECT count(seek) FROM connect4.presence"), "0");
}

#[tokio::test]
async fn pairing_and_the_lobby_read_no_more_rows_for_twenty_thousand_games() {
    let database = Database::start();
    let mut node = database.node(&[]);
    database.sql(
        "INSERT INTO connect4.presence (room, node, spectators, is_waiting, rank)
         SELECT 'game' || number, id, 0, false, 0 FROM generate_series(1, 20000) AS number, connect4.nodes",
    );
    let mut sockets = Vec::new();
    for _ in 0..10 {
        sockets.push(node.enter(json!({"type": "quick"})).await);
        assert_eq!(node.get("/api/rooms").await.status, 200);
    }
    // A connection reports its counts as it ends.
    node.kill();
    let connections = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'connect4'";
    connect4_tests::eventually("its connections end", async || database.sql(connections) == "0")
        .await;
    let read =
        "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relname = 'presence'";
    assert!((1..5000).contains(&database.sql(read).parse::<u64>().unwrap()));
}
