//! Every game starts or ends, and offers cannot trick or pester.

use connect4_tests::{Server, Table, eventually};
use serde_json::{Value, json};

use super::{called_off, on_both_stores, strangers, token};

on_both_stores! {
    a_missed_first_move_calls_the_game_off: ["--first-move-s", "2"],
    either_player_can_call_off_until_both_have_moved: ["--first-move-s", "0"],
    the_host_can_close_a_waiting_room: [],
    a_search_ends_by_its_token_and_a_game_does_not: [],
    a_staller_can_be_claimed_against: ["--grace-s", "1"],
    a_click_answers_only_the_offer_that_was_read: [],
    offers_cannot_pester: ["--limit-exempt", "none"],
}

async fn a_missed_first_move_calls_the_game_off(nodes: [&Server; 2]) {
    let mut table = strangers(nodes, json!({"clock": {"initial_s": 60, "increment_s": 0}})).await;
    assert_eq!(table.guest.state["first_move"]["seat"], 1);
    let countdown = table.play("4").await["first_move"].clone();
    assert!(countdown["seat"] == 2 && countdown["in_ms"].as_u64().unwrap() <= 2000);
    let ended = table.host.until(|state| state["status"] == "over").await;
    assert_eq!((&ended["result"], &ended["first_move"]), (&called_off(), &Value::Null));
    assert_eq!(ended["players"][0]["wins"], 0);
    assert_eq!(nodes[1].get(&format!("/api/rooms/{}/games/1", table.room)).await.status, 404);

    // A rematch is no longer on offer once its maker has gone.
    table.guest.act(json!({"type": "restart"})).await;
    table.host.until(|state| state["offer"]["by"] == 2).await;
    let seat = table.guest.joined.clone();
    table.guest.act(json!({"type": "leave"})).await;
    table.host.until(|state| state["offer"].is_null()).await;
    assert_eq!(table.host.refusal(json!({"type": "accept", "kind": "restart"})).await, "no_offer");

    // One that nobody plays ends too.
    let mut back = nodes[1].resume(&seat).await;
    back.act(json!({"type": "restart"})).await;
    table.host.until(|state| state["offer"]["by"] == 2).await;
    table.host.act(json!({"type": "accept", "kind": "restart"})).await;
    drop(back);
    let ended = table.host.until(|state| state["game"] == 2 && state["status"] == "over").await;
    assert_eq!(ended["result"], called_off());
}

async fn either_player_can_call_off_until_both_have_moved(nodes: [&Server; 2]) {
    let mut table = strangers(nodes, json!({})).await;
    assert_eq!(table.play("4").await["first_move"], Value::Null);
    assert_eq!(table.host.refusal(json!({"type": "abort", "game": 2})).await, "stale");
    assert_eq!(table.guest.act(json!({"type": "abort", "game": 1})).await["result"], called_off());
    assert_eq!(table.host.refusal(json!({"type": "abort"})).await, "not_playing");
    table.restart().await;
    table.play("44").await;
    assert_eq!(table.host.refusal(json!({"type": "abort"})).await, "too_late");
    assert_eq!(table.host.refusal(json!({"type": "cancel"})).await, "too_late");
}

async fn the_host_can_close_a_waiting_room([first, second]: [&Server; 2]) {
    let mut host = first.enter(json!({"type": "create", "public": true})).await;
    let (room, mut other_tab) = (host.room(), second.resume(&host.joined).await);
    let mut spectator = second.watch(&room).await;
    assert_eq!(spectator.refusal(json!({"type": "cancel"})).await, "not_a_player");
    host.send(json!({"type": "cancel"})).await;
    for socket in [&mut host, &mut other_tab, &mut spectator] {
        socket.expect("left").await;
        assert_eq!(socket.refusal(json!({"type": "chat", "text": "hi"})).await, "not_in_room");
        assert_eq!(socket.refusal(json!({"type": "join", "room": room})).await, "no_room");
    }
    assert_eq!(second.get(&format!("/api/rooms/{room}")).await.status, 404);
    assert_eq!(second.get("/api/rooms").await.json()["rooms"], json!([]));
}

async fn a_staller_can_be_claimed_against(nodes: [&Server; 2]) {
    let mut table = strangers(nodes, json!({})).await;
    assert_eq!(table.play("44").await["claim"], Value::Null);
    let notice = table.guest.until(|state| state["claim"]["by"] == 2).await;
    assert_eq!(notice["players"][0]["connected"], true);
    assert_eq!(table.host.refusal(json!({"type": "claim"})).await, "too_early");
    eventually("it can be claimed", async || {
        table.guest.attempt(json!({"type": "claim"})).await.is_null()
    })
    .await;
    assert_eq!(
        table.guest.state["result"],
        json!({"winner": 2, "reason": "abandoned", "line": []})
    );
}

