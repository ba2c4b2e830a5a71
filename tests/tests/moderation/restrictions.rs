//! What a restriction forbids, whom it reaches, and how it ends.

use connect4_tests::WIN;

use super::*;

on_both_stores!(
    a_restricted_player_can_only_play_friends FLAGS,
    a_school_goes_on_playing FLAGS,
    no_change_of_keys_is_a_way_out FLAGS,
);

fn arena() -> Value {
    json!({"name": "Cup", "format": "arena", "clock": {"initial_s": 600, "increment_s": 0}})
}

async fn a_restricted_player_can_only_play_friends(rig: Rig) {
    let [first, second] = rig.nodes();
    let mut table = game(&rig, TROLL, BO).await;
    let (event, mut entrant) = (Event::create(first, json!({})).await, TROLL.on(first).await);
    entrant.act(event.entry(json!({"name": "Rude"}))).await;
    let list = async || TROLL.call(first, "PUT", "/api/me/listing", json!({"name": "Rude"})).await;
    assert_eq!(list().await.status, 204);
    let own = TROLL.call(first, "POST", "/api/events", arena()).await.json();
    for (seat, days, status) in [("3", 30, 404), ("red", 30, 400), ("1", 0, 400), ("1", 366, 400)] {
        assert_eq!(restrict(second, &table.room, seat, days).await, status);
    }
    assert_eq!(restrict(second, "22222222", "1", 30).await, 404);
    for node in [second, first] {
        assert_eq!(restrict(node, &table.room, "1", 30).await, 204);
    }
    assert_eq!(each(&read(first, "/restrictions").await["restrictions"], "/name"), json!(["Rude"]));
    assert_eq!(read(first, "/rooms?name=Rude").await, json!({"rooms": []}));

    // The socket was open before, and its token alone is no way round from another address.
    let mut by_token = Visitor("", HOME).on(second).await;
    by_token
        .enter(json!({"type": "join", "room": table.room, "token": table.host.joined["token"]}))
        .await;
    let mut watching = TROLL.on(second).await;
    watching.enter(json!({"type": "watch", "room": table.room})).await;
    for socket in [&mut table.host, &mut by_token, &mut watching] {
        assert_eq!(socket.refusal(chat("Oaf")).await, "not_allowed");
    }
    by_token.act(json!({"type": "rename", "name": "Rude"})).await;
    table.guest.act(chat("Peace")).await;

    let (mut troll, mut bo) = (Visitor("troll", HOME).on(second).await, BO.on(first).await);
    let told = troll.history[0]["restricted"].clone();
    assert!(told["until"].is_string() && told.get("by_address").is_none(), "{told}");
    assert_eq!(me(first, &TROLL.key(), "").await["restricted"], told);
    bo.enter(json!({"type": "create", "public": true})).await;
    for message in [
        json!({"type": "create", "public": true}),
        json!({"type": "join", "room": bo.room()}),
        json!({"type": "quick"}),
    ] {
        assert_eq!(troll.refusal(message).await, "not_allowed");
    }
    let next = format!("/api/events/{}/next", own["event"].as_str().unwrap());
    for refused in [
        TROLL.call(second, "POST", "/api/events", arena()).await,
        second.call("POST", &next, own["token"].as_str().unwrap(), Value::Null).await,
    ] {
        assert_eq!((refused.status, &refused.json()["code"]), (403, &json!("not_allowed")));
    }

    game(&rig, TROLL, BO).await.play(WIN).await;
    let friends = bo.enter(json!({"type": "create"})).await;
    troll.enter(json!({"type": "join", "room": friends["room"], "name": "Rude"})).await;
    entrant.act(event.entry(json!({"name": "Rude"}))).await;
    troll.act(Event::create(first, json!({})).await.entry(json!({"name": "Rude"}))).await;
    assert_eq!(list().await.status, 204);
    assert_eq!(read(first, "/rooms?name=Rude").await, json!({"rooms": []}));

    let id = &read(first, "/restrictions").await["restrictions"][0]["id"];
    delete(second, &format!("/restrictions/{id}")).await;
    table.host.act(chat("Sorry")).await;
    assert!(!TROLL.is_restricted(first).await);
}

