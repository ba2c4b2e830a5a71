//! `connect4 admin`, and the flags of a public server.

use connect4_tests::{WIN, command, eventually};

use super::*;
use crate::startup::refusal;

on_both_stores!(
    a_name_is_found_and_its_room_closed ["--admin-token", ADMIN],
    games_in_play_and_people_waiting_are_counted [],
);

/// What `connect4 admin` prints: on success to standard output, and otherwise as an error.
pub(crate) fn admin(server: &Server, secret: &str, order: &[&str]) -> Result<String, String> {
    let url = format!("http://{}", server.address);
    let mut admin = command();
    admin.env("CONNECT4_ADMIN_TOKEN", secret).args(["admin", "--url", &url]).args(order);
    let output = admin.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

async fn a_name_is_found_and_its_room_closed(rig: Rig) {
    let [first, second] = rig.nodes();
    let mut table = game((first, ADA, "Rude Ωmega"), (second, BO, "Bo")).await;
    table.play(WIN).await;
    table.restart().await;
    table.host.act(json!({"type": "chat", "text": "Balderdash"})).await;
    let mut renamed = game((first, CY, "Rude too"), (second, BO, "Bo")).await;
    renamed.play(WIN).await;
    renamed.host.act(json!({"type": "rename", "name": "Cy"})).await;
    let waiting = second.enter(json!({"type": "create", "name": "100% rUDE"})).await;
    let mut spectator = second.watch(&table.room).await;

    let find = async |text: &str| {
        let path = format!("/admin/rooms?name={text}");
        second.call("GET", &path, ADMIN, Value::Null).await.json()
    };
    assert_eq!(find("RUDE").await["rooms"].as_array().unwrap().len(), 3);
    for (text, room, players) in [
        ("%CF%89MEGA", table.room.clone(), json!(["Bo", "Rude Ωmega"])),
        ("e+TOO", renamed.room.clone(), json!(["Rude too", "Bo"])),
        ("%25", waiting.room(), json!(["100% rUDE", null])),
    ] {
        assert_eq!(find(text).await, json!({"rooms": [{"room": room, "players": players}]}));
    }
    assert_eq!(find("%00").await, json!({"rooms": []}));
    assert_eq!(
        admin(first, ADMIN, &["find", "ωm"]),
        Ok(format!("{}\tBo\tRude Ωmega\n", table.room))
    );
    assert!(admin(first, ADA, &["close", &table.room]).unwrap_err().contains("401"));

    for room in [&table.room, &renamed.room, &waiting.room()] {
        assert!(admin(first, ADMIN, &["close", room]).unwrap().contains(room));
    }
    for socket in [&mut table.host, &mut table.guest, &mut spectator] {
        socket.expect("left").await;
    }
    assert_eq!(table.guest.refusal(json!({"type": "move", "column": 4})).await, "not_in_room");
    assert!(["Rude", "rUDE", "Balderdash"].iter().all(|text| !rig.stores(text)));
    for node in [first, second] {
        assert_eq!(node.get("/api/rooms").await.json()["rooms"], json!([]));
        for below in ["", "/games/1"] {
            assert_eq!(node.get(&format!("/api/rooms/{}{below}", table.room)).await.status, 404);
        }
        let bo = me(node, BO, "").await;
        assert_eq!((&bo["rooms"], &bo["record"]), (&json!([]), &record(0, 0, 0)));
    }
    assert_eq!(find("").await, json!({"rooms": []}));
    assert!(admin(first, ADMIN, &["close", &table.room]).unwrap_err().contains("404"));
    assert!(!rig.logs().contains(ADMIN));
}

async fn games_in_play_and_people_waiting_are_counted(rig: Rig) {
    let [first, second] = rig.nodes();
    let in_play = async |expected: f64| {
        let on = async |node: &Server| node.metric("connect4_games_in_play").await;
        let share = if first.address == second.address { 0.5 } else { 1.0 };
        let what = format!("{expected} games are in play");
        eventually(&what, async || (on(first).await + on(second).await) * share == expected).await;
    };
    let mut finishing = Table::across(first, second, json!({})).await;
    let Table { host, guest, .. } = Table::across(first, second, json!({})).await;
    in_play(2.0).await;
    drop(host);
    finishing.play(WIN).await;
    in_play(1.0).await;
    drop(guest);
    in_play(0.0).await;
    let _seeker = first.enter(json!({"type": "quick"})).await;
    eventually("one waits", async || second.metric("connect4_seeking").await == 1.0).await;
}

#[tokio::test]
async fn without_a_fit_token_there_are_no_admin_routes() {
    let server = Server::start(&["--admin-token", ""]);
    for (method, path) in [("GET", "/admin/rooms?name=a"), ("DELETE", "/admin/rooms/22222222")] {
        assert_eq!(server.call(method, path, "", Value::Null).await.status, 404);
    }
    assert!(admin(&server, ADMIN, &["find", "a"]).unwrap_err().contains("without --admin-token"));
    assert!(admin(&server, "", &["find", "a"]).unwrap_err().contains("CONNECT4_ADMIN_TOKEN"));
    let said = refusal(&["--admin-token", "hunter2"]);
    assert!(said.contains("22 to 128") && !said.contains("hunter2"), "{said}");
}

#[tokio::test]
async fn chat_can_be_off_and_names_generated() {
    let mut usual = Server::start(&[]);
    let mut earlier = usual.table(json!({})).await;
    assert_eq!(earlier.host.act(json!({"type": "chat", "text": "Hi"})).await.get("chat"), None);
    let flags = |info: Value| (info["chat"] == true, info["generated_names"] == true);
    assert_eq!(flags(usual.get("/api/server").await.json()), (true, false));
    usual.kill();

    let store = usual.store_path().display().to_string();
    let server = Server::start(&["--store", &store, "--chat", "off", "--names", "generated"]);
    assert_eq!(flags(server.get("/api/server").await.json()), (false, true));
    assert!(server.watch(&earlier.room).await.drain().await.iter().all(|it| it["type"] == "state"));
    let mut table = server.table(json!({})).await;
    let (names, mut spectator) =
        (each(&table.host.state["players"], "/name"), server.watch(&table.room).await);
    for socket in [&mut table.host, &mut spectator] {
        assert_eq!(socket.state["chat"], false);
        assert_eq!(socket.refusal(json!({"type": "chat", "text": "Hi"})).await, "not_allowed");
    }
    assert_ne!(names[0], names[1]);
    assert!(names.as_array().unwrap().iter().all(|name| name.as_str().unwrap().contains(' ')));
    let renamed = table.host.act(json!({"type": "rename", "name": "Very rude"})).await;
    assert_eq!(each(&renamed["players"], "/name"), names);

    let mut player = device(&server, ADA).await;
    let name = player.enter(json!({"type": "create"})).await["players"][0]["name"].clone();
    let quick = player.enter(json!({"type": "quick", "name": "Very rude"})).await;
    assert_eq!(quick["players"][0]["name"], name);
}