async fn a_click_answers_only_the_offer_that_was_read([first, second]: [&Server; 2]) {
    let Table { mut host, mut guest, .. } = Table::across(first, second, json!({})).await;
    let accept = |kind| json!({"type": "accept", "kind": kind, "game": 1});
    guest.act(json!({"type": "restart"})).await;
    guest.act(json!({"type": "draw"})).await;
    assert_eq!(host.refusal(accept("restart")).await, "no_offer");
    assert_eq!(host.refusal(json!({"type": "decline", "kind": "restart"})).await, "no_offer");
    guest.act(json!({"type": "decline", "by": 2})).await;
    assert_eq!(host.refusal(accept("draw")).await, "no_offer");
    assert_eq!((&host.state["offer"], &host.state["status"]), (&Value::Null, &json!("playing")));
    guest.act(json!({"type": "draw"})).await;
    assert_eq!(host.act(accept("draw")).await["result"]["reason"], "agreed");
}

async fn offers_cannot_pester([first, second]: [&Server; 2]) {
    let mut table = Table::across(first, second, json!({})).await;
    table.guest.act(json!({"type": "draw"})).await;
    let declined = table.host.act(json!({"type": "decline"})).await["declined"].clone();
    assert_eq!(declined, json!({"kind": "draw", "by": 2}));
    // A new socket on another node does not lift it.
    let error = first.resume(&table.guest.joined).await.attempt(json!({"type": "restart"})).await;
    assert_eq!(error["code"], "rate_limited");
    assert!((1..=11_000).contains(&error["retry_after_ms"].as_u64().unwrap()));

    for kind in ["draw", "restart", "draw"] {
        table.host.act(json!({"type": kind})).await;
    }
    assert_eq!(table.host.refusal(json!({"type": "restart"})).await, "rate_limited");
    table.play("4").await;
    table.host.act(json!({"type": "restart"})).await;
}

#[tokio::test]
async fn a_patient_game_has_no_clock_and_no_claim_and_is_kept_for_ninety_days() {
    let server = Server::start(&["--grace-s", "0"]);
    let timed =
        json!({"type": "create", "patient": true, "clock": {"initial_s": 60, "increment_s": 0}});
    assert_eq!(server.socket().await.refusal(timed).await, "bad_message");
    let mut table = server.table(json!({"patient": true})).await;
    assert_eq!(table.play("44").await["patient"], true);
    table.guest.act(json!({"type": "leave"})).await;
    assert_eq!(table.host.refusal(json!({"type": "claim"})).await, "too_early");
    assert_eq!(table.host.state["claim"], Value::Null);
    let days = "SELECT round((expires_at - unixepoch()) / 86400.0) FROM rooms";
    assert_eq!(server.open_store().query_row(days, [], |row| row.get(0)), Ok(90.0));
}

async fn a_search_ends_by_its_token_and_a_game_does_not(nodes: [&Server; 2]) {
    let end =
        async |name| nodes[1].call("DELETE", "/api/quick", &token(name), Value::Null).await.status;
    let seek =
        async |name| nodes[0].enter(json!({"type": "quick", "new_token": token(name)})).await;
    let mut alone = seek("alone").await;
    assert_eq!([end("unknown").await, end("alone").await, end("alone").await], [204; 3]);
    alone.expect("left").await;
    assert_eq!(nodes[1].request("DELETE", "/api/quick", &[]).await.status, 401);

    let (mut host, _guest) = (seek("host").await, seek("guest").await);
    assert_eq!(end("guest").await, 204);
    assert_eq!(host.until(|state| state["status"] == "over").await["result"], called_off());

    // A search that has joined another kind of room names it.
    let mut host = nodes[0].enter(json!({"type": "create", "public": true})).await;
    let joining = json!({"type": "join", "room": host.room(), "new_token": token("joiner")});
    let _joiner = nodes[0].enter(joining).await;
    let end_in = async |name, room: &str| {
        nodes[1].call("DELETE", &format!("/api/quick?room={room}"), &token(name), Value::Null).await
    };
    assert_eq!(end_in("unknown", &host.room()).await.status, 204);
    let state = nodes[1].get(&format!("/api/rooms/{}", host.room())).await.json();
    assert_eq!(state["result"], Value::Null);
    assert_eq!(end_in("joiner", "no-code").await.status, 400);
    assert_eq!(end_in("joiner", &host.room()).await.status, 204);
    assert_eq!(host.until(|state| state["status"] == "over").await["result"], called_off());

    let (host, guest) = (seek("red").await, seek("black").await);
    let mut table = Table { room: host.room(), host, guest };
    table.play("44").await;
    assert_eq!(end("red").await, 204);
    table.host.act(json!({"type": "resign"})).await;

    // The room lists that game and the next, newest first.
    table.restart().await;
    table.host.act(json!({"type": "resign"})).await;
    let page = async |query| {
        nodes[1].get(&format!("/api/rooms/{}/games?{query}", table.room)).await.json()
    };
    eventually("both games are listed", async || page("").await["games"][1]["moves"] == "44").await;
    let (newest, rest) = (page("limit=1").await, page("limit=1&before=2").await);
    assert_eq!((&newest["games"][0]["game"], &newest["next"]), (&json!(2), &json!("2")));
    assert_eq!((&rest["games"][0]["game"], &rest["next"]), (&json!(1), &Value::Null));
    assert_eq!(nodes[1].get("/api/rooms/22222222/games").await.status, 404);
}
