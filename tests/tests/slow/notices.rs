use super::*;
use crate::events::Event;

on_both_stores! {
    whoever_is_away_is_told_once_of_each_cause pushing(),
    a_notice_outlasts_a_crash_and_is_dropped_once_the_move_is_made pushing(),
    entrants_who_are_away_are_called_to_their_event pushing(),
}

fn drop_in(column: u8) -> Value {
    json!({"type": "move", "column": column})
}

/// A slow game that Bo has left, with Ada to move.
async fn left_by(rig: &Rig, guest: &str) -> Socket {
    let mut table = game(rig, [ADA, guest], json!({"patient": true})).await;
    table.guest.act(kind("leave")).await;
    table.host.until(|state| state["players"][1]["connected"] == false).await;
    table.host
}

async fn whoever_is_away_is_told_once_of_each_cause(rig: Rig) {
    let [here, there] = rig.nodes();
    let (mut phone, mut laptop, bos) =
        (subscribe(here, ADA).await, subscribe(there, ADA).await, subscribe(there, BO).await);
    let mut ada = device(here, ADA).await;
    ada.enter(json!({"type": "create", "patient": true})).await;
    ada.act(kind("leave")).await;
    let (room, mut bo) = (ada.room(), device(there, BO).await);
    bo.enter(json!({"type": "join", "room": room, "name": "<b>Bo"})).await;
    let push = phone.request().await;
    push.answer("201 Created");
    let joined = json!({"kind": "joined", "room": room, "name": "<b>Bo", "to_move": true});
    assert_eq!((&push.content(), &laptop.notice().await), (&joined, &joined));
    for node in rig.nodes() {
        let claims = push.claims(&node.get("/api/server").await.json()["push_key"]);
        assert_eq!(
            json!([claims["aud"], claims["sub"]]),
            json!([*ORIGIN, format!("https://{}", here.address)])
        );
    }
    assert_eq!((&*push.headers["ttl"], push.headers["topic"].len()), ("1209600", 32));

    let mut ada = come_back(here, ADA, &room).await;
    ada.act(drop_in(4)).await;
    bo.act(drop_in(4)).await;
    ada.act(drop_in(5)).await;
    settle(&rig).await;
    assert!(phone.has_nothing() && bos.has_nothing(), "both are in the room");
    ada.act(kind("leave")).await;
    bo.act(drop_in(5)).await;
    assert_eq!(phone.notice().await["kind"], "turn");
    bo.act(kind("draw")).await;
    let notice = phone.notice().await;
    assert_eq!(json!([notice["kind"], notice["offer"]]), json!(["offer", "draw"]));
    assert_eq!(
        each(&json!([laptop.notice().await, laptop.notice().await]), "/kind"),
        json!(["turn", "offer"])
    );
    for message in ["decline", "draw"] {
        bo.act(kind(message)).await;
    }
    settle(&rig).await;
    assert!(phone.has_nothing() && laptop.has_nothing() && bos.has_nothing());
}

async fn a_notice_outlasts_a_crash_and_is_dropped_once_the_move_is_made(mut rig: Rig) {
    let (mut bos, mut cys) =
        (subscribe(rig.nodes()[1], BO).await, subscribe(rig.nodes()[1], CY).await);
    let (mut with_bo, mut with_cy) = (left_by(&rig, BO).await, left_by(&rig, CY).await);
    let key = rig.nodes()[0].get("/api/server").await.json()["push_key"].take();
    with_cy.act(drop_in(4)).await;
    let _hanging = cys.request().await;
    come_back(rig.nodes()[1], CY, &with_cy.room()).await.act(drop_in(4)).await;
    with_bo.act(drop_in(4)).await;
    let _hanging = bos.request().await;

    rig.kill_and_restart();
    // That is past the time for which the dead node has claimed them.
    serve_for_hours(&mut rig, 1);
    let push = bos.request().await;
    push.answer("201 Created");
    assert_eq!(
        (&push.content()["room"], &push.claims(&key)["aud"]),
        (&json!(with_bo.room()), &json!(*ORIGIN))
    );
    settle(&rig).await;
    assert!(bos.has_nothing() && cys.has_nothing());
}

async fn entrants_who_are_away_are_called_to_their_event(rig: Rig) {
    let [here, there] = rig.nodes();
    let (mut adas, bos) = (subscribe(here, ADA).await, subscribe(here, BO).await);
    let terms = json!({"format": "round_robin", "starts_at": "2020-01-01T00:00:00Z"});
    let event = Event::create(here, terms).await;
    assert_eq!(event.order(here, "POST", "/hold").await, 204);
    let (mut ada, mut bo) = (device(there, ADA).await, device(here, BO).await);
    for socket in [&mut ada, &mut bo] {
        socket.send(event.entry(json!({}))).await;
        socket.expect("entered").await;
    }
    drop(ada);
    event.until(here, "Ada is absent", |it| it["standings"][0]["absent"] == true).await;
    assert_eq!(event.order(here, "POST", "/resume").await, 204);
    assert_eq!(adas.notice().await, json!({"kind": "event", "event": event.code, "title": "Cup"}));
    settle(&rig).await;
    assert!(adas.has_nothing() && bos.has_nothing());
}

