//! Slow games: days a move, challenges and notices.

mod challenges;
mod days;
mod notices;
pub(crate) mod push_service;

use connect4_tests::{Server, Socket, Table, eventually};
use serde_json::{Value, json};

use self::push_service::{Browser, ORIGIN};
use crate::players::{Rig, device, each, me, on_both_stores};

const ADA: &str = "the-secret-key-of-the-first";
const BO: &str = "the-secret-key-of-the-second";
const CY: &str = "the-secret-key-of-the-third";
const HOUR_MS: u64 = 60 * 60 * 1000;

fn pushing() -> [&'static str; 2] {
    ["--push-origins", &ORIGIN]
}

fn kind(kind: &str) -> Value {
    json!({"type": kind})
}

/// A game between the players of two keys, who are called Ada and Bo and are on different nodes.
async fn game(rig: &Rig, [first, second]: [&str; 2], mut options: Value) -> Table {
    let (mut host, mut guest) =
        (device(rig.nodes()[0], first).await, device(rig.nodes()[1], second).await);
    (options["type"], options["name"]) = ("create".into(), "Ada".into());
    host.enter(options).await;
    guest.enter(json!({"type": "join", "room": host.room(), "name": "Bo"})).await;
    for socket in [&mut host, &mut guest] {
        socket.until(|state| (0..2).all(|seat| state["players"][seat]["connected"] == true)).await;
    }
    Table { room: host.room(), host, guest }
}

/// Has the two finish a game, and gives their ids.
async fn acquaint(rig: &Rig, keys: [&str; 2], options: Value) -> [String; 2] {
    game(rig, keys, options).await.host.act(kind("resign")).await;
    let id = async |key| me(rig.nodes()[0], key, "").await["player"].as_str().unwrap().to_owned();
    [id(keys[0]).await, id(keys[1]).await]
}

/// The status of a request with no body.
async fn ask(server: &Server, method: &str, key: &str, below: &str) -> u16 {
    server.call(method, &format!("/api/me{below}"), key, Value::Null).await.status
}

async fn subscribe(server: &Server, key: &str) -> Browser {
    let browser = Browser::new();
    let reply = server.call("PUT", "/api/me/push", key, browser.subscription.clone()).await;
    assert_eq!(reply.status, 204, "{}", reply.text());
    browser
}

async fn come_back(server: &Server, key: &str, room: &str) -> Socket {
    let mut socket = device(server, key).await;
    socket.enter(json!({"type": "join", "room": room})).await;
    socket
}

/// Restarts the servers as if they had been up for so much longer.
fn serve_for_hours(rig: &mut Rig, hours: u64) {
    rig.kill();
    rig.change(&format!("service_clock SET now = now + {}", hours * HOUR_MS * 1000));
    rig.kill_and_restart();
}

/// Waits until every notice but the reminders has been sent or dropped.
async fn settle(rig: &Rig) {
    // This read brings SQLite's tables up to date.
    me(rig.nodes()[0], ADA, "").await;
    eventually("no notice waits", async || {
        rig.query(&["id"], "notices WHERE kind <> 4").is_empty()
    })
    .await;
}
