//! A player who remembers all that they were sent, and what a server must still have of it.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use connect4_tests::{Server, Socket};
use fastrand::Rng;
use futures_util::SinkExt;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

/// Each message, and when it came. A chat line is given the `room` and the `token` of the seat
/// in which it was heard.
pub(super) type Testimony = Vec<(Value, Instant)>;

/// Sends `entry`, and then plays, chats and asks for rematches until the server is gone.
pub(super) async fn play(
    address: SocketAddr,
    entry: Value,
    thought_ms: u64,
    mut rng: Rng,
) -> Testimony {
    let mut seen = Testimony::new();
    let Ok(mut socket) = Socket::connect(address, &[]).await else { return seen };
    let (mut next, mut answered) = (vec![entry], Value::Null);
    loop {
        for message in next.drain(..) {
            // What was sent before the end is still to be read.
            _ = socket.stream.send(Message::text(message.to_string())).await;
        }
        let Ok(mut message) = socket.next_or_close().await else { return seen };
        if message["type"] == "chat" {
            message["room"] = socket.joined["room"].clone();
            message["token"] = socket.joined["token"].clone();
        }
        seen.push((message.clone(), Instant::now()));
        let position =
            json!([message["room"], message["game"], message["moves"], message["status"]]);
        if message["type"] != "state" || position == answered {
            continue;
        }
        answered = position;
        if message["status"] == "over" {
            next.push(json!({"type": "restart"}));
        } else if message["status"] == "playing" && message["turn"] == socket.joined["seat"] {
            // Three columns make for short games.
            let open = message["board"][0].as_str().unwrap().match_indices('.').take(3);
            let column = rng.choice(Vec::from_iter(open)).unwrap().0 + 1;
            next.push(json!({"type": "move", "column": column}));
            if rng.u8(..4) == 0 {
                next.push(json!({"type": "chat", "text": format!("line {}", rng.u32(..))}));
            }
            tokio::time::sleep(Duration::from_millis(rng.u64(..thought_ms))).await;
        }
    }
}

/// Asks a server for what witnesses have seen.
pub(super) struct Audit<'a> {
    server: &'a Server,
    answers: HashMap<String, Value>,
}

impl<'a> Audit<'a> {
    pub(super) fn of(server: &'a Server) -> Self {
        Self { server, answers: HashMap::new() }
    }

    /// Gives the messages that the server no longer bears out.
    pub(super) async fn missing_from(&mut self, testimony: &Testimony) -> Testimony {
        let (mut missing, mut later_lines) = (Testimony::new(), HashMap::<_, u32>::new());
        for (message, at) in testimony.iter().rev() {
            let is_kept = match message["type"].as_str().unwrap() {
                "state" => self.has_state(message).await,
                "chat" => {
                    // A room keeps its last 50 lines.
                    let later = later_lines.entry(message["room"].to_string()).or_default();
                    *later += 1;
                    *later > 40 || self.has_line(message).await
                }
                "joined" | "entered" => self.takes_token(message).await,
                "event" => self.has_event(message).await,
                _ => true,
            };
            missing.extend((!is_kept).then(|| (message.clone(), *at)));
        }
        missing
    }

    /// `null` if there is no such thing.
    async fn get(&mut self, path: String) -> &Value {
        if !self.answers.contains_key(&path) {
            let reply = self.server.get(&path).await;
            assert!(matches!(reply.status, 200 | 404), "{path}: {}", reply.text());
            let answer = if reply.status == 200 { reply.json() } else { Value::Null };
            self.answers.insert(path.clone(), answer);
        }
        &self.answers[&path]
    }

    async fn has_state(&mut self, seen: &Value) -> bool {
        let path = format!("/api/rooms/{}", seen["room"].as_str().unwrap());
        let room = self.get(path.clone()).await.clone();
        let is_finished = room["game"] != seen["game"] || !seen["result"].is_null();
        let game = if is_finished {
            self.get(format!("{path}/games/{}", seen["game"])).await
        } else {
            &room
        };
        room["version"].as_u64() >= seen["version"].as_u64()
            && game["moves"]
                .as_str()
                .is_some_and(|it| it.starts_with(seen["moves"].as_str().unwrap()))
            && (seen["result"].is_null() || seen["result"] == game["result"])
    }

    async fn has_line(&mut self, seen: &Value) -> bool {
        let key = format!("the chat of {}", seen["room"]);
        if !self.answers.contains_key(&key) {
            let join = json!({"type": "join", "room": seen["room"], "token": seen["token"]});
            let answers = self.answers_to(join).await;
            let log = answers.into_iter().find(|it| it["type"] == "chat_log");
            self.answers.insert(key.clone(), log.unwrap_or(json!({"lines": []})));
        }
        self.answers[&key]["lines"].as_array().unwrap().iter().any(|it| it["text"] == seen["text"])
    }

    async fn takes_token(&self, seen: &Value) -> bool {
        let same = |it: &Value| it["type"] == seen["type"] && it["entrant"] == seen["entrant"];
        self.answers_to(return_after(seen)).await.iter().any(same)
    }

    async fn has_event(&mut self, seen: &Value) -> bool {
        let event = self.get(format!("/api/events/{}", seen["event"].as_str().unwrap())).await;
        let has_points = |seen: &Value| {
            let mut rows = event["standings"].as_array().into_iter().flatten();
            let row = rows.find(|row| row["entrant"] == seen["entrant"]);
            row.is_some_and(|row| row["points"].as_f64() >= seen["points"].as_f64())
        };
        event["games"].as_u64() >= seen["games"].as_u64()
            && seen["standings"].as_array().unwrap().iter().all(has_points)
    }

    async fn answers_to(&self, message: Value) -> Vec<Value> {
        let mut socket = self.server.socket().await;
        socket.send(message).await;
        socket.drain().await
    }
}

/// How to come back with the token in a `joined` or an `entered`.
pub(super) fn return_after(seen: &Value) -> Value {
    match seen["type"].as_str() {
        Some("joined") => json!({"type": "join", "room": seen["room"], "token": seen["token"]}),
        _ => {
            json!({"type": "enter", "event": seen["event"], "token": seen["token"], "only_resume": true})
        }
    }
}
