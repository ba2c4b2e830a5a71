//! Quick match and the lobby.

use std::collections::HashMap;

use connect4_tests::{Server, Socket, Table, eventually};
use futures_util::future::join_all;
use serde_json::{Value, json};

fn quick(initial_s: u32) -> Value {
    json!({"type": "quick", "clock": {"initial_s": initial_s, "increment_s": 0}})
}

pub(crate) async fn two_hundred_ask_at_once(nodes: [&Server; 2]) {
    let mut sockets = join_all((0..200).map(|number| nodes[number % 2].socket())).await;
    join_all(sockets.iter_mut().map(async |socket| {
        socket.enter(json!({"type": "quick"})).await;
        socket.until(|state| state["status"] == "playing").await;
    }))
    .await;
    let mut seats: HashMap<String, u64> = HashMap::new();
    for socket in &sockets {
        *seats.entry(socket.room()).or_default() += socket.joined["seat"].as_u64().unwrap();
    }
    assert_eq!(seats.into_values().collect::<Vec<_>>(), [1 + 2; 100]);
}

pub(crate) async fn quick_passes_over_those_who_left([first, second]: [&Server; 2]) {
    let mut left = first.enter(quick(60)).await;
    left.act(json!({"type": "leave"})).await;
    let closed = second.enter(quick(60)).await.joined;
    assert_eq!(closed["seat"], 1);
    eventually("the lobby empties", async || listed(first).await.is_empty()).await;
    let mut waiting = first.enter(quick(60)).await;
    let first_room = waiting.room();
    assert_eq!(waiting.state["status"], "waiting");
    assert_eq!(waiting.enter(quick(60)).await["status"], "waiting");
    assert_ne!(waiting.room(), first_room, "a socket never meets itself");
    assert_eq!(second.enter(quick(61)).await.state["status"], "waiting");

    let _returned = second.resume(&closed).await;
    eventually("it is listed", async || listed(first).await.contains(&closed["room"])).await;
    assert_eq!(first.enter(quick(60)).await.room(), closed["room"], "the oldest goes first");
    assert_eq!(second.enter(quick(60)).await.room(), waiting.room());
}

pub(crate) async fn the_lobby_follows_public_rooms([first, second]: [&Server; 2]) {
    let _private = Table::across(first, second, json!({})).await;
    let mut follower = second.socket().await;
    follower.send(json!({"type": "lobby"})).await;
    assert_eq!(follower.next().await, json!({"type": "lobby", "rooms": []}));

    let host = first.enter(json!({"type": "create", "name": "Ada", "public": true})).await;
    let listing = json!({"room": host.room(), "status": "waiting", "spectators": 0, "clock": null,
        "players": [{"name": "Ada", "connected": true, "wins": 0}, null]});
    assert_eq!(follower.next().await["rooms"], json!([listing]));
    assert_eq!(first.get("/api/rooms").await.json(), json!({"rooms": [listing]}));
    assert_eq!(second.enter(json!({"type": "quick"})).await.state["status"], "waiting");
    drop(host);
    while follower.next().await["rooms"] != json!([]) {}
}

async fn listed(server: &Server) -> Vec<Value> {
    let lobby = server.get("/api/rooms").await.json();
    lobby["rooms"].as_array().unwrap().iter().map(|listing| listing["room"].clone()).collect()
}

pub(crate) async fn a_full_lobby_is_cut_down([first, second]: [&Server; 2]) {
    let create = || first.enter(json!({"type": "create", "public": true}));
    let _waiting: Vec<Socket> = join_all((0..60).map(|_| create())).await;
    let tables =
        join_all((0..60).map(|_| Table::across(first, second, json!({"public": true})))).await;
    let _spectator = second.watch(&tables[59].room).await;
    let watched_is_first =
        async || listed(first).await.get(50).is_some_and(|room| *room == tables[59].room);
    eventually("the watched game leads the started ones", watched_is_first).await;
    let lobby = first.get("/api/rooms").await.json();
    let statuses: Vec<_> =
        lobby["rooms"].as_array().unwrap().iter().map(|it| &it["status"]).collect();
    assert_eq!(statuses, [["waiting"; 50], ["playing"; 50]].concat());
}

#[tokio::test]
async fn two_hundred_quick_messages_make_a_hundred_games() {
    two_hundred_ask_at_once([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn nobody_is_paired_with_someone_who_has_left() {
    quick_passes_over_those_who_left([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn the_lobby_lists_public_rooms_and_no_private_one() {
    the_lobby_follows_public_rooms([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn the_lobby_holds_fifty_waiting_rooms_and_the_most_watched() {
    a_full_lobby_is_cut_down([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn entering_a_room_ends_the_lobby_updates() {
    let server = Server::start(&[]);
    let (mut entered, mut stayed) = (server.socket().await, server.socket().await);
    for socket in [&mut entered, &mut stayed] {
        socket.act(json!({"type": "lobby"})).await;
    }
    entered.enter(json!({"type": "create", "public": true})).await;
    assert_eq!(stayed.next().await["rooms"][0]["room"], entered.room());
    assert_eq!(entered.drain().await, [] as [Value; 0]);
}
