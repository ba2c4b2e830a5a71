//! One player on several devices, and seats that come to a player later.

use connect4_tests::WIN;

use super::*;
use crate::fixture;

on_both_stores!(
    a_key_takes_its_seat_anywhere_and_is_kept_nowhere ["--log-level", "trace"],
    quick_match_never_pairs_a_player_with_themselves [],
    seats_and_games_follow_a_token_and_then_another_key [],
);

async fn a_key_takes_its_seat_anywhere_and_is_kept_nowhere(mut rig: Rig) {
    let [first, second] = rig.nodes();
    let id = device(first, ADA).await.history[0]["player"].as_str().unwrap().to_owned();
    let nothing = json!({"player": id, "rooms": [], "record": record(0, 0, 0), "opponents": []});
    assert_eq!(me(second, ADA, "").await, nothing);
    assert!(!rig.stores(&id));

    let mut table = game((first, ADA, "Ada"), (second, BO, "Bo")).await;
    table.play("44").await;
    let join = json!({"type": "join", "room": table.room});
    let mut laptop = device(second, ADA).await;
    laptop.enter(join.clone()).await;
    assert_eq!(laptop.joined["seat"], 1);
    laptop.act(json!({"type": "move", "column": 5})).await;
    table.guest.until(|state| state["moves"] == "445").await;
    let overheard = json!(table.guest.history).to_string();
    for secret in [ADA, laptop.joined["token"].as_str().unwrap()] {
        assert!(!overheard.contains(secret) && !rig.stores(secret) && !rig.logs().contains(secret));
    }

    assert!(rig.stores(&id));
    assert_eq!(device(first, &id).await.refusal(join.clone()).await, "room_full");
    let by_token = json!({"type": "join", "room": table.room, "token": id});
    assert_eq!(first.socket().await.refusal(by_token).await, "bad_token");
    assert_eq!(me(first, &id, "").await["rooms"], json!([]));
    assert_eq!(first.call("DELETE", "/api/me", &id, Value::Null).await.status, 204);

    rig.kill_and_restart();
    let [first, second] = rig.nodes();
    for joined in [&table.host.joined, &laptop.joined] {
        assert_eq!(&second.resume(joined).await.joined, joined);
    }
    let state = device(first, ADA).await.enter(join).await;
    assert_eq!((&state["moves"], &state["status"]), (&json!("445"), &json!("playing")));
}

async fn quick_match_never_pairs_a_player_with_themselves(rig: Rig) {
    let ([first, second], quick) = (rig.nodes(), json!({"type": "quick"}));
    let (mut phone, mut laptop) = (device(first, ADA).await, device(second, ADA).await);
    phone.enter(quick.clone()).await;
    assert_eq!(laptop.enter(quick.clone()).await["status"], "waiting");
    assert_ne!(phone.room(), laptop.room());

    // A room that has changed while it waits is still found, and so is its guest's repeat.
    phone.act(json!({"type": "rename", "name": "Ada"})).await;
    let repeatable = json!({"type": "quick", "new_token": CY});
    for node in [second, first] {
        let stranger = node.enter(repeatable.clone()).await;
        assert_eq!((stranger.room(), &stranger.joined["seat"]), (phone.room(), &json!(2)));
    }
    assert_eq!(first.enter(quick).await.room(), laptop.room());
}

async fn seats_and_games_follow_a_token_and_then_another_key(rig: Rig) {
    let [first, second] = rig.nodes();
    let mut table = Table::across(first, second, json!({})).await;
    for _ in 0..23 {
        table.host.act(json!({"type": "resign"})).await;
        table.restart().await;
    }
    let seats = json!({"seats": [
        table.host.joined,
        {"room": table.room, "token": "wrong"},
        {"room": "not a code", "token": ""},
    ]});
    for (key, rooms) in [(ADA, json!([table.room])), (ADA, json!([table.room])), (CY, json!([]))] {
        let reply = second.call("POST", "/api/me/seats", key, seats.clone()).await;
        assert_eq!(reply.json()["rooms"], rooms);
    }
    let mut resume = table.guest.joined.clone();
    resume["type"] = "join".into();
    device(first, BO).await.enter(resume).await;
    let ada = me(first, ADA, "").await;
    assert_eq!((&ada["record"], each(&ada["rooms"], "/seat")), (&record(0, 0, 23), json!([2])));
    assert_eq!(each(&ada["opponents"], "/name"), json!(["Bo"]));
    assert_eq!(me(first, BO, "").await["record"], record(23, 0, 0));

    let (join, mut old_device) =
        (json!({"type": "join", "room": table.room}), device(first, ADA).await);
    old_device.enter(join.clone()).await;
    game((first, CY, "Cy"), (second, BO, "Bo")).await.play(WIN).await;
    for other in [ADA, ADA, CY] {
        assert_eq!(
            second.call("POST", "/api/me/merge", CY, json!({"key": other})).await.status,
            204
        );
    }
    assert_eq!(me(first, CY, "").await["record"], record(1, 0, 23));
    assert_eq!(each(&me(first, BO, "").await["opponents"], "/won"), json!([23]));
    assert_eq!(me(first, ADA, "/games").await, me(first, CY, "/games").await);
    let former = format!(
        "finished_games WHERE '{}' IN (player_1, player_2)",
        ada["player"].as_str().unwrap()
    );
    assert_eq!(rig.query(&["count(*)"], &former), ["0"]);
    for key in [ADA, CY] {
        device(first, key).await.enter(join.clone()).await;
    }
    for joined in [&table.host.joined, &old_device.joined] {
        assert_eq!(second.resume(joined).await.joined["seat"], 2);
    }

    // Whoever turns out to have played themselves keeps the games, which count for nothing.
    assert_eq!(first.call("POST", "/api/me/merge", CY, json!({"key": BO})).await.status, 204);
    assert_eq!(me(first, CY, "/games").await["games"].as_array().unwrap().len(), 24);
    assert_eq!(rig.query(&["count(*)"], "tallies"), ["0"]);
    assert_eq!(each(&me(first, CY, "").await["rooms"], "/state/room"), json!([table.room]));
}

