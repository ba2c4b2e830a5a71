//! `DELETE /api/me`.

use connect4_tests::WIN;

use super::*;

on_both_stores!(
    nothing_is_left_of_an_erased_player [],
    an_erased_player_gets_the_result_and_leaves_no_offer [],
    what_is_said_during_an_erasure_goes_too [],
    two_opponents_erase_themselves_at_once [],
);

async fn nothing_is_left_of_an_erased_player(rig: Rig) {
    let [first, second] = rig.nodes();
    let mut expired = game((first, ADA, "Zebedee"), (first, BO, "Bo")).await;
    expired.play(WIN).await;
    let mut table = game((first, ADA, "Zebedee"), (second, BO, "Bo")).await;
    table.play(WIN).await;
    table.restart().await;
    table.host.act(json!({"type": "rename", "name": "Zebedee 👩🏽‍🚀"})).await;
    table.guest.act(json!({"type": "chat", "text": "Hello"})).await;
    table.host.act(json!({"type": "chat", "text": "I live in Timbuktu"})).await;
    table.play("44").await;
    let mut laptop = device(second, ADA).await;
    laptop.enter(json!({"type": "join", "room": table.room})).await;
    let mut waiting = device(second, ADA).await;
    for message in ["create", "cancel", "create"] {
        waiting.act(json!({"type": message, "name": "Zebedee", "public": true})).await;
    }
    for socket in [&mut expired.host, &mut expired.guest] {
        socket.act(json!({"type": "leave"})).await;
    }
    rig.change("rooms SET expires_at = 0 WHERE version = 9 AND expires_at > 0");
    assert_eq!(rig.query(&["count(*)"], "rooms WHERE expires_at = 0"), ["1"]);
    let id = me(first, ADA, "").await["player"].as_str().unwrap().to_owned();
    assert!(["Zebedee", "Timbuktu", &id].iter().all(|text| rig.stores(text)));

    for _ in 0..2 {
        assert_eq!(first.call("DELETE", "/api/me", ADA, Value::Null).await.status, 204);
    }
    for text in ["Zebedee", "Timbuktu", &id] {
        assert!(!rig.stores(text), "{text}");
    }
    let state = table.guest.until(|state| state["status"] == "over").await;
    assert_eq!(each(&state["players"], "/name"), json!(["Bo", "Guest"]));
    assert_eq!(state["result"], json!({"winner": 1, "reason": "resign", "line": []}));
    let kept = json!([{"name": "Bo", "seat": 1, "text": "Hello"}]);
    table.guest.drain().await;
    assert!(table.guest.history.contains(&json!({"type": "chat_log", "lines": kept})));
    assert_eq!(table.guest.history.iter().filter(|it| it["text"] == "Hello").count(), 1);

    for node in [first, second] {
        assert_eq!(node.resume(&table.guest.joined).await.expect("chat_log").await["lines"], kept);
        assert_eq!(node.get(&format!("/api/rooms/{}", waiting.room())).await.status, 404);
        let replay = |room: &str, game| format!("/api/rooms/{room}/games/{game}");
        for path in [
            "/api/rooms".into(),
            replay(&expired.room, 1),
            replay(&table.room, 1),
            replay(&table.room, 2),
        ] {
            let answer = node.get(&path).await;
            assert!(
                answer.text().contains("Guest") && !answer.text().contains("Zebedee"),
                "{path}"
            );
        }
        for page in [format!("/r/{}", table.room), format!("/r/{}/1", table.room)] {
            assert!(!node.get(&page).await.text().contains("Zebedee"), "{page}");
        }
        let bo = me(node, BO, "").await;
        assert_eq!((&bo["record"], &bo["opponents"]), (&record(1, 0, 2), &json!([])));
    }

    // A device that still has the key and a token does not tie the two together again.
    let mut again = device(second, ADA).await;
    assert_eq!(again.refusal(json!({"type": "join", "room": table.room})).await, "room_full");
    let with =
        |joined: &Value| json!({"type": "join", "room": table.room, "token": joined["token"]});
    for joined in [&laptop.joined, &table.host.joined] {
        assert_eq!(again.refusal(with(joined)).await, "bad_token");
    }
    assert!(!rig.stores(&id));
}

async fn an_erased_player_gets_the_result_and_leaves_no_offer(rig: Rig) {
    let [first, second] = rig.nodes();
    let mut in_play = game((second, ADA, "Ada"), (first, BO, "Bo")).await;
    let mut over = game((first, ADA, "Ada"), (second, BO, "Bo")).await;
    for kind in ["resign", "restart"] {
        over.host.act(json!({"type": kind})).await;
    }
    assert_eq!(first.call("DELETE", "/api/me", ADA, Value::Null).await.status, 204);
    in_play.host.expect("left").await;
    assert_eq!(in_play.host.state["result"]["winner"], 2);
    in_play.guest.until(|state| state["players"][0]["connected"] == false).await;
    assert_eq!(over.guest.refusal(json!({"type": "accept", "kind": "restart"})).await, "no_offer");
    assert_eq!(me(second, BO, "").await["rooms"], json!([]));
}

async fn what_is_said_during_an_erasure_goes_too(rig: Rig) {
    let [first, second] = rig.nodes();
    for _ in 0..10 {
        let mut table = game((second, ADA, "Zebedee"), (first, BO, "Bo")).await;
        let talk = async {
            for (count, kind) in ["chat", "chat", "rename"].iter().cycle().enumerate() {
                let rare = format!("Zebedee {count}");
                let message = json!({"type": kind, "text": rare, "name": rare});
                if table.host.attempt(message).await["code"] == "not_in_room" {
                    break;
                }
            }
        };
        let (reply, ()) = tokio::join!(first.call("DELETE", "/api/me", ADA, Value::Null), talk);
        assert_eq!(reply.status, 204);
    }
    assert!(!rig.stores("Zebedee"));
}

async fn two_opponents_erase_themselves_at_once(rig: Rig) {
    let [first, second] = rig.nodes();
    let mut table = game((first, ADA, "Zebedee"), (second, BO, "Ermintrude")).await;
    for _ in 0..45 {
        table.host.act(json!({"type": "resign"})).await;
        table.restart().await;
    }
    let replies = tokio::join!(
        first.call("DELETE", "/api/me", ADA, Value::Null),
        second.call("DELETE", "/api/me", BO, Value::Null)
    );
    assert_eq!((replies.0.status, replies.1.status), (204, 204));
    assert!(!rig.stores("Zebedee") && !rig.stores("Ermintrude"));
    assert_eq!(rig.query(&["count(*)"], "games"), ["46"]);
    assert_eq!(rig.query(&["count(*)"], "tallies"), ["0"]);
}
