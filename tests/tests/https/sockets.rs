//! A socket keeps its promises when its frames are sealed.

use connect4_tests::{PATIENCE, Socket, TIE, WIN};
use futures_util::{SinkExt, StreamExt};
use rustls::version::{TLS12, TLS13};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::timeout;
use tokio_tungstenite::client_async;
use tokio_tungstenite::tungstenite::Message;

use super::client::Client;
use super::issuer::Site;

const PING: &str = r#"{"type":"ping"}"#;

#[tokio::test]
async fn each_version_of_tls_carries_a_game_and_the_reason_for_a_close() {
    let site = Site::new();
    for version in [&TLS12, &TLS13] {
        let mut server = site.server(&["--store", "memory"]);
        Client::speaking(&[version], &site.root()).tunnel(&mut server).await;
        let mut table = server.table(json!({})).await;
        assert_eq!(table.play(WIN).await["result"]["winner"], 1);
        table.guest.stream.send(Message::text("x".repeat(5000))).await.unwrap();
        assert_eq!(table.guest.close_code().await, 1009);
        server.signal("TERM");
        assert_eq!(table.host.close_code().await, 1012);
    }
}

#[tokio::test]
async fn a_reader_far_behind_gets_whole_records_and_the_latest_state() {
    let site = Site::new();
    let mut server = site.server(&["--store", "memory"]);
    site.client().tunnel(&mut server).await;
    let mut table = server.table(json!({})).await;
    let mut slow = Socket::with_small_window(server.address).await;
    slow.enter(json!({"type": "watch", "room": table.room})).await;
    let mut talker = server.watch(&table.room).await;
    for _ in 0..600 {
        talker.act(json!({"type": "chat", "text": "🙂".repeat(200)})).await;
    }
    let last = table.play(TIE).await;
    slow.until(|state| state["version"] == last["version"]).await;
    slow.drain().await;
    let count = |kind: &str| slow.history.iter().filter(|it| it["type"] == kind).count();
    assert!(count("chat") < 500 && count("state") < 10, "{} {}", count("chat"), count("state"));
}

#[tokio::test]
async fn full_records_and_new_keys_are_read_and_the_end_is_announced() {
    let site = Site::new();
    let server = site.server(&["--store", "memory", "--max-message-bytes", "256"]);
    let tls = site.client().connect(server.address).await.unwrap();
    let (mut socket, _) = client_async("wss://a.test/ws", tls).await.unwrap();
    for _ in 0..2 {
        // One write, so that a record holds far more than the longest message.
        for _ in 0..100 {
            socket.feed(Message::text(format!("{PING:200}"))).await.unwrap();
        }
        socket.flush().await.unwrap();
        for _ in 0..100 {
            let answer = timeout(PATIENCE, socket.next()).await.unwrap().unwrap().unwrap();
            assert!(answer.to_text().unwrap().contains("pong"), "{answer}");
        }
        socket.get_mut().get_mut().1.refresh_traffic_keys().unwrap();
    }
    socket.close(None).await.unwrap();
    // It fails at an end that TLS has not announced.
    timeout(PATIENCE, socket.get_mut().read_to_end(&mut Vec::new())).await.unwrap().unwrap();
}

#[tokio::test]
async fn a_damaged_record_ends_its_own_socket_alone() {
    let site = Site::new();
    let mut server = site.server(&["--store", "memory"]);
    let address = site.client().tunnel(&mut server).await;
    let mut table = server.table(json!({})).await;
    let tls = site.client().connect(address).await.unwrap();
    let (mut socket, _) = client_async("wss://a.test/ws", tls).await.unwrap();
    let record = [&[23, 3, 3, 0, 32][..], &[0; 32]].concat();
    socket.get_mut().get_mut().0.write_all(&record).await.unwrap();
    let end = timeout(PATIENCE, socket.next()).await.unwrap().unwrap().unwrap_err();
    assert!(end.to_string().contains("BadRecordMac"), "{end}");
    assert_eq!(table.play(WIN).await["result"]["winner"], 1);
}
