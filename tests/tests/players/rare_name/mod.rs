//! Holds `docs/reference/personal-data.md` against the product. A player leaves a rare name everywhere and
//! is erased, and then every route, every socket and every byte of the store is searched.
//!
//! A feature that keeps a name, or anything else of a player, adds its place to `places.rs`.

mod files;
mod places;
mod search;

use connect4_tests::eventually;

use super::*;

/// The start of all that the player types.
const RARE: &str = "Zebedee";
/// The key of the player who is erased, and that of a device which they link to it.
const KEY: &str = ADA;
const LINKED_KEY: &str = CY;

/// No socket answers a ping during a search, which is long on a busy machine.
const FLAGS: [&str; 4] = ["--admin-token", ADMIN, "--stall-timeout-s", "3600"];

on_both_stores!(is_gone_from_everywhere FLAGS, is_gone_after_crashes FLAGS);

/// What the player has left behind, and where.
struct Trail {
    rig: Rig,
    /// Each must be found before the erasure, which shows that its place is searched.
    texts: Vec<String>,
    rooms: Vec<String>,
    events: Vec<String>,
    /// The player's sockets, on the first node.
    own: Vec<Socket>,
    /// Everyone else's, on the last.
    others: Vec<Socket>,
}

async fn is_gone_from_everywhere(rig: Rig) {
    let mut trail = Trail::left_on(rig).await;
    let secrets = trail.secrets().await;
    trail.erase().await;
    for socket in &mut trail.own {
        assert_is_sent_away(socket).await;
    }
    trail.assert_has_none_of(&secrets).await;
    trail.assert_tokens_are_dead().await;
}

/// The first crash leaves names in the journal to be replayed, and the second cuts its wiping short.
async fn is_gone_after_crashes(rig: Rig) {
    let mut trail = Trail::left_on(rig).await;
    trail.rig.kill_and_restart();
    let secrets = trail.secrets().await;
    trail.erase().await;
    trail.rig.kill_and_restart();
    trail.assert_has_none_of(&secrets).await;
    trail.assert_tokens_are_dead().await;
}

impl Trail {
    async fn left_on(rig: Rig) -> Self {
        let (texts, rooms, events, own, others) = Default::default();
        let mut trail = Self { rig, texts, rooms, events, own, others };
        trail.visit_every_place().await;
        trail
    }

    /// A name or a line that is in no other place.
    fn rare_text(&mut self) -> String {
        self.texts.push(format!("{RARE}{:02}", self.texts.len()));
        self.texts.last().unwrap().clone()
    }

    /// All that must go, once the search has shown that it can find it.
    async fn secrets(&self) -> [String; 2] {
        let id = me(self.rig.nodes()[0], KEY, "").await["player"].as_str().unwrap().to_owned();
        let answers = self.answers().await;
        for text in self.texts.iter().chain([&id]) {
            assert!(answers.iter().any(|(_, it)| it.contains(text)), "nothing shows {text}");
        }
        for text in [RARE, &id] {
            assert!(self.rig.stores(text), "{text}");
            assert!(self.rig.is_on_postgres() || !self.files_with(text).is_empty(), "{text}");
        }
        [RARE.into(), id]
    }

    async fn erase(&self) {
        let erase = async || self.rig.nodes()[0].call("DELETE", "/api/me", KEY, Value::Null).await;
        eventually("the erasure is done", async || erase().await.status == 204).await;
    }

    async fn assert_has_none_of(&self, secrets: &[String]) {
        let is_clean = |text: &str| secrets.iter().all(|secret| !text.contains(secret));
        // The list of public rooms may be a second old.
        for node in self.rig.nodes() {
            let lobby = async || is_clean(node.get("/api/rooms").await.text());
            eventually("the lobby has no name", lobby).await;
        }
        for (source, answer) in self.answers().await {
            // Whoever shows a key is told its id.
            let answer = answer.replacen(&format!(r#"{{"player":"{}","rooms""#, secrets[1]), "", 1);
            assert!(is_clean(&answer), "{source}: {answer}");
        }
        for secret in secrets.iter().map(String::as_str).chain([KEY, LINKED_KEY]) {
            assert!(!self.rig.stores(secret) && !self.rig.logs().contains(secret), "{secret}");
            let what = format!("no file has {secret}");
            eventually(&what, async || self.files_with(secret).is_empty()).await;
        }
    }

    fn files_with(&self, secret: &str) -> Vec<String> {
        files::that_have(self.rig.nodes()[0].store_path().parent().unwrap(), &[secret])
    }

    async fn assert_tokens_are_dead(&self) {
        for given in self.own.iter().flat_map(|socket| &socket.history) {
            let Some(again) = search::return_after(given) else { continue };
            let refusal = device(self.rig.nodes()[1], KEY).await.refusal(again).await;
            assert!(["bad_token", "no_room"].contains(&&*refusal), "{given}: {refusal}");
        }
    }
}

/// It is told, and can then put the name nowhere.
async fn assert_is_sent_away(socket: &mut Socket) {
    for (entry, exit) in [("joined", "left"), ("entered", "event_left")] {
        let last = |socket: &Socket, kind| socket.history.iter().rposition(|it| it["type"] == kind);
        while last(socket, entry) > last(socket, exit) {
            socket.next().await;
        }
    }
    for kind in ["rename", "chat", "restart"] {
        let message = json!({"type": kind, "name": RARE, "text": RARE});
        assert_eq!(socket.refusal(message).await, "not_in_room");
    }
}
