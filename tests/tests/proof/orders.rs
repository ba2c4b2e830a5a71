//! What players and the operator ask for over HTTP in the middle of a trial.

use std::time::Duration;

use connect4_tests::{Server, eventually};
use fastrand::Rng;
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

pub(crate) const ADMIN: &str = "the-secret-of-the-operator";

pub(crate) fn key(name: impl std::fmt::Display) -> String {
    format!("the-secret-key-of-player-{name}")
}

/// Gives everything of the key that `goes` to the player of the key that `stays`.
pub(crate) struct Merge {
    pub(crate) stays: String,
    pub(crate) goes: String,
}

impl Merge {
    /// A first game under each key would make two unrelated ratings, of which a merge keeps one.
    pub(crate) async fn wait_for_a_rating(&self, server: &Server) {
        eventually("the player has a rating", async || {
            let reply = server.call("GET", "/api/me/ratings", &self.goes, Value::Null).await;
            reply.json()["ratings"][0].is_object()
        })
        .await;
    }

    /// Returns while the server is likely to be at work on it, for a kill to cut it short.
    pub(crate) async fn begin(&self, server: &Server, rng: &mut Rng) -> TcpStream {
        self.wait_for_a_rating(server).await;
        let body = json!({"key": self.goes}).to_string();
        let request = format!(
            "POST /api/me/merge HTTP/1.1\r\nhost: {}\r\nauthorization: Bearer {}\r\n\
             content-length: {}\r\n\r\n{body}",
            server.address,
            self.stays,
            body.len()
        );
        let mut stream = TcpStream::connect(server.address).await.unwrap();
        stream.write_all(request.as_bytes()).await.unwrap();
        tokio::time::sleep(Duration::from_millis(rng.u64(..40))).await;
        stream
    }

    pub(crate) async fn finish(&self, server: &Server) {
        insist(server, "POST", "/api/me/merge", &self.stays, json!({"key": self.goes})).await;
    }
}

/// `who` is a seat of a room, or the number of an event's entrant.
pub(crate) async fn restrict(server: &Server, code: &str, who: &str) {
    let path = format!("/admin/rooms/{code}/seats/{who}/restrict");
    insist(server, "POST", &path, ADMIN, json!({"days": 7})).await;
}

/// Repeats a request until it is done, as the protocol asks after 202 or 503.
pub(crate) async fn insist(server: &Server, method: &str, path: &str, secret: &str, body: Value) {
    eventually(&format!("{method} {path} is done"), async || {
        let reply = server.call(method, path, secret, body.clone()).await;
        assert!([202, 204, 503].contains(&reply.status), "{method} {path}: {}", reply.text());
        reply.status == 204
    })
    .await;
}
