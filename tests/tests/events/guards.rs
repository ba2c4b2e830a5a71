//! What is refused, and how it is put.

use super::*;

on_both_stores!(
    an_event_expires_only_by_both_dates ["--keep-games-days", "90"],
    events_that_lie_waiting_leave_their_places_to_others ["--max-events", "4"],
);

#[tokio::test]
async fn bad_terms_name_their_field() {
    let server = Server::start(&[]);
    for (field, value) in [
        ("name", json!(" ")),
        ("name", json!("x".repeat(61))),
        ("name", json!(7)),
        ("format", json!("ladder")),
        ("starts_at", json!("tonight")),
        ("starts_at", json!(date_in(400 * 86_400))),
        ("starts_at", json!("2030-05-01T19:30:00")),
        ("clock", Value::Null),
        ("clock", json!({"initial_s": 0, "increment_s": 0})),
        ("duration_s", json!(0)),
        ("duration_s", json!(86_401)),
        ("rest_s", json!(61)),
        ("rest_s", json!(-1)),
        ("chat", json!("yes")),
        ("names", json!("funny")),
    ] {
        let reply =
            server.call("POST", "/api/events", "", with_usual_terms(json!({field: value}))).await;
        assert_eq!(reply.status, 400, "{field}: {value}");
        assert!(reply.json()["message"].as_str().unwrap().starts_with(&format!("`{field}`")));
    }
    for rounds in [0, 21] {
        let terms = with_usual_terms(json!({"format": "swiss", "rounds": rounds}));
        let reply = server.call("POST", "/api/events", "", terms).await;
        assert_eq!(reply.json()["message"], "`rounds` must be a whole number from 1 to 20.");
    }
    assert_eq!(server.call("POST", "/api/events", "", json!([])).await.status, 400);
    let event = Event::create(&server, json!({"rest_s": null})).await;
    let view = event.read(&server, "").await;
    assert_eq!(json!([view["rest_s"], view["duration_s"], view["chat"]]), json!([5, 1200, false]));
}

#[tokio::test]
async fn only_its_organiser_gives_an_event_orders() {
    let server = Server::start(&[]);
    let (event, other) =
        (Event::create(&server, json!({})).await, Event::create(&server, json!({})).await);
    let mut ada = event.enter(&server, "Ada").await;
    let orders = [
        ("GET", "/organiser"),
        ("POST", "/start"),
        ("POST", "/hold"),
        ("POST", "/resume"),
        ("POST", "/entrants/1/withdraw"),
        ("DELETE", "/entrants/1"),
        ("POST", "/end"),
        ("DELETE", ""),
    ];
    for (method, below) in orders {
        for wrong in ["", &other.token, entered(&ada)["token"].as_str().unwrap()] {
            let reply = server.call(method, &event.path(below), wrong, Value::Null).await;
            assert_eq!((reply.status, reply.json()["code"].as_str()), (401, Some("bad_token")));
        }
    }
    let body = json!({"name": "Other", "points": [0, 0]});
    for (method, below) in
        [("POST", "/next"), ("PUT", "/entrants/1/name"), ("PUT", "/games/22222222/points")]
    {
        assert_eq!(
            server.call(method, &event.path(below), &other.token, body.clone()).await.status,
            401
        );
    }
    assert_eq!(told(&mut event.follow(&server).await, |_| true).await["status"], "waiting");
    for entrant in ["0", "2", "x"] {
        assert_eq!(event.order(&server, "DELETE", &format!("/entrants/{entrant}")).await, 404);
    }

    let room = server.table(json!({})).await.room;
    for (code, kind) in [(&event.code, "event"), (&room, "room")] {
        let found = server.get(&format!("/api/codes/{}", code.to_uppercase())).await.json();
        assert_eq!(found, json!({"kind": kind, "code": code}));
    }
    let link = format!("https://play.example.org/e/{}.", other.code);
    ada.act(json!({"type": "follow", "event": link})).await;
    assert_eq!(ada.refusal(json!({"type": "pause", "paused": true})).await, "not_entered");
    assert_eq!(ada.refusal(json!({"type": "enter", "event": room})).await, "no_event");
    assert_eq!(ada.refusal(event.entry(json!({"token": "wrong"}))).await, "bad_token");
    assert_eq!(ada.refusal(event.entry(json!({"new_token": "short"}))).await, "bad_message");

    for (method, below) in orders {
        assert_eq!(event.order(&server, method, below).await, 204, "{below}");
    }
    assert_eq!(event.order(&server, "POST", "/start").await, 404);
    assert_eq!(server.get(&format!("/api/codes/{}", event.code)).await.status, 404);
}

