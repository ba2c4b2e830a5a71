//! Players, organisers and the operator in events.

use connect4_tests::{WIN, command};
use sha2::{Digest, Sha256};

use super::*;

const KEY: &str = "the-secret-key-of-an-entrant";
const HEIR: &str = "the-secret-key-of-another-device";
const ADMIN: &str = "the-secret-of-the-operator";

on_both_stores!(
    a_player_comes_back_on_any_device_until_erased [],
    a_removed_player_stays_out [],
    an_erasure_takes_an_unstarted_entry_and_leaves_a_round_robin [],
    the_operator_reaches_names_rooms_and_events ["--admin-token", ADMIN],
);

async fn a_player_comes_back_on_any_device_until_erased(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({"chat": true})).await;
    let (mut phone, mut laptop) = (device(first, KEY).await, device(second, KEY).await);
    assert_eq!(laptop.refusal(event.entry(json!({"only_resume": true}))).await, "not_entered");
    let entry = json!({"name": "Marguerite", "new_token": "n".repeat(22)});
    let original = event.enter_on(&mut phone, entry.clone()).await;
    assert_eq!(event.enter_on(&mut second.socket().await, entry).await, original);
    let listed = json!([{"event": event.code, "name": "Cup", "status": "waiting"}]);
    assert_eq!(second.call("GET", "/api/me", KEY, Value::Null).await.json()["events"], listed);

    let mut bo = event.enter(second, "Bo").await;
    event.start(first).await;
    next_game(&mut bo).await;
    let resumed = event.enter_on(&mut laptop, json!({"name": "Other"})).await;
    assert_eq!(resumed["entrant"], original["entrant"]);
    next_game(&mut laptop).await;
    assert_eq!(first.resume(&laptop.joined).await.joined["seat"], 1);
    let mut keyless = first.socket().await;
    event.enter_on(&mut keyless, json!({"token": resumed["token"]})).await;
    next_game(&mut keyless).await;
    keyless.act(json!({"type": "chat", "text": "Good luck"})).await;
    play([&mut keyless, &mut bo], WIN).await;
    let room = bo.room();
    next_game(&mut bo).await;

    let merged = first.call("POST", "/api/me/merge", HEIR, json!({"key": KEY})).await;
    assert_eq!(merged.status, 204);
    let history = second.call("GET", "/api/me/games", HEIR, Value::Null).await.json();
    assert_eq!(each(&history["games"], "/room"), json!([room]));
    let mut tablet = device(second, HEIR).await;
    assert_eq!(event.enter_on(&mut tablet, json!({})).await["entrant"], 1);
    assert_eq!(next_game(&mut tablet).await["room"], *bo.room());

    let player = tablet.history[0]["player"].as_str().unwrap().to_owned();
    assert_eq!(first.call("DELETE", "/api/me", HEIR, Value::Null).await.status, 204);
    assert_eq!(tablet.expect("event_left").await["reason"], "removed");
    let after = event.until(second, "the game is resigned", |it| it["playing"] == 0).await;
    assert_eq!(each(&after["standings"], "/name"), json!(["Guest", "Bo"]));
    for secret in ["Marguerite", &player, KEY, &event.token, &"n".repeat(22)] {
        assert!(!rig.stores(secret) && !rig.logs().contains(secret), "{secret}");
    }
    assert_eq!(event.audit(first).await.len(), 2);
}

async fn a_removed_player_stays_out(rig: Rig) {
    let [first, second] = rig.nodes();
    let (event, other) =
        (Event::create(first, json!({})).await, Event::create(first, json!({})).await);
    event.enter_on(&mut device(first, KEY).await, json!({"name": "Marguerite"})).await;
    assert_eq!(event.order(first, "DELETE", "/entrants/1").await, 204);
    let mut again = device(second, KEY).await;
    for entry in [json!({}), json!({"only_resume": true})] {
        assert_eq!(again.refusal(event.entry(entry)).await, "bad_token");
    }
    assert_eq!(event.enter_on(&mut device(second, HEIR).await, json!({})).await["entrant"], 2);
    other.enter_on(&mut again, json!({})).await;

    // What has kept them out is of no use once the event is over.
    let mut heir = device(first, HEIR).await;
    let from_key = event.enter_on(&mut heir, json!({})).await["token"].take();
    let hash = Sha256::digest(from_key.as_str().unwrap());
    let hash = String::from_iter(hash[..16].iter().map(|byte| format!("{byte:02x}")));
    assert_eq!(event.order(first, "DELETE", "/entrants/2").await, 204);
    assert!(rig.stores(&hash));
    assert_eq!(event.order(second, "POST", "/end").await, 204);
    assert!(!rig.stores(&hash));
}

