//! Each way for a run to fail is named, with its cure.

use std::fs;

use connect4_tests::{Server, eventually};
use futures_util::future::join_all;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpSocket;

use super::front::{Mock, serve};
use super::tool::{Tool, load};

/// A port that is ours and on which nothing listens.
fn closed_port() -> (TcpSocket, String) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("ws://{}/ws", socket.local_addr().unwrap());
    (socket, url)
}

#[tokio::test]
async fn a_refused_connection_ends_the_run() {
    let (_port, url) = closed_port();
    load(&url, "--duration 1h").await.failed("connection_refused", "Start the server");
    let bot = Tool::start(&format!("play --url {url}")).finish().await;
    assert!(bot.status == Some(1) && bot.err.contains("Start the server"), "{bot:?}");
}

#[tokio::test]
async fn each_limit_of_the_server_is_named() {
    let limits = [
        (["--message-rate", "1/1m"], "rate_limited", "--limit-exempt"),
        (["--room-rate", "1/1m"], "rate_limited", "--limit-exempt"),
        (["--sockets-per-address", "3"], "rate_limited", "--limit-exempt"),
        (["--max-sockets", "3"], "server_full", "Raise the server's limits"),
    ];
    let runs = limits.map(async |(limit, cause, cure)| {
        let server = Server::start(&[limit, ["--limit-exempt", "none"]].concat());
        load(&server.ws_url(), "--games 2 --duration 1s").await.failed(cause, cure);
    });
    join_all(runs).await;
}

#[tokio::test]
async fn a_wrong_path_or_scheme_is_named() {
    let server = Server::start(&["--store", "memory"]);
    let address = server.address;
    load(&format!("ws://{address}/socket"), "").await.failed("upgrade_refused", "HTTP 404");
    load(&format!("wss://{address}/ws"), "").await.failed("tls", "Use ws://");
}

#[tokio::test]
async fn a_peer_that_is_silent_or_foreign_is_named() {
    let silent = serve(async |mut tcp| tcp.read_to_end(&mut Vec::new()).await).await;
    load(&format!("ws://{silent}/ws"), "--games 1 --timeout 200ms")
        .await
        .failed("timeout", "--ramp-up");

    let foreign = serve(async |mut tcp| {
        tcp.write_all(b"220 ready\r\n\r\n").await?;
        tcp.read_to_end(&mut Vec::new()).await
    });
    load(&format!("ws://{}/ws", foreign.await), "--games 1")
        .await
        .failed("protocol", "a connect4 server");
}

#[tokio::test]
async fn servers_with_stores_of_their_own_are_not_a_cluster() {
    let [first, second] = [(); 2].map(|()| Server::start(&["--store", "memory"]));
    let outcome = load(&first.ws_url(), &format!("--url {} --games 1", second.ws_url())).await;
    outcome.failed("no_room", "must share one PostgreSQL store");
}

#[tokio::test]
async fn a_server_that_stops_fails_the_run() {
    let server = Server::start(&["--store", "memory"]);
    let mock = Mock::start(&server, |_, frame| vec![frame]).await;
    let tool = Tool::load(&mock.url, "--games 1 --think 5ms --duration 1h");
    eventually("play begins", async || server.metric("connect4_moves_total").await > 0.0).await;
    server.signal("TERM");
    // The relay ends with the server's socket, and lets go of its copy of the list.
    eventually("the sockets are closed", async || std::sync::Arc::strong_count(&mock.entries) == 2)
        .await;
    tool.signal("TERM");
    tool.finish().await.failed("disconnected", "Its log should say why");
}

#[tokio::test]
async fn a_clock_that_is_too_short_is_named() {
    let server = Server::start(&["--store", "memory"]);
    let outcome = load(&server.ws_url(), "--games 1 --clock 1+0 --think 700ms --duration 4s").await;
    outcome.failed("out_of_time", "Give --clock enough time");
}

#[tokio::test]
async fn a_run_that_timed_no_move_fails() {
    let server = Server::start(&["--store", "memory"]);
    let outcome =
        load(&server.ws_url(), "--games 1 --think 1h --ramp-up 1ms --duration 100ms").await;
    assert_eq!((outcome.status, &outcome.json()["errors"]), (Some(1), &0.into()));
    assert!(outcome.err.starts_with("No move was timed."), "{outcome:?}");
}

#[tokio::test]
async fn a_servers_words_stay_text_in_the_page() {
    let server = Server::start(&["--store", "memory"]);
    let refuse =
        |_: &_, _| vec![json!({"type": "error", "code": "unavailable", "message": "<b>&"})];
    let mock = Mock::start(&server, refuse).await;
    let page = tempfile::NamedTempFile::new().unwrap();
    let outcome = load(&mock.url, &format!("--games 1 --report {}", page.path().display())).await;
    outcome.failed("unavailable", "store did not answer");
    assert!(fs::read_to_string(page).unwrap().contains("unavailable: &lt;b&gt;&amp;"));
}

#[tokio::test]
async fn bad_input_is_refused_before_connecting() {
    let (_port, url) = closed_port();
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.txt"), "4455667\n\n1 1 1 1 1 1 1\n").unwrap();
    let folder = folder.path().display();
    for (flags, status, words) in [
        (&*format!("--scripts {folder}/games.txt"), 1, "games.txt: line 3: move 7 is illegal"),
        (&format!("--scripts {folder}/none.txt"), 1, "none.txt: No such file"),
        (&format!("--report {folder}/no/page.html"), 1, "cannot write"),
        ("--duration 10", 2, "with its unit"),
        ("--duration 0s", 2, "above zero"),
        ("--games 0", 2, "--games"),
        ("--rate NaN", 2, "moves a second"),
        ("--churn 5", 2, "0% to 100%"),
        ("--rate 5 --think 1s", 2, "cannot be used with"),
        ("--mix people --rate 5", 2, "cannot be used with"),
        ("--pings off", 2, "--mix"),
        (&format!("--junit {folder}/no/checks.xml"), 1, "cannot write"),
        ("--stages 30s", 2, "stage 1: write a time and a number of games"),
        ("--stages 1s:5,30:5", 2, "stage 2: write a time with its unit"),
        ("--stages 1s:5,1s:-1", 2, "stage 2: the games must be a whole number"),
        ("--stages 1s:0,0s:5", 2, "no game would be played"),
        ("--stages 1s:5 --games 5", 2, "cannot be used with"),
        ("--mix event --resume", 2, "cannot be used with"),
        ("--mix event --duration 24h", 2, "23 hours at most"),
        ("--clock 3m", 2, "such as 180+2"),
        ("--max-regression 20%", 2, "--baseline"),
        ("--baseline old.json --max-regression 20", 2, "such as 20%"),
        ("--url localhost", 2, "ws://HOST:PORT/ws"),
    ] {
        let outcome = load(&url, flags).await;
        assert_eq!((outcome.status, &*outcome.out), (Some(status), ""), "{flags}");
        assert!(outcome.err.contains(words), "{flags}: {}", outcome.err);
    }
}