#[tokio::test]
async fn each_limit_has_a_clear_refusal() {
    let full = Server::start(&["--max-events", "1", "--max-entrants", "1"]);
    let event = Event::create(&full, json!({})).await;
    let refused = full.call("POST", "/api/events", "", with_usual_terms(json!({}))).await;
    assert_eq!((refused.status, refused.json()["code"].as_str()), (503, Some("server_full")));
    let _ada = event.enter(&full, "Ada").await;
    assert_eq!(full.socket().await.refusal(event.entry(json!({}))).await, "event_full");

    let rates = ["--event-rate", "1/h", "--room-rate", "1/h", "--wrong-code-rate", "2/h"];
    let strict = Server::start(&[&["--limit-exempt", "none"], &rates[..]].concat());
    let event = Event::create(&strict, json!({})).await;
    let refused = strict.call("POST", "/api/events", "", with_usual_terms(json!({}))).await;
    assert!(refused.status == 429 && refused.header("retry-after").is_some());
    let mut ada = event.enter(&strict, "Ada").await;
    assert_eq!(strict.socket().await.refusal(event.entry(json!({}))).await, "rate_limited");
    for (token, status) in [("wrong", 401), ("worse", 401), ("worst", 429)] {
        assert_eq!(
            strict.call("POST", &event.path("/start"), token, Value::Null).await.status,
            status
        );
    }
    assert_eq!(ada.refusal(json!({"type": "follow", "event": "22222222"})).await, "rate_limited");
    // A neighbour's guesses lock out neither the organiser nor an entrant.
    event.start(&strict).await;
    event.enter_on(&mut strict.socket().await, json!({"token": entered(&ada)["token"]})).await;
}

#[tokio::test]
async fn a_message_for_the_last_game_does_not_act_in_the_next() {
    let server = Server::start(&[]);
    let event = Event::create(&server, json!({"chat": true})).await;
    let (mut ada, mut bo) = (event.enter(&server, "Ada").await, event.enter(&server, "Bo").await);
    event.start(&server).await;
    next_game(&mut bo).await;
    let last = next_game(&mut ada).await["room"].take();
    ada.send(json!({"type": "resign", "in_room": last})).await;
    let next = next_game(&mut bo).await["room"].take();
    for kind in ["move", "resign", "claim", "chat", "leave"] {
        let late = json!({"type": kind, "column": 4, "text": "Hi", "game": 1, "in_room": last});
        assert_eq!(bo.refusal(late).await, "stale", "{kind}");
    }
    assert_eq!(bo.refusal(json!({"type": "resign", "in_room": "?"})).await, "bad_message");
    assert_eq!(bo.act(json!({"type": "move", "column": 4, "in_room": next})).await["moves"], "4");
    let outside = json!({"type": "resign", "in_room": next});
    assert_eq!(server.socket().await.refusal(outside).await, "not_in_room");
}

#[tokio::test]
async fn a_socket_makes_one_entrant_in_an_event_unless_it_is_exempt() {
    let server = Server::start(&["--trusted-proxy", "127.0.0.1"]);
    let (event, other) =
        (Event::create(&server, json!({})).await, Event::create(&server, json!({})).await);
    let mut ada = socket_from(&server, "192.0.2.1").await;
    let first = event.enter_on(&mut ada, json!({})).await;
    assert_eq!(ada.refusal(event.entry(json!({}))).await, "not_allowed");
    other.enter_on(&mut ada, json!({})).await;
    assert_eq!(ada.refusal(event.entry(json!({"new_token": "n".repeat(22)}))).await, "not_allowed");
    assert_eq!(event.enter_on(&mut ada, json!({"token": first["token"]})).await, first);

    let mut classmate = socket_from(&server, "192.0.2.1").await;
    assert_eq!(event.enter_on(&mut classmate, json!({})).await["entrant"], 2);
    let mut exempt = event.enter(&server, "Load").await;
    assert_eq!(event.enter_on(&mut exempt, json!({})).await["entrant"], 4);
}

