use super::*;

on_both_stores! {
    a_challenge_is_for_one_past_opponent_who_accepts_or_declines_it pushing(),
    a_blocked_player_is_kept_away_and_is_not_told pushing(),
    challenges_blocks_and_devices_follow_a_merge_and_go_on_erasure pushing(),
}

fn challenge(opponent: &str) -> Value {
    json!({"type": "create", "name": "Ada", "opponent": opponent})
}

async fn challenges_of(server: &Server, key: &str) -> Value {
    me(server, key, "").await.get("challenges").map_or(json!([]), |it| each(it, "/state/room"))
}

async fn a_challenge_is_for_one_past_opponent_who_accepts_or_declines_it(rig: Rig) {
    let [here, there] = rig.nodes();
    let settings = json!({"patient": true, "days": 2, "rules": {"columns": 8, "rows": 7, "pop_out": false, "start": "swap"}});
    let [ada_id, bo_id] = acquaint(&rig, [ADA, BO], settings.clone()).await;
    assert_eq!(me(there, ADA, "").await["opponents"][0]["settings"], settings);
    let mut played = me(there, ADA, "/games").await["games"][0].take();
    let replay = format!("/games/{}/1", played["room"].as_str().unwrap());
    played["opponent"] = json!(bo_id);
    assert_eq!(me(here, ADA, &replay).await, played);
    assert_eq!(ask(here, "GET", CY, &replay).await, 404);

    let (mut ada, mut cy, mut phone) =
        (device(here, ADA).await, device(there, CY).await, subscribe(there, BO).await);
    assert_eq!(cy.refusal(challenge(&bo_id)).await, "not_allowed");
    assert_eq!(here.socket().await.refusal(challenge(&bo_id)).await, "not_allowed");
    for nobody in [&ada_id, "Bo"] {
        assert_eq!(ada.refusal(challenge(nobody)).await, "not_allowed");
    }
    assert_eq!(ada.enter(challenge(&bo_id)).await["challenge"], true);
    assert_eq!(
        phone.notice().await,
        json!({"kind": "challenge", "room": ada.room(), "name": "Ada"})
    );
    let overview = me(there, BO, "").await;
    assert_eq!(
        (&overview["challenges"][0]["from"], &overview["rooms"]),
        (&json!({"player": ada_id, "name": "Ada"}), &json!([]))
    );
    assert_eq!(me(there, ADA, "").await["rooms"][0]["opponent"], bo_id);
    let (join, decline) =
        (json!({"type": "join", "room": ada.room()}), format!("/challenges/{}", ada.room()));
    assert_eq!(cy.refusal(join.clone()).await, "room_full");
    assert_eq!(there.socket().await.refusal(join).await, "room_full");
    assert_eq!(ask(there, "DELETE", CY, &decline).await, 204);
    assert_eq!(challenges_of(here, BO).await, json!([ada.room()]));
    for _ in 0..2 {
        assert_eq!(ask(there, "DELETE", BO, &decline).await, 204);
    }
    ada.expect("left").await;

    ada.enter(challenge(&bo_id)).await;
    ada.act(kind("cancel")).await;
    assert_eq!(challenges_of(there, BO).await, json!([]));
    ada.enter(challenge(&bo_id)).await;
    assert_eq!(come_back(there, BO, &ada.room()).await.state["status"], "playing");
    assert_eq!(ask(here, "DELETE", BO, &format!("/challenges/{}", ada.room())).await, 409);
    let overview = me(here, BO, "").await;
    assert_eq!(
        (overview.get("challenges"), &overview["rooms"][0]["opponent"]),
        (None, &json!(ada_id))
    );
}

