//! Who holds a seat, and what proves it.

use connect4_tests::{Server, Table, WIN, eventually};
use futures_util::future::join_all;
use serde_json::json;

pub(crate) async fn twenty_race_for_one_seat(nodes: [&Server; 2]) {
    let mut host = nodes[0].enter(json!({"type": "create"})).await;
    let room = host.room();
    let mut racers = join_all((0..20).map(|number| nodes[number % 2].socket())).await;
    let answers = join_all(racers.iter_mut().enumerate().map(async |(number, racer)| {
        racer.send(json!({"type": "join", "room": room, "name": number.to_string()})).await;
        racer.next().await
    }))
    .await;
    assert_eq!(answers.iter().filter(|answer| answer["code"] == "room_full").count(), 19);
    let winner = answers.iter().position(|answer| answer["seat"] == 2).unwrap();
    let state = host.until(|state| state["status"] == "playing").await;
    assert_eq!(state["players"][1]["name"], winner.to_string());
}

pub(crate) async fn an_old_socket_closes_after_a_new_one_opens([old, new]: [&Server; 2]) {
    let Table { host: mut old_host, mut guest, .. } = Table::across(old, new, json!({})).await;
    let mut host = new.resume(&old_host.joined).await;
    old_host.act(json!({"type": "move", "column": 1})).await;
    let sockets = old.metric("connect4_sockets").await;
    drop(old_host);
    eventually("it has closed", async || old.metric("connect4_sockets").await < sockets).await;

    guest.act(json!({"type": "move", "column": 2})).await;
    host.act(json!({"type": "move", "column": 3})).await;
    let state = guest.until(|state| state["moves"] == "123").await;
    assert_eq!(state["players"][0]["connected"], true);
    drop(host);
    guest.until(|state| state["players"][0]["connected"] == false).await;
}

#[tokio::test]
async fn one_of_twenty_racers_gets_the_seat() {
    twenty_race_for_one_seat([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn closing_an_old_socket_does_not_unseat_the_new_one() {
    an_old_socket_closes_after_a_new_one_opens([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn a_token_reaches_only_its_owner() {
    let mut server = Server::start(&["--log-level", "trace"]);
    let mut table = server.table(json!({"public": true})).await;
    let mut spectator = server.watch(&table.room).await;
    spectator.send(json!({"type": "lobby"})).await;
    let token = table.host.joined["token"].as_str().unwrap().to_owned();
    assert!(token.len() >= 32);
    server.resume(&table.host.joined).await;
    table.host.refusal(json!({"type": "join", "room": token, "token": token})).await;
    table.host.refusal(json!({"type": token})).await;
    table.play(WIN).await;
    table.restart().await;
    spectator.until(|state| state["game"] == 2).await;

    let mut elsewhere = format!("{:?}{:?}", table.guest.history, spectator.history);
    for path in ["/api/rooms", &format!("/api/rooms/{}", table.room), "/metrics"] {
        elsewhere += server.get(path).await.text();
    }
    server.signal("TERM");
    drop((table, spectator));
    server.wait_for_exit();
    elsewhere += &server.log();
    elsewhere += &String::from_utf8_lossy(&std::fs::read(server.store_path()).unwrap());
    assert!(elsewhere.contains("Ada") && !elsewhere.contains(&token));
}

#[tokio::test]
async fn a_join_with_a_new_token_can_be_repeated() {
    let server = Server::start(&[]);
    let room = server.enter(json!({"type": "create"})).await.room();
    let secret = "a secret of 22 letters";
    let join = json!({"type": "join", "room": room, "new_token": secret});
    let (first, again) = (server.enter(join.clone()).await, server.enter(join).await);
    assert_eq!(first.joined, json!({"type": "joined", "room": room, "seat": 2, "token": secret}));
    assert_eq!((&again.joined, &again.state["version"]), (&first.joined, &json!(2)));
    assert_eq!(server.resume(&first.joined).await.joined, first.joined);
}

#[tokio::test]
async fn a_refused_entry_leaves_the_socket_where_it_was() {
    let server = Server::start(&[]);
    let (mut table, other) = (server.table(json!({})).await, server.table(json!({})).await);
    for (entry, code) in [
        (json!({"type": "join", "room": other.room}), "room_full"),
        (
            json!({"type": "join", "room": other.room, "token": table.host.joined["token"]}),
            "bad_token",
        ),
        (json!({"type": "watch", "room": "22222222"}), "no_room"),
        (json!({"type": "join", "room": "not a code"}), "no_room"),
    ] {
        assert_eq!(table.host.refusal(entry).await, code);
    }
    assert_eq!(table.play("4").await["players"][0]["connected"], true);
}

#[tokio::test]
async fn entering_another_room_leaves_the_first() {
    let server = Server::start(&[]);
    let (mut table, other) = (server.table(json!({})).await, server.table(json!({})).await);
    let link =
        format!("http://example.org/r/{}-{}", &other.room[..4], other.room[4..].to_uppercase());
    table.guest.enter(json!({"type": "watch", "room": link})).await;
    let state = table.host.act(json!({"type": "move", "column": 4})).await;
    assert_eq!(state["players"][1]["connected"], false);
    assert!(table.guest.drain().await.iter().all(|message| message["room"] == other.room));
}

#[tokio::test]
async fn a_spectator_can_take_the_free_seat_and_a_player_can_step_back() {
    let server = Server::start(&[]);
    let host = server.enter(json!({"type": "create"})).await;
    let mut socket = server.watch(&host.room()).await;
    let state = socket.enter(json!({"type": "join", "room": host.room()})).await;
    assert_eq!(
        (&state["spectators"], &state["players"][1]["connected"]),
        (&json!(0), &json!(true))
    );
    let state = socket.enter(json!({"type": "watch", "room": host.room()})).await;
    assert_eq!(
        (&state["spectators"], &state["players"][1]["connected"]),
        (&json!(1), &json!(false))
    );
}

#[tokio::test]
async fn an_invite_outlives_its_hosts_socket_and_its_stay_in_memory() {
    let server = Server::start(&[]);
    let create = json!({"type": "create", "clock": {"initial_s": 1, "increment_s": 0}});
    let joined = server.enter(create).await.joined;
    eventually("the room leaves memory", async || server.metric("connect4_rooms").await == 0.0)
        .await;

    let mut guest = server.enter(json!({"type": "join", "room": joined["room"]})).await;
    assert_eq!(guest.refusal(json!({"type": "claim"})).await, "too_early");
    let state = server.resume(&joined).await.act(json!({"type": "move", "column": 4})).await;
    assert_eq!(
        state["clock"],
        json!({"initial_s": 1, "increment_s": 0, "remaining_ms": [1000, 1000], "running": null})
    );
}
