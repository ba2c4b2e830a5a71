//! Players and operators. Most scenarios run on one SQLite server, and again on two nodes whose
//! database is LATIN1 and publishes all of its tables.

/// Makes a test for each store of `async fn scenario(rig: Rig)`, on servers with these flags.
macro_rules! on_both_stores {
    ($($scenario:ident $flags:expr),* $(,)?) => {$(
        mod $scenario {
            use super::*;

            #[tokio::test]
            async fn on_sqlite() {
                $scenario(Rig::alone(&$flags)).await;
            }

            #[cfg(feature = "postgres-tests")]
            #[tokio::test]
            async fn across_nodes() {
                $scenario(Rig::cluster(&$flags)).await;
            }
        }
    )*};
}

pub(crate) use on_both_stores;

mod bot_marks;
mod cookie;
mod damage;
mod devices;
mod erasure;
mod history;
mod keys;
mod long_histories;
mod operator;
mod rare_name;
mod rig;

use connect4_tests::{Server, Socket, Table};
use serde_json::{Value, json};

pub(crate) use self::operator::admin;
pub(crate) use self::rig::Rig;

const ADA: &str = "the-secret-key-of-the-first";
const BO: &str = "the-secret-key-of-the-second";
const CY: &str = "the-secret-key-of-the-third";
const ADMIN: &str = "the-secret-of-the-operator";

/// A new socket that has said hello.
pub(crate) async fn device(server: &Server, key: &str) -> Socket {
    let mut socket = server.socket().await;
    socket.send(json!({"type": "hello", "key": key})).await;
    socket.expect("welcome").await;
    socket
}

/// A new game between two players, each given as their server, key and name.
pub(crate) async fn game(host: (&Server, &str, &str), guest: (&Server, &str, &str)) -> Table {
    let (mut first, mut second) = (device(host.0, host.1).await, device(guest.0, guest.1).await);
    first.enter(json!({"type": "create", "name": host.2, "public": true})).await;
    let room = first.room();
    second.enter(json!({"type": "join", "room": room, "name": guest.2})).await;
    first.until(|state| state["status"] == "playing").await;
    Table { room, host: first, guest: second }
}

/// The answer of `/api/me`, or of a route below it.
pub(crate) async fn me(server: &Server, key: &str, below: &str) -> Value {
    let reply = server.call("GET", &format!("/api/me{below}"), key, Value::Null).await;
    assert_eq!(reply.status, 200, "{}", reply.text());
    reply.json()
}

/// One field of each item of a list.
pub(crate) fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().clone()).collect()
}

fn record(won: u32, tied: u32, lost: u32) -> Value {
    json!({"won": won, "tied": tied, "lost": lost})
}
