//! Handshakes that stall, break or are too many.

use std::net::SocketAddr;

use connect4_tests::{PATIENCE, WIN, eventually};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::issuer::Site;

const HALF_A_HELLO: &[u8] = &[22, 3, 1, 2, 0, 1, 0];
const NO_HELLO: &[u8] = &[22, 3, 1, 0, 4, 99, 0, 0, 0];
const LIMITED: &str = r#"connect4_refusals_total{code="rate_limited"}"#;

async fn begin(address: SocketAddr, bytes: &[u8]) -> TcpStream {
    let mut tcp = TcpStream::connect(address).await.unwrap();
    // One that is past a limit may be closed already.
    let _ = tcp.write_all(bytes).await;
    tcp
}

async fn until_closed(mut tcp: TcpStream) {
    let _ = timeout(PATIENCE, tcp.read_to_end(&mut Vec::new())).await.unwrap();
}

#[tokio::test]
async fn stalled_ones_count_against_their_address_and_hold_up_no_game() {
    let site = Site::new();
    let limits = ["--limit-exempt=none", "--sockets-per-address=8", "--header-timeout-s=600"];
    let mut server = site.server(&limits);
    let address = site.client().tunnel(&mut server).await;
    let mut table = server.table(json!({})).await;
    let mut stalled = Vec::new();
    for bytes in [&[], HALF_A_HELLO].repeat(15) {
        stalled.push(begin(address, bytes).await);
    }
    assert!(site.client().connect(address).await.is_err(), "32 connections are the most");
    assert_eq!(table.play(WIN).await["result"]["winner"], 1);

    drop(stalled);
    site.client().connect_when_valid(address).await;
}

#[tokio::test]
async fn stalled_and_broken_ones_are_closed_and_counted() {
    let site = Site::new();
    let server = site.server(&["--header-timeout-s", "1"]);
    let mut begun = Vec::new();
    for bytes in [&[], HALF_A_HELLO, NO_HELLO] {
        begun.push(begin(server.address, bytes).await);
    }
    for tcp in begun {
        until_closed(tcp).await;
    }
    // One that says nothing may be a balancer's check, or a browser's spare connection.
    let failed = r#"connect4_refusals_total{code="bad_handshake"}"#;
    eventually("two have failed", async || server.metric(failed).await == 2.0).await;
}

#[tokio::test]
async fn broken_ones_spend_their_own_address_s_allowance() {
    let site = Site::new();
    // The tests' clients connect from 127.0.0.1, and the one that breaks from the next address.
    let server = site.server(&["--limit-exempt=127.0.0.1", "--request-rate=100/24h"]);
    for _ in 0..8 {
        let tcp = tokio::net::TcpSocket::new_v4().unwrap();
        tcp.bind(([127, 0, 0, 2], 0).into()).unwrap();
        let mut tcp = tcp.connect(server.address).await.unwrap();
        tcp.write_all(NO_HELLO).await.unwrap();
        until_closed(tcp).await;
    }
    eventually("three are refused", async || server.metric(LIMITED).await == 3.0).await;
    site.client().connect(server.address).await.unwrap();
}
