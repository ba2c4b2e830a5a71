//! Events that follow their organiser's keys, and entrants whose keys change.

use super::*;

const KEY: &str = "the-secret-key-of-an-organiser";
const OTHER: &str = "the-secret-key-of-another-device";
const NEW: &str = "the-secret-key-that-replaces";

on_both_stores!(
    an_event_follows_its_organisers_keys [],
    an_erased_organiser_leaves_no_event_open [],
    an_entrant_has_many_keys_and_then_one [],
);

async fn post(server: &Server, below: &str, key: &str, other: &str) {
    let reply = server.call("POST", &format!("/api/me/{below}"), key, json!({"key": other})).await;
    assert_eq!(reply.status, 204, "{}", reply.text());
}

async fn overview(server: &Server, key: &str) -> Value {
    server.call("GET", "/api/me", key, Value::Null).await.json()
}

async fn an_event_follows_its_organisers_keys(rig: Rig) {
    let [first, second] = rig.nodes();
    let (event, keyless) =
        (Event::create_as(first, KEY, json!({})).await, Event::create(first, json!({})).await);
    let opens = async |event: &Event, secret: &str| {
        second.call("GET", &event.path("/organiser"), secret, Value::Null).await.status == 204
    };
    let listed = json!([{"event": event.code, "name": "Cup", "status": "waiting"}]);
    assert_eq!(overview(second, KEY).await["organised"], listed);
    let id = overview(second, KEY).await["player"].as_str().unwrap().to_owned();
    assert!(opens(&event, KEY).await && opens(&event, &event.token).await);
    for (event, secret) in [(&event, OTHER), (&event, &id), (&keyless, KEY), (&keyless, "")] {
        assert!(!opens(event, secret).await);
    }
    assert_eq!(
        first.call("POST", "/api/events", "short", with_usual_terms(json!({}))).await.status,
        401
    );

    let held = json!({"events": [
        {"event": event.code, "token": event.token},
        {"event": keyless.code, "token": "wrong"},
        {"event": keyless.code, "token": keyless.token},
        {"event": "22222222", "token": ""},
    ]});
    let given = first.call("POST", "/api/me/events", OTHER, held).await.json();
    assert_eq!(given["events"], json!([keyless.code]));
    post(first, "merge", OTHER, KEY).await;
    for key in [KEY, OTHER] {
        assert!(opens(&event, key).await && opens(&keyless, key).await);
    }
    post(first, "key", KEY, NEW).await;
    for (secret, is_open) in [(KEY, false), (OTHER, false), (NEW, true), (&event.token, false)] {
        assert_eq!(opens(&event, secret).await, is_open);
    }
    assert_eq!(second.call("POST", &event.path("/start"), NEW, Value::Null).await.status, 204);
}

async fn an_erased_organiser_leaves_no_event_open(rig: Rig) {
    let [first, second] = rig.nodes();
    let create = || Event::create_as(first, KEY, json!({"name": "Marguerite's cup"}));
    let (waiting, running, over) = (create().await, create().await, create().await);
    let anothers = Event::create_as(first, OTHER, json!({})).await;
    assert_eq!(over.order(first, "POST", "/end").await, 204);
    let (mut ada, mut bo) = (running.enter(first, "Ada").await, running.enter(second, "Bo").await);
    let mut early = waiting.enter(first, "Cy").await;
    running.start(first).await;
    next_game(&mut ada).await;
    next_game(&mut bo).await;
    let shown = overview(first, KEY).await;
    assert_eq!(shown["organised"][2]["event"], over.code);

    assert_eq!(second.call("DELETE", "/api/me", KEY, Value::Null).await.status, 204);
    assert!(!rig.stores("Marguerite") && !rig.stores(shown["player"].as_str().unwrap()));
    assert_eq!(early.expect("event_left").await["reason"], "deleted");
    play([&mut ada, &mut bo], connect4_tests::WIN).await;
    let ended = running.until(first, "it is over", |it| it["status"] == "over").await;
    assert_eq!(each(&ended["standings"], "/points"), json!([2, 0]));
    assert_eq!(over.read(first, "").await["name"], "Connect Four event");
    assert_eq!(anothers.read(first, "").await["status"], "waiting");
}

async fn an_entrant_has_many_keys_and_then_one(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({})).await;
    let (mut sockets, mut tokens) = (Vec::new(), Vec::new());
    post(first, "merge", KEY, OTHER).await;
    for (node, key) in [(first, KEY), (second, OTHER), (second, KEY)] {
        let mut socket = device(node, key).await;
        tokens.push(event.enter_on(&mut socket, json!({"name": "Ada"})).await["token"].take());
        sockets.push(socket);
    }
    let mut bo = event.enter(first, "Bo").await;
    event.start(first).await;
    next_game(&mut bo).await;
    for socket in &mut sockets {
        assert_eq!(next_game(socket).await["room"], *bo.room());
    }

    post(first, "key", OTHER, NEW).await;
    for (socket, token) in sockets.iter_mut().zip(tokens) {
        socket.expect("event_left").await;
        let entry = event.entry(json!({"token": token}));
        assert_eq!(second.socket().await.refusal(entry).await, "bad_token");
    }
    let resume = json!({"only_resume": true});
    assert_eq!(device(second, KEY).await.refusal(event.entry(resume.clone())).await, "not_entered");
    let mut owner = device(second, NEW).await;
    assert_eq!(event.enter_on(&mut owner, resume).await["entrant"], 1);
    next_game(&mut owner).await;
    play([&mut owner, &mut bo], connect4_tests::WIN).await;
}