#[tokio::test]
async fn the_first_releases_seats_bring_their_games_along() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(&["--store", &fixture::unpack(folder.path())]);
    fixture::assert_games_can_be_taken_over(&server).await;
}

#[tokio::test]
async fn only_resume_never_takes_a_seat_and_bots_show_by_seat() {
    let server = Server::start(&[]);
    let mut host = device(&server, ADA).await;
    assert_eq!(host.enter(json!({"type": "create"})).await.get("bots"), None);
    let look = json!({"type": "join", "room": host.room(), "only_resume": true});
    assert_eq!(device(&server, ADA).await.enter(look.clone()).await["status"], "waiting");
    assert_eq!(device(&server, BO).await.refusal(look.clone()).await, "not_a_player");
    assert_eq!(server.socket().await.refusal(look).await, "not_a_player");

    let mut bot = connect4_bots::Client::connect(&server.ws_url()).await.unwrap();
    let id = bot.hello(connect4_protocol::Token::new(BO)).await.unwrap();
    assert_eq!(me(&server, BO, "").await["player"], id);
    let state = bot.join(host.room().parse().unwrap(), "Bot").await.unwrap();
    assert_eq!(state.bots, Some([false, true]));
    let rename = json!({"type": "rename", "name": "Ada"});
    assert_eq!(host.act(rename.clone()).await["players"][0]["name"], "Ada");
    assert_eq!(server.watch(&host.room()).await.refusal(rename).await, "not_a_player");
    assert_eq!(host.refusal(json!({"type": "hello", "key": "short"})).await, "bad_message");
}

#[tokio::test]
async fn a_private_links_qr_code_is_asked_for_in_a_body() {
    let server = Server::start(&["--log-level", "trace"]);
    let link = |path: &str| json!({"origin": "https://play.example", "path": path});
    let drawn = server.call("POST", "/qr", "", link(&format!("/me#key={ADA}"))).await.json();
    assert_eq!(drawn["url"], format!("https://play.example/me#key={ADA}"));
    assert!(drawn["qr"]["size"].as_u64() > Some(20) && !server.log().contains(ADA));
    for wrong in [link("@elsewhere.example"), link(&"/x".repeat(200)), json!([]), Value::Null] {
        assert_eq!(server.call("POST", "/qr", "", wrong).await.json()["code"], "bad_request");
    }
}

#[tokio::test]
async fn wrong_keys_are_limited_and_lock_no_player_out() {
    let flags = ["--limit-exempt", "none", "--wrong-code-rate", "4/1h", "--admin-token", ADMIN];
    let server = Server::start(&flags);
    let table = game((&server, ADA, "Ada"), (&server, BO, "Bo")).await;
    let status = async |path, key: &str| server.call("GET", path, key, Value::Null).await.status;
    for _ in 0..10 {
        assert_eq!(status("/api/me", CY).await, 200);
    }
    let refused = server.get("/api/me").await;
    assert_eq!((refused.status, &refused.json()["code"]), (401, &json!("bad_key")));
    assert_eq!(refused.header("www-authenticate"), Some("Bearer"));
    assert_eq!(status("/api/me/games", "short").await, 401);
    assert_eq!(status("/admin/rooms?name=a", ADA).await, 401);
    for (path, key) in [("/api/me", "short"), ("/api/me", ADMIN), ("/admin/rooms?name=a", BO)] {
        assert_eq!(status(path, key).await, 429);
    }
    assert_eq!(
        (status("/api/me", ADA).await, status("/admin/rooms?name=a", ADMIN).await),
        (200, 200)
    );

    let join = |room: &str| json!({"type": "join", "room": room});
    for room in ["22222222", "22222223", "22222224", "22222225"] {
        assert_eq!(device(&server, CY).await.refusal(join(room)).await, "no_room");
    }
    for room in ["22222226", &table.room] {
        assert_eq!(device(&server, CY).await.refusal(join(room)).await, "rate_limited");
    }
    device(&server, ADA).await.enter(join(&table.room)).await;
}
