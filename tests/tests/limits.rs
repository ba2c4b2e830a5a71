//! Each limit answers clearly, and spares everyone else.

use connect4_tests::{PATIENCE, Reply, Server, Socket, WIN, eventually};
use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::{Error, Message};

/// Loopback is a trusted proxy, so that a header can stand for any address.
pub(crate) fn behind_a_proxy(arguments: &[&str]) -> Server {
    Server::start(&[&["--trusted-proxy", "127.0.0.1"], arguments].concat())
}

pub(crate) async fn from(server: &Server, address: &str) -> Socket {
    Socket::connect(server.address, &[("x-forwarded-for", address)]).await.unwrap()
}

pub(crate) fn assert_limited(error: &Value, code: &str) {
    assert_eq!(error["code"], code, "{error}");
    assert!(error["retry_after_ms"].as_u64().unwrap() > 0);
}

#[tokio::test]
async fn a_message_may_have_4096_bytes_and_no_more() {
    let server = Server::start(&[]);
    let padded = |length: usize| Message::text(format!("{:length$}", r#"{"type":"ping"}"#));
    let mut socket = server.socket().await;
    socket.stream.send(padded(4096)).await.unwrap();
    socket.expect("pong").await;
    socket.stream.send(padded(4097)).await.unwrap();
    assert_eq!(socket.close_code().await, 1009);
}

#[tokio::test]
async fn broken_and_endless_frames_get_their_close_codes() {
    let server = Server::start(&[]);
    let frame = |bytes: &[u8], kind, is_last| {
        Message::Frame(Frame::message(bytes.to_vec(), OpCode::Data(kind), is_last))
    };
    let endless =
        [vec![frame(b"{", Data::Text, false)], vec![frame(b"", Data::Continue, false); 7000]];
    for (frames, code) in [
        (vec![frame(b"\xff", Data::Text, true)], 1007),
        (vec![frame(b"{}", Data::Continue, true)], 1002),
        (vec![frame(&[b' '; 100_000], Data::Text, true)], 1009),
        (endless.concat(), 1009),
    ] {
        let mut socket = server.socket().await;
        socket.stream.send_all(&mut futures_util::stream::iter(frames).map(Ok)).await.unwrap();
        assert_eq!(socket.close_code().await, code);
    }
}

#[tokio::test]
async fn a_flooder_is_warned_and_then_closed_while_a_game_goes_on() {
    let server = behind_a_proxy(&["--message-rate", "5/h"]);
    let mut table = server.table(json!({})).await;
    let mut flooder = from(&server, "192.0.2.1").await;
    for id in 0..400 {
        flooder.send(json!({"type": "ping", "id": id})).await;
    }
    assert_eq!(flooder.close_code().await, 1008);
    assert_eq!(flooder.history[4]["type"], "pong");
    assert_limited(&flooder.history[5], "rate_limited");
    assert_eq!(flooder.history[5]["id"], 5);
    assert_eq!(table.play(WIN).await["status"], "over");
}

#[tokio::test]
async fn chat_has_its_own_rate() {
    let server = Server::start(&["--limit-exempt", "none", "--chat-rate", "2/h"]);
    let mut table = server.table(json!({})).await;
    let line = json!({"type": "chat", "text": "hello"});
    table.host.act(line.clone()).await;
    table.host.act(line.clone()).await;
    assert_limited(&table.host.attempt(line).await, "rate_limited");
    assert_eq!(table.play("4").await["moves"], "4");
}

#[tokio::test]
async fn sockets_are_limited_by_address_and_in_all() {
    let server = behind_a_proxy(&["--sockets-per-address", "2", "--max-sockets", "3"]);
    let mut held = Vec::new();
    for (address, refusal) in [
        ("2001:db8::1", None),
        ("2001:db8::2", None),
        ("2001:db8::3", Some("rate_limited")),
        ("2001:db8:0:1::1", None),
        ("192.0.2.1", Some("server_full")),
    ] {
        let mut socket = from(&server, address).await;
        if let Some(code) = refusal {
            assert_limited(&socket.next().await, code);
            assert_eq!(socket.close_code().await, 1013);
        } else {
            socket.drain().await;
            held.push(socket);
        }
    }
    held.drain(..2);
    eventually("two have closed", async || server.metric("connect4_sockets").await == 1.0).await;
    assert_eq!(from(&server, "2001:db8::3").await.drain().await.len(), 0);
}

#[tokio::test]
async fn the_defaults_admit_a_school() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let server = Server::start(&["--limit-exempt", "none"]);
    let tables = join_all((0..250).map(|_| server.table(json!({})))).await;
    join_all(
        tables
            .into_iter()
            .map(async |mut table| assert_eq!(table.play(WIN).await["status"], "over")),
    )
    .await;
}

#[tokio::test]
async fn rooms_are_limited_by_address_and_in_all() {
    let mut server = behind_a_proxy(&["--room-rate", "2/h", "--max-rooms", "3"]);
    let (create, quick) = (json!({"type": "create"}), json!({"type": "quick"}));
    let (mut greedy, mut other) =
        (from(&server, "192.0.2.1").await, from(&server, "192.0.2.2").await);
    greedy.enter(create.clone()).await;
    greedy.enter(create.clone()).await;
    assert_limited(&greedy.attempt(quick.clone()).await, "rate_limited");
    other.enter(quick.clone()).await;
    assert_limited(&other.attempt(create.clone()).await, "server_full");
    assert_eq!(greedy.enter(quick).await["status"], "playing");
    server.restart();
    eventually("the rooms are counted", async || {
        server.metric("connect4_stored_rooms").await == 3.0
    })
    .await;
    assert_limited(&server.socket().await.attempt(create).await, "server_full");
}

#[tokio::test]
async fn wrong_codes_count_over_sockets_and_http_but_a_token_still_works() {
    let server = behind_a_proxy(&["--wrong-code-rate", "3/h"]);
    let table = server.table(json!({})).await;
    let get =
        async |path: &str| server.request("GET", path, &[("x-forwarded-for", "192.0.2.1")]).await;
    let mut guesser = from(&server, "192.0.2.1").await;
    assert_eq!(guesser.refusal(json!({"type": "watch", "room": "22222222"})).await, "no_room");
    assert_eq!(get("/r/22222223").await.status, 404);
    assert_eq!(get("/api/rooms/22222224/games/1").await.status, 404);

    let refused = get(&format!("/api/rooms/{}", table.room)).await;
    assert_eq!((refused.status, refused.header("retry-after").is_some()), (429, true));
    assert_limited(
        &guesser.attempt(json!({"type": "watch", "room": table.room})).await,
        "rate_limited",
    );
    assert_limited(
        &guesser.attempt(json!({"type": "join", "room": table.room, "token": "x"})).await,
        "rate_limited",
    );
    guesser
        .enter(json!({"type": "join", "room": table.room, "token": table.host.joined["token"]}))
        .await;
    from(&server, "192.0.2.2").await.enter(json!({"type": "watch", "room": table.room})).await;
}

#[tokio::test]
async fn an_untrusted_proxy_is_neither_exempt_nor_believed() {
    let server = Server::start(&["--room-rate", "1/h"]);
    let create = json!({"type": "create"});
    from(&server, "192.0.2.1").await.enter(create.clone()).await;
    assert_limited(&from(&server, "192.0.2.2").await.attempt(create.clone()).await, "rate_limited");
    server.enter(create).await;
}

#[tokio::test]
async fn metrics_are_for_the_admin_token_and_the_listed_addresses() {
    const ADMIN: &str = "the-secret-of-the-operator";
    let status = async |server: &Server, headers: &[(&str, &str)]| {
        server.request("GET", "/metrics", headers).await.status
    };
    let plain = Server::start(&["--limit-exempt", "none"]);
    assert_eq!(status(&plain, &[]).await, 200);
    for header in ["x-forwarded-for", "forwarded", "x-real-ip", "x-forwarded-proto", "via"] {
        assert_eq!(status(&plain, &[(header, "127.0.0.1")]).await, 403, "{header}");
    }

    let flags =
        ["--metrics-from", "192.0.2.8/30", "--admin-token", ADMIN, "--wrong-code-rate", "1/h"];
    let (server, bearer) = (behind_a_proxy(&flags), format!("Bearer {ADMIN}"));
    assert_eq!(server.get("/metrics").await.json()["code"], "not_allowed");
    for (client, secret, expected) in [
        ("192.0.2.9", "", 200),
        ("192.0.2.9, 192.0.2.1", "", 403),
        ("192.0.2.1", "Bearer a-guess", 403),
        ("192.0.2.1", "Bearer another", 429),
        ("192.0.2.1", &bearer, 200),
    ] {
        let headers = [("x-forwarded-for", client), ("authorization", secret)];
        assert_eq!(status(&server, &headers).await, expected, "{client} {secret}");
    }
}

#[tokio::test]
async fn only_known_origins_may_open_a_socket() {
    let server = Server::start(&[
        "--public-url",
        "https://play.example.org/",
        "--allow-origin",
        "https://a.example,http://b.example:81",
    ]);
    let own = format!("http://{}", server.address);
    for origin in [&own, "https://play.example.org", "https://a.example", "http://b.example:81"] {
        assert!(Socket::connect(server.address, &[("origin", origin)]).await.is_ok(), "{origin}");
    }
    for origin in
        ["null", "http://127.0.0.1:1", "http://a.example", "https://a.example.evil.example"]
    {
        let refused = Socket::connect(server.address, &[("origin", origin)]).await;
        assert!(matches!(refused, Err(Error::Http(reply)) if reply.status() == 403), "{origin}");
    }
}

#[tokio::test]
async fn idle_connections_are_limited_by_address() {
    let server = Server::start(&[
        "--limit-exempt",
        "none",
        "--sockets-per-address",
        "10",
        "--header-timeout-s",
        "600",
    ]);
    let mut held = Vec::new();
    for _ in 0..40 {
        held.push(TcpStream::connect(server.address).await.unwrap());
    }
    let refused = Reply::read(TcpStream::connect(server.address).await.unwrap()).await;
    assert_eq!(refused.status, 429);
    assert_limited(&refused.json(), "rate_limited");
}

#[tokio::test]
async fn headers_that_never_end_are_cut_off() {
    let server = Server::start(&["--header-timeout-s", "1"]);
    for start in ["", "GET / HTTP/1.1\r\nhost: x\r\n"] {
        let mut stream = TcpStream::connect(server.address).await.unwrap();
        stream.write_all(start.as_bytes()).await.unwrap();
        assert!(timeout(PATIENCE / 3, stream.read_to_end(&mut Vec::new())).await.is_ok());
    }
}

#[tokio::test]
async fn a_silent_socket_is_pinged_and_kept_only_if_it_answers() {
    let server = Server::start(&["--stall-timeout-s", "5"]);
    let mut table = server.table(json!({})).await;
    assert!(table.host.stream.next().await.unwrap().unwrap().is_ping());
    // Reading is what answers pings, and the guest does not read.
    table.host.until(|state| state["players"][1]["connected"] == false).await;
    table.host.act(json!({"type": "move", "column": 4})).await;
}

#[tokio::test]
async fn a_socket_that_talks_but_never_reads_is_dropped() {
    let server = Server::start(&["--stall-timeout-s", "3"]);
    let mut deaf = Socket::with_small_window(server.address).await;
    let talk = async { while deaf.stream.send(Message::text("nonsense")).await.is_ok() {} };
    timeout(PATIENCE, talk).await.unwrap();
    eventually("it is gone", async || server.metric("connect4_sockets").await == 0.0).await;
}

#[tokio::test]
async fn one_seat_cannot_become_a_crowd() {
    let server = Server::start(&["--limit-exempt", "none", "--sockets-per-seat", "2"]);
    let mut table = server.table(json!({})).await;
    let _second_tab = server.resume(&table.host.joined).await;
    for field in ["token", "new_token"] {
        let join = json!({"type": "join", "room": table.room, field: table.host.joined["token"]});
        assert_limited(&server.socket().await.attempt(join.clone()).await, "rate_limited");
        table.host.enter(join).await;
    }
}
