//! All that a server will tell anyone about a trail's rooms and events.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::*;

impl Trail {
    /// Each answer, after what was asked.
    pub(super) async fn answers(&self) -> Vec<(String, String)> {
        // The last node is the one that has not done the erasing.
        let (node, mut answers) = (self.rig.nodes()[1], Vec::new());
        for path in self.paths().await {
            let secrets: &[&str] = match &path {
                it if it.contains("/admin") => &[ADMIN],
                it if it.contains("/me") => &[BO, KEY],
                _ => &[BO],
            };
            for secret in secrets {
                let reply = node.call("GET", &path, secret, Value::Null).await;
                assert!(reply.status < 500, "{path}: {}", reply.text());
                answers.push((path.clone(), reply.head + &String::from_utf8_lossy(&reply.body)));
            }
        }
        for message in self.messages() {
            let mut socket = node.socket().await;
            socket.send(message.clone()).await;
            answers.push((message.to_string(), json!(socket.drain().await).to_string()));
        }
        answers
    }

    /// The routes are read from the server's description, and the pages from its source, so a new one
    /// is searched with no change here.
    async fn paths(&self) -> BTreeSet<String> {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../server/src/api/http");
        let mut paths = routes_in(&source);
        let document = self.rig.nodes()[1].get("/api/openapi.json").await.json();
        paths.extend(document["paths"].as_object().unwrap().keys().cloned());
        assert!(paths.contains("/r/{room}") && paths.contains("/api/events/{event}"), "{paths:?}");
        // No text can be found in a PNG. It shows what the SVG beside it does.
        paths.retain(|path| !path.ends_with(".png"));
        let games = ["1".into(), "2".into()];
        for (name, values) in [
            ("{room}", &self.rooms[..]),
            ("{event}", &self.events),
            ("{code}", &self.events),
            ("{game}", &games),
        ] {
            let fill =
                |path: &String| Vec::from_iter(values.iter().map(|it| path.replace(name, it)));
            paths = paths.iter().flat_map(fill).collect();
        }
        // The operator's search takes a part of a name, and of a line.
        paths.into_iter().map(|path| format!("{path}?name=bede&chat=bede")).collect()
    }

    /// Every way of looking on, and the way back into everyone else's seats and entries.
    fn messages(&self) -> Vec<Value> {
        let watch = self.rooms.iter().map(|room| json!({"type": "watch", "room": room}));
        let walls = self.rooms.chunks(20).map(|rooms| json!({"type": "wall", "rooms": rooms}));
        let follow = self.events.iter().map(|event| json!({"type": "follow", "event": event}));
        let back = self.others.iter().flat_map(|socket| &socket.history).filter_map(return_after);
        watch.chain(walls).chain(follow).chain(back).chain([json!({"type": "lobby"})]).collect()
    }
}

/// How to come back with the token in a message, if it has one.
pub(super) fn return_after(given: &Value) -> Option<Value> {
    let (token, kind) = (given["token"].as_str()?, given["type"].as_str()?);
    Some(match kind {
        "joined" => json!({"type": "join", "room": given["room"], "token": token}),
        _ => json!({"type": "enter", "event": given["event"], "token": token}),
    })
}

fn routes_in(path: &Path) -> BTreeSet<String> {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.flat_map(|entry| routes_in(&entry.unwrap().path())).collect();
    }
    let source = fs::read_to_string(path).unwrap();
    let literal = |rest: &str| Some(rest.trim_start().strip_prefix('"')?.split('"').next()?.into());
    source.split(".route(").skip(1).filter_map(literal).collect()
}