#[tokio::test]
async fn an_arena_stops_pairing_an_address_that_has_had_too_many_games() {
    let server = Server::start(&["--trusted-proxy", "127.0.0.1", "--pairing-rate", "4/h"]);
    let event = Event::create(&server, json!({})).await;
    let enter_from = async |address| {
        let mut socket = socket_from(&server, address).await;
        event.enter_on(&mut socket, json!({})).await;
        socket
    };
    let (mut hasty, _partner) = (enter_from("192.0.2.1").await, enter_from("192.0.2.1").await);
    // Further tabs are free.
    let mut tabs = Vec::new();
    for _ in 0..2 {
        let mut tab = socket_from(&server, "192.0.2.1").await;
        event.enter_on(&mut tab, json!({"token": entered(&hasty)["token"]})).await;
        tabs.push(tab);
    }
    event.start(&server).await;
    for _ in 0..2 {
        next_game(&mut hasty).await;
        // Coming back to a game is free.
        let token = entered(&hasty)["token"].take();
        event.enter_on(&mut hasty, json!({"token": token})).await;
        next_game(&mut hasty).await;
        hasty.send(json!({"type": "resign"})).await;
    }
    event.until(&server, "nobody plays", |it| it["playing"] == 0).await;
    let held = told(&mut hasty, |it| it["you"]["waiting"] == "rate_limit").await;
    // One game of four is earned back in a quarter of an hour.
    assert!((1..=900_000).contains(&held["you"]["rest_ms"].as_u64().unwrap()), "{held}");

    let (mut ada, _bo) = (enter_from("192.0.2.2").await, enter_from("192.0.2.2").await);
    next_game(&mut ada).await;
    let games = event.read(&server, "/games").await["games"].take();
    assert_eq!(each(&games, "/entrants"), json!([[1, 2], [2, 1], [3, 4]]));
}

/// A socket that the server's trusted proxy says is from `address`.
async fn socket_from(server: &Server, address: &str) -> Socket {
    Socket::connect(server.address, &[("x-forwarded-for", address)]).await.unwrap()
}

async fn events_that_lie_waiting_leave_their_places_to_others(mut rig: Rig) {
    let [server, _] = rig.nodes();
    let waiting = Event::create(server, json!({})).await;
    Event::create(server, json!({})).await.start(server).await;
    let bait = Event::create(server, json!({})).await;
    drop(bait.enter(server, "Ada").await);
    rig.change(&format!("events SET changed_at = changed_at - {}", 2 * 86_400));
    rig.change("events SET changed_at = 0 WHERE status = 'waiting' AND version > 1");
    Event::create(rig.nodes()[0], json!({"name": "Fresh"})).await;
    rig.kill_and_restart();
    eventually("it has swept", async || rig.query(&["status"], "events").len() == 3).await;

    // The running event and the fresh one hold two of the four places.
    let [server, _] = rig.nodes();
    for status in [201, 201, 503] {
        let reply = server.call("POST", "/api/events", "", with_usual_terms(json!({}))).await;
        assert_eq!(reply.status, status);
    }
    waiting.start(server).await;
}

async fn an_event_expires_only_by_both_dates(mut rig: Rig) {
    let mut events = Vec::new();
    for orders in [&[][..], &["/end"], &["/start"]] {
        let event = Event::create(rig.nodes()[0], json!({})).await;
        drop(event.enter(rig.nodes()[0], "Ada").await);
        for order in orders {
            assert_eq!(event.order(rig.nodes()[0], "POST", order).await, 204);
        }
        events.push(event);
    }
    // The machine's date says that 40 days have passed, and the store's calendar that none have.
    let days = |count: u32| count * 86_400;
    rig.change(&format!("events SET changed_at = changed_at - {}", days(40)));
    rig.change(&format!("service_clock SET calendar = calendar - {}000000", days(40)));
    let bait = Event::create(rig.nodes()[0], json!({"name": "Bait"})).await;
    rig.change("events SET changed_at = 0 WHERE version = 1");
    let left = async |rig: &mut Rig, count: usize| {
        rig.kill_and_restart();
        eventually("it has swept", async || rig.query(&["status"], "events").len() == count).await;
        rig.query(&["status"], "events ORDER BY status")
    };
    assert_eq!(left(&mut rig, 3).await, ["over", "running", "waiting"]);
    assert_eq!(bait.order(rig.nodes()[0], "POST", "/start").await, 404);

    rig.change(&format!("service_clock SET calendar = calendar + {}000000", days(40)));
    assert_eq!(left(&mut rig, 2).await, ["over", "running"]);
    rig.change(&format!("events SET changed_at = changed_at - {}", days(60)));
    assert_eq!(left(&mut rig, 1).await, ["running"]);
    assert_eq!(rig.query(&["count(*)"], "entrants"), ["1"]);
    assert_eq!(events[2].read(rig.nodes()[1], "").await["entrants"], 1);
}
