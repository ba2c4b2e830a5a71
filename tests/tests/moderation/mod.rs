//! Reports, restrictions and blocks, on one SQLite server and again across two nodes. The limits are on,
//! and each visitor comes through a trusted proxy from an address of their own.

mod blocks;
mod command;
mod reports;
mod restrictions;

use connect4_tests::{Reply, Server, Socket, Table, eventually};
use serde_json::{Value, json};

use crate::events::Event;
use crate::players::{Rig, each, me, on_both_stores};

const ADMIN: &str = "the-secret-of-the-operator";
const FLAGS: [&str; 4] = ["--admin-token", ADMIN, "--trusted-proxy", "127.0.0.1"];
const SCHOOL: &str = "192.0.2.1";
const HOME: &str = "198.51.100.1";

/// Someone's key, and their address.
#[derive(Clone, Copy)]
struct Visitor(&'static str, &'static str);

const TROLL: Visitor = Visitor("troll", SCHOOL);
const BO: Visitor = Visitor("bo", HOME);

impl Visitor {
    fn key(self) -> String {
        format!("the-long-secret-key-of-{}", self.0)
    }

    /// A socket that has said hello, unless the visitor has no key.
    async fn on(self, server: &Server) -> Socket {
        let headers = [("x-forwarded-for", self.1)];
        let mut socket = Socket::connect(server.address, &headers).await.unwrap();
        if !self.0.is_empty() {
            socket.send(json!({"type": "hello", "key": self.key()})).await;
            socket.expect("welcome").await;
        }
        socket
    }

    async fn call(self, server: &Server, method: &str, path: &str, body: Value) -> Reply {
        let bearer = format!("Bearer {}", self.key());
        let headers = [("x-forwarded-for", self.1), ("authorization", &bearer)];
        let headers = &headers[..if self.0.is_empty() { 1 } else { 2 }];
        let body = if body.is_null() { String::new() } else { body.to_string() };
        server.send(method, path, headers, &body).await
    }

    async fn report(self, server: &Server, body: Value) -> u16 {
        self.call(server, "POST", "/api/reports", body).await.status
    }

    async fn is_restricted(self, server: &Server) -> bool {
        let mut socket = self.on(server).await;
        let refusal = socket.attempt(json!({"type": "create", "public": true})).await;
        assert!(refusal.is_null() || refusal["code"] == "not_allowed", "{refusal}");
        if refusal.is_null() {
            socket.act(json!({"type": "cancel"})).await;
        }
        !refusal.is_null()
    }
}

/// A private game, with the host on the first node as `Rude` and the guest on the last as `Bo`.
async fn game(rig: &Rig, host: Visitor, guest: Visitor) -> Table {
    let (mut host, mut guest) = (host.on(rig.nodes()[0]).await, guest.on(rig.nodes()[1]).await);
    host.enter(json!({"type": "create", "name": "Rude"})).await;
    let room = host.room();
    guest.enter(json!({"type": "join", "room": room, "name": "Bo"})).await;
    host.until(|state| state["status"] == "playing").await;
    Table { room, host, guest }
}

fn chat(text: &str) -> Value {
    json!({"type": "chat", "text": text})
}

async fn read(server: &Server, below: &str) -> Value {
    let reply = server.call("GET", &format!("/admin{below}"), ADMIN, Value::Null).await;
    assert_eq!(reply.status, 200, "{}", reply.text());
    reply.json()
}

async fn delete(server: &Server, below: &str) {
    let reply = server.call("DELETE", &format!("/admin{below}"), ADMIN, Value::Null).await;
    assert_eq!(reply.status, 204, "{}", reply.text());
}

async fn restrict(server: &Server, code: &str, seat: &str, days: u32) -> u16 {
    let path = format!("/admin/rooms/{code}/seats/{seat}/restrict");
    server.call("POST", &path, ADMIN, json!({"days": days})).await.status
}

/// Moves a table's dates back, as if these days had passed.
fn age(rig: &Rig, table: &str, days: u32) {
    rig.change(&format!("{table} SET until = until - {days} * 86400"));
}

fn count(rig: &Rig, table: &str) -> usize {
    rig.query(&["1"], table).len()
}
