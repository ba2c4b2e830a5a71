//! The JSON routes and the metrics.

use connect4_tests::{Server, WIN};
use serde_json::json;

#[tokio::test]
async fn api_errors_are_json_that_any_origin_may_read() {
    let server = Server::start(&[]);
    let room = server.table(json!({})).await.room;
    for (method, path, status, code) in [
        ("GET", "/api/rooms/22222222", 404, "no_room"),
        ("GET", "/api/rooms/%ff", 404, "no_room"),
        ("GET", "/api/rooms/22222222/games/1", 404, "no_room"),
        ("GET", &format!("/api/rooms/{room}/games/1"), 404, "no_game"),
        ("GET", &format!("/api/rooms/{room}/games/-x"), 404, "no_game"),
        ("GET", "/api/nothing", 404, "not_found"),
        ("POST", "/api/rooms", 405, "bad_method"),
    ] {
        let reply = server.request(method, path, &[]).await;
        assert_eq!((reply.status, &reply.json()["code"]), (status, &json!(code)), "{path}");
        assert!(reply.json()["message"].is_string());
        assert_eq!(reply.header("access-control-allow-origin"), Some("*"), "{path}");
    }
    assert_eq!(server.get("/ws").await.json()["code"], "bad_request");
}

#[tokio::test]
async fn opening_an_invite_takes_no_seat() {
    let server = Server::start(&[]);
    let room = server.enter(json!({"type": "create"})).await.room();
    assert_eq!(server.get(&format!("/r/{room}")).await.status, 200);
    assert_eq!(server.watch(&room).await.state["status"], "waiting");
}

#[tokio::test]
async fn an_invite_uses_the_public_url_or_else_the_pages_origin() {
    let public = ["--public-url", "https://play.example.org"];
    for (arguments, page, base, local_only) in [
        (&public[..], "http://localhost:1", "https://play.example.org", false),
        (&[], "http://games.example:1", "http://games.example:1", false),
        // This server listens on loopback alone, so a LAN address would lead nowhere.
        (&[], "http://localhost:1", "http://localhost:1", true),
    ] {
        let server = Server::start(arguments);
        let room = server.enter(json!({"type": "create"})).await.room();
        let reply = server.get(&format!("/invite/{room}?origin={page}")).await;
        assert_eq!(reply.header("access-control-allow-origin"), None);
        assert_eq!(reply.json()["url"], format!("{base}/r/{room}"));
        assert_eq!(reply.json()["local_only"], local_only);
    }
}

#[tokio::test]
async fn metrics_count_what_happened() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.guest.refusal(json!({"type": "move", "column": 1})).await;
    table.play(WIN).await;
    table.host.drain().await;
    table.guest.drain().await;
    assert!(server.get("/metrics").await.header("content-type").unwrap().starts_with("text/plain"));
    for (name, value) in [
        ("sockets", 2.0),
        ("rooms", 1.0),
        ("moves_total", 7.0),
        ("games_finished_total", 1.0),
        ("refusals_total{code=\"not_your_turn\"}", 1.0),
        ("commit_batch_size_sum", 9.0),
        ("commit_seconds_count", 9.0),
        ("move_latency_seconds_count", 7.0),
    ] {
        assert_eq!(server.metric(&format!("connect4_{name}")).await, value, "{name}");
    }
}
