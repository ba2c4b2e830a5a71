//! Rated games and leaderboards, on one SQLite server and again on two nodes.

mod exactly_once;
mod games;
mod leaders;

use connect4_tests::{Server, Socket, Table};
use serde_json::{Value, json};

use crate::players::{Rig, device, each, me, on_both_stores};

fn key(name: &str) -> String {
    format!("the-secret-key-of-the-player-{name}")
}

fn kind(kind: &str) -> Value {
    json!({"type": kind})
}

async fn person(server: &Server, name: &str) -> Socket {
    device(server, &key(name)).await
}

async fn bot(server: &Server, name: &str) -> Socket {
    let mut socket = server.socket().await;
    socket.send(json!({"type": "hello", "key": key(name), "bot": true})).await;
    socket.expect("welcome").await;
    socket
}

async fn seat(mut host: Socket, mut guest: Socket, mut options: Value) -> Table {
    (options["type"], options["rated"]) = ("create".into(), true.into());
    host.enter(options).await;
    guest.enter(json!({"type": "join", "room": host.room()})).await;
    for socket in [&mut host, &mut guest] {
        socket.until(|state| (0..2).all(|seat| state["players"][seat]["connected"] == true)).await;
    }
    Table { room: host.room(), host, guest }
}

async fn rated_game([here, there]: [&Server; 2], [host, guest]: [&str; 2]) -> Table {
    seat(person(here, host).await, person(there, guest).await, json!({})).await
}

async fn result_on(socket: &mut Socket) -> Value {
    socket.until(|state| state["status"] == "over").await
}

/// Gives the state in which the guest has resigned.
async fn win(rig: &Rig, names: [&str; 2]) -> Value {
    let mut table = rated_game(rig.nodes(), names).await;
    table.guest.send(kind("resign")).await;
    result_on(&mut table.guest).await
}

async fn ratings_of(server: &Server, name: &str) -> Value {
    me(server, &key(name), "").await.get("ratings").cloned().unwrap_or(json!([]))
}

async fn career_of(server: &Server, name: &str) -> Value {
    me(server, &key(name), "/ratings").await["ratings"][0].take()
}
