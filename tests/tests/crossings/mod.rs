//! Where features meet. Each has tests of its own, and these play several at once.

mod events;
mod slow_challenge;
mod takebacks;

use connect4_tests::{Server, Socket, Table, WIN, eventually};
use serde_json::{Value, json};

use crate::players::{Rig, device, each, me, on_both_stores};
use crate::proof::orders::{ADMIN, Merge, insist, key, restrict};
use crate::proof::ratings;
use crate::slow::push_service::{Browser, ORIGIN};

fn flags() -> [&'static str; 4] {
    ["--admin-token", ADMIN, "--push-origins", &ORIGIN]
}

fn kind(kind: &str) -> Value {
    json!({"type": kind})
}

async fn subscribe(server: &Server, key: &str) -> Browser {
    let browser = Browser::new();
    insist(server, "PUT", "/api/me/push", key, browser.subscription.clone()).await;
    browser
}

/// Takes the room's free seat, or the one that the key holds.
async fn sit(server: &Server, key: &str, room: &str) -> Socket {
    let mut socket = device(server, key).await;
    socket.enter(json!({"type": "join", "room": room})).await;
    socket
}

/// Both are back in a room, each on their own node, and have seen each other.
async fn meet(nodes: [&Server; 2], keys: [&str; 2], room: &str) -> Table {
    let (mut host, mut guest) =
        (sit(nodes[0], keys[0], room).await, sit(nodes[1], keys[1], room).await);
    for socket in [&mut host, &mut guest] {
        socket.until(|state| (0..2).all(|seat| state["players"][seat]["connected"] == true)).await;
    }
    Table { room: room.into(), host, guest }
}

/// Opens a room with these further fields for `create`, and leaves it.
async fn open(server: &Server, key: &str, mut settings: Value) -> String {
    let mut socket = device(server, key).await;
    settings["type"] = "create".into();
    socket.enter(settings).await;
    socket.act(kind("leave")).await;
    socket.room()
}

async fn state_of(server: &Server, room: &str) -> Value {
    server.get(&format!("/api/rooms/{room}")).await.json()
}

/// The rating and the number of games on a player's only board.
async fn rating_of(server: &Server, key: &str) -> Value {
    let rating = &me(server, key, "/ratings").await["ratings"][0];
    json!([rating["rating"], rating["games"]])
}