async fn a_blocked_player_is_kept_away_and_is_not_told(rig: Rig) {
    let [here, there] = rig.nodes();
    let [ada_id, bo_id] = acquaint(&rig, [ADA, BO], json!({})).await;
    let (mut ada, block) = (device(here, ADA).await, format!("/blocked/{ada_id}"));
    let mut before = ada.enter(challenge(&bo_id)).await;
    let phone = subscribe(there, BO).await;
    for _ in 0..2 {
        assert_eq!(ask(there, "PUT", BO, &block).await, 204);
    }
    let after = ada.enter(challenge(&bo_id)).await;
    let earlier = std::mem::replace(&mut before["room"], after["room"].clone());
    assert_eq!(before, after);
    assert_eq!(each(&me(here, ADA, "").await["rooms"], "/opponent"), json!([bo_id, bo_id]));
    assert_eq!(
        (challenges_of(here, BO).await, me(here, BO, "").await["blocked"].take()),
        (json!([]), json!([ada_id]))
    );
    settle(&rig).await;
    assert!(phone.has_nothing());

    let (mut bo, mut cy) = (device(there, BO).await, device(there, CY).await);
    for socket in [&mut ada, &mut bo] {
        assert_eq!(socket.enter(kind("quick")).await["status"], "waiting");
    }
    assert_eq!(cy.enter(kind("quick")).await["room"], ada.room());
    assert_eq!(ada.enter(kind("quick")).await["status"], "waiting");

    assert_eq!(ask(here, "DELETE", BO, &block).await, 204);
    assert_eq!(challenges_of(there, BO).await, json!([earlier]));
    assert_eq!(ask(here, "PUT", BO, "/blocked/nobody").await, 400);
}

async fn challenges_blocks_and_devices_follow_a_merge_and_go_on_erasure(rig: Rig) {
    let [here, there] = rig.nodes();
    let [ada_id, bo_id] = acquaint(&rig, [ADA, BO], json!({})).await;
    let (mut ada, stranger) = (device(here, ADA).await, "c0ffee".repeat(5) + "00");
    ada.enter(challenge(&bo_id)).await;
    let phone = subscribe(here, BO).await;
    ask(here, "PUT", BO, &format!("/blocked/{stranger}")).await;
    ask(here, "PUT", ADA, &format!("/blocked/{bo_id}")).await;

    assert_eq!(there.call("POST", "/api/me/merge", CY, json!({"key": BO})).await.status, 204);
    let heir = me(here, CY, "").await;
    assert_eq!(
        (challenges_of(here, CY).await, &heir["blocked"]),
        (json!([ada.room()]), &json!([stranger]))
    );
    assert_eq!(me(here, ADA, "").await["blocked"], json!([heir["player"]]));
    assert_eq!(me(here, CY, "/push").await["devices"].as_array().unwrap().len(), 1);
    let endpoint = phone.subscription["endpoint"].as_str().unwrap();
    assert!(rig.stores(endpoint) && rig.stores(&stranger));

    assert_eq!(ask(there, "DELETE", BO, "").await, 204);
    ada.expect("left").await;
    assert_eq!(me(here, ADA, "").await["player"], ada_id);
    for trace in [endpoint, &stranger, &bo_id, heir["player"].as_str().unwrap()] {
        assert!(!rig.stores(trace), "{trace}");
    }
}

#[tokio::test]
async fn nobody_can_be_flooded_and_a_repeat_is_no_new_challenge() {
    let rig = Rig::alone(&[]);
    let [_, bo_id] = acquaint(&rig, [ADA, BO], json!({})).await;
    let (mut ada, mut once) = (device(rig.nodes()[0], ADA).await, challenge(&bo_id));
    once["new_token"] = "the-token-of-one-challenge".into();
    for message in [once.clone(), challenge(&bo_id), challenge(&bo_id), once] {
        ada.enter(message).await;
    }
    assert_eq!(ada.refusal(challenge(&bo_id)).await, "rate_limited");
    for _ in 3..10 {
        ada.act(kind("cancel")).await;
        ada.enter(challenge(&bo_id)).await;
    }
    ada.act(kind("cancel")).await;
    rig.nodes()[0].call("POST", "/api/me/merge", CY, json!({"key": ADA})).await;
    assert!(ada.attempt(challenge(&bo_id)).await["retry_after_ms"].as_u64() > Some(5 * HOUR_MS));
}