#[tokio::test]
async fn each_answer_of_a_push_service_is_obeyed_and_holds_up_no_other_device() {
    let mut rig = Rig::alone(&pushing());
    let mut browsers = Vec::new();
    for _ in 0..6 {
        browsers.push(subscribe(rig.nodes()[0], BO).await);
    }
    let [hanging, gone, moved, busy, broken, sound] = &mut browsers[..] else { unreachable!() };
    let mut ada = left_by(&rig, BO).await;
    ada.act(drop_in(4)).await;
    let unanswered = hanging.request().await;
    gone.request().await.answer("410 Gone");
    let elsewhere = Browser::new();
    let location = elsewhere.subscription["endpoint"].as_str().unwrap();
    moved.request().await.answer(&format!("307 Temporary Redirect\r\nlocation: {location}"));
    busy.request().await.answer("429 Too Many Requests\r\nretry-after: 3000");
    broken.request().await.answer("503 Service Unavailable");
    assert_eq!(
        json!([sound.notice().await["kind"], broken.notice().await["kind"]]),
        json!(["turn", "turn"])
    );
    unanswered.answer("201 Created");

    // The service that has asked for quiet gets no other notice either.
    ada.act(kind("draw")).await;
    for browser in [hanging, moved, broken, sound] {
        assert_eq!(browser.notice().await["kind"], "offer");
    }
    eventually("only its two are left", async || rig.query(&["id"], "notices").len() == 2).await;
    assert!(gone.has_nothing() && busy.has_nothing() && elsewhere.has_nothing());
    assert_eq!(me(rig.nodes()[0], BO, "/push").await["devices"].as_array().unwrap().len(), 5);
    assert_eq!(rig.nodes()[0].metric(r#"connect4_notices_total{outcome="gone"}"#).await, 1.0);
    assert!(!rig.logs().contains("/device/"));
    serve_for_hours(&mut rig, 1);
    assert_ne!(busy.notice().await["kind"], busy.notice().await["kind"]);
}

#[tokio::test]
async fn a_player_has_ten_devices_and_turns_each_off() {
    let server = Server::start(&pushing());
    let devices = async |key| me(&server, key, "/push").await["devices"].take();
    let put = async |key, body: &Value| {
        server.call("PUT", "/api/me/push", key, body.clone()).await.status
    };
    let mut subscriptions = Vec::new();
    for number in 0..12 {
        let mut subscription = Browser::new().subscription;
        subscription["label"] = number.to_string().into();
        assert_eq!([put(ADA, &subscription).await, put(ADA, &subscription).await], [204, 204]);
        subscriptions.push(subscription);
    }
    assert_eq!(
        each(&devices(ADA).await, "/label"),
        json!(Vec::from_iter((2..12).map(|it| it.to_string())))
    );
    let oldest = format!("/push/{}", devices(ADA).await[0]["id"].as_str().unwrap());
    assert_eq!(ask(&server, "DELETE", BO, &oldest).await, 204);
    assert_eq!(devices(ADA).await[0]["label"], "2");
    assert_eq!(ask(&server, "DELETE", ADA, &oldest).await, 204);
    assert_eq!(
        server.call("DELETE", "/api/me/push", ADA, subscriptions[3].clone()).await.status,
        204
    );
    put(BO, &subscriptions[4]).await;
    assert_eq!([&devices(ADA).await[0]["label"], &devices(BO).await[0]["label"]], ["5", "4"]);

    assert_eq!(server.call("POST", "/api/me/key", ADA, json!({"key": CY})).await.status, 204);
    assert_eq!(devices(CY).await, json!([]), "whoever had the old key may have subscribed");
}

#[tokio::test]
async fn a_subscription_that_cannot_be_used_is_refused_with_its_cause() {
    let good = Browser::new().subscription;
    let refusal = async |server: &Server, pointer, value: &str| {
        let mut body = good.clone();
        *body.pointer_mut(pointer).unwrap() = value.into();
        let reply = server.call("PUT", "/api/me/push", ADA, body).await;
        assert_eq!(reply.status, 400, "{value}");
        reply.text().to_owned()
    };
    let (server, endpoint) = (Server::start(&pushing()), good["endpoint"].as_str().unwrap());
    for (pointer, value, cause) in [
        ("/endpoint", &*format!("http://{}/healthz", server.address), "push services"),
        ("/endpoint", &endpoint.replace("//", "//user@"), "push services"),
        ("/endpoint", &format!("{endpoint}{}", "a".repeat(2048)), "2,048"),
        ("/keys/p256dh", "BAAA", "p256dh"),
        ("/keys/auth", "short", "16 bytes"),
        ("/keys", "none", "must be JSON"),
    ] {
        assert!(refusal(&server, pointer, value).await.contains(cause), "{value}");
    }
    assert!(refusal(&Server::start(&[]), "/endpoint", endpoint).await.contains("push services"));
    let off = Server::start(&["--push-origins", "none"]);
    assert!(refusal(&off, "/endpoint", endpoint).await.contains("turned off"));
    assert_eq!(off.get("/api/server").await.json().get("push_key"), None);
}

#[tokio::test]
async fn a_device_that_hangs_on_many_notices_takes_only_its_share_of_the_service() {
    let rig = Rig::alone(&pushing());
    let (mut bos, mut cys) =
        (subscribe(rig.nodes()[0], BO).await, subscribe(rig.nodes()[0], CY).await);
    for _ in 0..6 {
        left_by(&rig, BO).await.act(drop_in(4)).await;
    }
    let hanging =
        [bos.request().await, bos.request().await, bos.request().await, bos.request().await];
    left_by(&rig, CY).await.act(drop_in(4)).await;
    assert_eq!(cys.notice().await["kind"], "turn");
    assert!(bos.has_nothing());
    hanging.iter().for_each(|push| push.answer("201 Created"));
    assert_ne!(bos.notice().await["room"], bos.notice().await["room"]);
}
