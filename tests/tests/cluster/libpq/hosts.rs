//! URLs with several hosts, of which some are absent, silent or read-only.

use std::net::TcpListener;

use connect4_tests::{Database, Server, eventually};
use serde_json::json;

use super::bench::Bench;
use super::bench::Expect::{Both, Connects, Neither};
use crate::silent_link::SilentLink;

#[test]
fn a_node_starts_on_the_first_host_that_will_have_it() {
    let (bench, other) = (Bench::start(), Bench::start());
    other.database.sql("ALTER DATABASE postgres SET default_transaction_read_only = on");
    // The system completes connections to it, and nothing ever answers them.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let (silent, read_only) = (silent.local_addr().unwrap(), format!("127.0.0.1:{}", other.port()));
    let after = |first: &str| format!("postgres://{{login}}@{first},127.0.0.1:{{port}}/postgres");
    bench.check(&[
        (&after("127.0.0.1:1"), Both("tcp")),
        (&after("[::1]:1"), Both("tcp")),
        (&(after(&silent.to_string()) + "?connect_timeout=2"), Both("tcp")),
        (&format!("PGCONNECT_TIMEOUT=20 {}", after("127.0.0.1:1")), Both("tcp")),
        (&(after(&read_only) + "?target_session_attrs=read-write"), Both("tcp")),
        (&after(&read_only), Connects("tcp")),
        ("postgres://{login}@/postgres?host=/none,{socket}&port={port}", Both("unix")),
        (
            &format!("postgres://{{login}}@{silent},127.0.0.1:1/postgres?connect_timeout=2"),
            Neither("does not answer; 127.0.0.1:1: "),
        ),
    ]);
    other.database.sql("BEGIN READ WRITE; ALTER ROLE connect4 PASSWORD 'another'; COMMIT");
    bench.check(&[(&after(&read_only), Connects("tcp"))]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_running_node_leaves_a_host_that_falls_silent() {
    let bench = Bench::start();
    let database = format!("127.0.0.1:{}", bench.port()).parse().unwrap();
    let relay = SilentLink::to(database).await;
    let first_host = relay.address;
    // If it waited for this timeout, the test would give up first.
    let login = format!("connect4:{}", Database::PASSWORD);
    let url = format!("postgres://{login}@{first_host},{database}/postgres?connect_timeout=600");
    let node = Server::start(&["--store", &url]);
    let table = node.table(json!({})).await;

    relay.fall_silent();
    let began = std::time::Instant::now();
    eventually("it has moved", async || node.log().contains("another PostgreSQL")).await;
    eventually("it takes a move", async || {
        let mut socket = node.socket().await;
        let (room, token) = (&table.room, &table.host.joined["token"]);
        socket.send(json!({"type": "join", "room": room, "token": token})).await;
        socket.send(json!({"type": "move", "column": 4, "ply": 0})).await;
        socket.drain().await.iter().any(|message| message["moves"] == "4")
    })
    .await;
    node.wait_for_health(200).await;
    println!("it took a move again after {:.1?}", began.elapsed());
}