async fn a_school_goes_on_playing(rig: Rig) {
    let [first, second] = rig.nodes();
    let [pupil, new, newer, latest] =
        ["pupil", "new", "newer", "latest"].map(|it| Visitor(it, SCHOOL));
    game(&rig, pupil, BO).await.play(WIN).await;
    // The troll has left, and their room is closed, before the operator reads the report.
    let room = game(&rig, TROLL, BO).await.room;
    assert_eq!(BO.report(second, json!({"room": room})).await, 204);
    delete(second, &format!("/rooms/{room}")).await;
    assert_eq!(restrict(second, &room, "host", 30).await, 204);

    assert!(!pupil.is_restricted(first).await);
    assert!(!Visitor("stranger", HOME).is_restricted(first).await);
    assert!(Visitor("", SCHOOL).is_restricted(second).await);
    assert_eq!(Visitor("", SCHOOL).call(first, "POST", "/api/events", arena()).await.status, 403);
    let mut table = game(&rig, new, newer).await;
    assert_eq!(table.play(WIN).await["result"]["winner"], 1);
    assert_eq!(table.guest.history[0]["restricted"]["by_address"], true);
    assert!(Visitor("new", HOME).is_restricted(second).await);
    let lesson = Event::create(first, json!({})).await;
    new.on(first).await.act(lesson.entry(json!({"name": "Rude"}))).await;
    assert_ne!(lesson.read(first, "").await["standings"][0]["name"], "Rude");

    // A pupil who has played before links a computer that is new.
    assert_eq!(
        pupil.call(first, "POST", "/api/me/merge", json!({"key": newer.key()})).await.status,
        204
    );
    assert!(!newer.is_restricted(second).await);
    let listed = &read(first, "/restrictions").await["restrictions"][0];
    assert_eq!(listed["new_keys"], 1);

    age(&rig, "restrictions", 6);
    assert!(new.is_restricted(second).await);
    age(&rig, "restrictions", 1);
    assert!(!new.is_restricted(second).await && !latest.is_restricted(second).await);
    assert!(TROLL.is_restricted(second).await);

    assert_eq!(restrict(second, &room, "host", 30).await, 204);
    assert!(Visitor("", SCHOOL).is_restricted(first).await);
    delete(second, &format!("/restrictions/{}/address", listed["id"])).await;
    assert!(!Visitor("", SCHOOL).is_restricted(first).await && TROLL.is_restricted(first).await);
}

async fn no_change_of_keys_is_a_way_out(mut rig: Rig) {
    let mut table = game(&rig, TROLL, BO).await;
    table.play(WIN).await;
    table.restart().await;
    assert_eq!(restrict(rig.nodes()[1], &table.room, "2", 7).await, 204);
    rig.kill_and_restart();
    let [first, second] = rig.nodes();
    assert!(!BO.is_restricted(first).await);
    let (heir, last) = (Visitor("heir", HOME), Visitor("last", HOME));
    game(&rig, heir, BO).await;
    assert_eq!(
        heir.call(first, "POST", "/api/me/merge", json!({"key": TROLL.key()})).await.status,
        204
    );
    assert!(heir.is_restricted(second).await && Visitor("troll", HOME).is_restricted(second).await);
    assert_eq!(
        heir.call(first, "POST", "/api/me/key", json!({"key": last.key()})).await.status,
        204
    );
    assert!(last.is_restricted(second).await && TROLL.is_restricted(second).await);

    // An erasure leaves no name, and is worth no more than a new key.
    assert_eq!(last.call(first, "DELETE", "/api/me", Value::Null).await.status, 204);
    assert_eq!(read(second, "/restrictions").await["restrictions"][0].get("name"), None);
    assert!(Visitor("last", SCHOOL).is_restricted(second).await);
}

#[tokio::test]
async fn a_seat_with_no_key_is_restricted_with_its_address() {
    let rig = Rig::alone(&FLAGS);
    let (server, mut table) = (rig.nodes()[0], game(&rig, Visitor("", SCHOOL), BO).await);
    assert_eq!(restrict(server, &table.room, "1", 1).await, 204);
    assert_ne!(table.guest.act(chat("Peace")).await["players"][0]["name"], "Rude");
    let mut elsewhere = Visitor("", HOME).on(server).await;
    elsewhere
        .enter(json!({"type": "join", "room": table.room, "token": table.host.joined["token"]}))
        .await;
    assert_eq!(elsewhere.refusal(chat("Oaf")).await, "not_allowed");
    // A key does not become an old one by being given a seat.
    let seats = json!({"seats": [game(&rig, Visitor("", SCHOOL), BO).await.host.joined]});
    assert_eq!(TROLL.call(server, "POST", "/api/me/seats", seats).await.status, 200);
    assert!(TROLL.is_restricted(server).await);
}

#[tokio::test]
async fn an_address_that_is_free_of_the_limits_is_never_restricted() {
    let rig = Rig::alone(&[&FLAGS[..], &["--limit-exempt", SCHOOL]].concat());
    let (server, table) = (rig.nodes()[0], game(&rig, TROLL, BO).await);
    assert_eq!(restrict(server, &table.room, "1", 1).await, 204);
    assert!(
        TROLL.is_restricted(server).await && !Visitor("new", SCHOOL).is_restricted(server).await
    );
}