async fn an_erasure_takes_an_unstarted_entry_and_leaves_a_round_robin(rig: Rig) {
    let [first, second] = rig.nodes();
    let event = Event::create(first, json!({"format": "round_robin"})).await;
    let erase = async || first.call("DELETE", "/api/me", KEY, Value::Null).await.status;
    let _bo = event.enter(first, "Bo").await;
    event.enter_on(&mut device(second, KEY).await, json!({"name": "Marguerite"})).await;
    assert_eq!(erase().await, 204);
    assert_eq!(each(&event.read(second, "").await["standings"], "/name"), json!(["Bo"]));

    let mut afresh = device(second, KEY).await;
    assert_eq!(event.enter_on(&mut afresh, json!({"name": "Marguerite"})).await["entrant"], 3);
    event.start(first).await;
    next_game(&mut afresh).await;
    assert_eq!(erase().await, 204);
    let end = event.until(second, "it is over", |it| it["status"] == "over").await;
    assert_eq!(each(&end["standings"], "/name"), json!(["Bo", "Guest"]));
    assert_eq!(table(&end, &["points", "erased"]), json!([[0, null], [0, true]]));
    assert_eq!(each(&json!(event.audit(first).await), "/annulled"), json!([true]));
}

async fn the_operator_reaches_names_rooms_and_events(rig: Rig) {
    let [first, second] = rig.nodes();
    let admin = |order: &[&str]| {
        let mut command = command();
        command.env("CONNECT4_ADMIN_TOKEN", ADMIN).arg("admin").args(order);
        let output =
            command.args(["--url", &format!("http://{}", first.address)]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let event = Event::create(second, json!({"name": "A rude cup"})).await;
    let (mut ada, _bo) = (event.enter(first, "Ada").await, event.enter(second, "Bo").await);
    let _rude = event.enter(second, "RUDE").await;
    let code = &event.code;
    assert_eq!(
        admin(&["find", "rude"]),
        format!("{code}\tevent\tA rude cup\n{code}\tentrant 3\tRUDE\n")
    );
    admin(&["remove", code, "3"]);
    assert_eq!(event.read(second, "").await["entrants"], 2);

    // A game whose room is closed is worth nothing, and the event does not wait for it.
    event.start(first).await;
    next_game(&mut ada).await;
    assert_eq!(event.order(second, "POST", "/end").await, 204);
    admin(&["close", &ada.room()]);
    event.until(second, "it is over", |it| it["status"] == "over").await;
    let games = event.audit(second).await;
    assert_eq!(games[0]["result"], json!({"winner": null, "reason": "abandoned", "line": []}));

    let mut projector = event.follow(second).await;
    admin(&["close", code]);
    for socket in [&mut ada, &mut projector] {
        assert_eq!(socket.expect("event_left").await["reason"], "deleted");
    }
    assert_eq!(second.get(&event.path("")).await.json()["code"], "no_event");
    for table in ["events", "entrants", "pairings", "pending_results"] {
        assert_eq!(rig.query(&["count(*)"], table), ["0"], "{table}");
    }
}

#[tokio::test]
async fn names_can_be_generated_and_the_operator_has_the_last_word() {
    let (open, strict) =
        (Server::start(&[]), Server::start(&["--chat", "off", "--names", "generated"]));
    for (server, terms) in
        [(&open, json!({"names": "generated"})), (&strict, json!({"chat": true}))]
    {
        let event = Event::create(server, terms).await;
        let (mut ada, _bo) =
            (event.enter(server, "Typed").await, event.enter(server, "Typed").await);
        event.start(server).await;
        assert_eq!(next_game(&mut ada).await["chat"], false);
        let view = event.read(server, "").await;
        assert_eq!((&view["names"], &view["chat"]), (&json!("generated"), &json!(false)));
        assert_eq!(view["name"] == "Cup", server.address == open.address);
        assert!(!json!(ada.history).to_string().contains("Typed"));
    }
}

#[tokio::test]
async fn erasure_reaches_an_entrant_who_said_hello_late() {
    let rig = Rig::alone(&[]);
    let [server, _] = rig.nodes();
    let event = Event::create(server, json!({})).await;
    let (mut late, mut bo) =
        (event.enter(server, "Marguerite").await, event.enter(server, "Bo").await);
    late.act(json!({"type": "follow", "event": event.code})).await;
    event.start(server).await;
    next_game(&mut late).await;
    next_game(&mut bo).await;
    late.act(json!({"type": "hello", "key": KEY})).await;
    bo.send(json!({"type": "resign"})).await;
    next_game(&mut late).await;
    late.drain().await;
    assert_eq!(server.call("DELETE", "/api/me", KEY, Value::Null).await.status, 204);
    assert!(!rig.stores("Marguerite"));
}

#[tokio::test]
async fn a_damaged_room_does_not_hold_its_event_up() {
    let mut rig = Rig::alone(&[]);
    let [server, _] = rig.nodes();
    let event = Event::create(server, json!({})).await;
    let (mut ada, _bo) = (event.enter(server, "Ada").await, event.enter(server, "Bo").await);
    event.start(server).await;
    next_game(&mut ada).await;
    assert_eq!(event.order(server, "POST", "/end").await, 204);
    rig.change("rooms SET record = x'00'");
    rig.kill_and_restart();
    event.until(rig.nodes()[0], "it is over", |it| it["status"] == "over").await;
    assert_eq!(event.audit(rig.nodes()[0]).await[0]["result"]["winner"], Value::Null);
}
