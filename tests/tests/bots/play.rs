//! `play`: one bot, against another or against a person.

use std::net::SocketAddr;
use std::process::Command;
use std::sync::{Arc, Mutex};

use connect4_bots::{Client, Error};
use connect4_tests::{PATIENCE, Server, Socket, TIE};
use serde_json::{Value, json};
use tokio::io::copy_bidirectional;

use super::engines::Script;
use super::front::{Mock, connect, serve};
use super::tool::{BINARY, Tool};
use crate::silent_link::SilentLink;

/// An address that stays the same, for servers that come back on another port.
pub(super) struct Doorway {
    pub(super) url: String,
    pub(super) site: String,
    /// Where it leads, and how many connections have come.
    inside: Arc<Mutex<(Option<SocketAddr>, usize)>>,
}

impl Doorway {
    pub(super) async fn closed() -> Self {
        let inside = Arc::<Mutex<(Option<SocketAddr>, usize)>>::default();
        let shared = inside.clone();
        let address = serve(move |mut tcp| {
            let (behind, knocks) = &mut *shared.lock().unwrap();
            *knocks += 1;
            let behind = behind.ok_or(std::io::ErrorKind::NotConnected);
            async move { copy_bidirectional(&mut tcp, &mut connect(behind?).await?).await }
        });
        let address = address.await;
        Self { url: format!("ws://{address}/ws"), site: format!("http://{address}"), inside }
    }

    pub(super) fn lead_to(&self, server: &Server) {
        self.inside.lock().unwrap().0 = Some(server.address);
    }

    pub(super) fn knocks(&self) -> usize {
        self.inside.lock().unwrap().1
    }
}

pub(super) fn bot(server: &Server, flags: &str) -> Tool {
    Tool::start(&format!("play --url {} {flags}", server.ws_url()))
}

/// The last line of a bot that must have ended well.
pub(super) async fn ending(bot: Tool) -> String {
    let outcome = bot.finish().await;
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    outcome.out.lines().last().unwrap().to_owned()
}

/// Plays a move, and waits for the bot's answer.
pub(super) async fn exchange(person: &mut Socket, column: u8) -> Value {
    let ply = |state: &Value| state["moves"].as_str().unwrap().len();
    let seat = person.joined["seat"].clone();
    let before = ply(&person.until(|state| state["turn"] == seat).await);
    person.send(json!({"type": "move", "column": column})).await;
    person.until(|state| ply(state) == before + 2).await["moves"].clone()
}

#[tokio::test]
async fn a_bot_that_is_stopped_resigns_or_closes_its_room() {
    let server = Server::start(&["--store", "memory"]);
    let mut person = server.enter(json!({"type": "create"})).await;
    let playing = bot(&server, &format!("--room {}", person.room()));
    exchange(&mut person, 4).await;
    playing.signal("INT");
    assert_eq!(playing.finish().await.status, Some(1));
    let result = &person.until(|state| state["status"] == "over").await["result"];
    assert_eq!(json!([result["winner"], result["reason"]]), json!([1, "resign"]));

    let waiting = bot(&server, "--create");
    let room = waiting.line(&format!("In room http://{}/r/", server.address)).await;
    waiting.signal("TERM");
    waiting.finish().await;
    assert_eq!(server.get(&format!("/api/rooms/{room}")).await.status, 404);
}

#[tokio::test]
async fn a_system_with_no_source_of_randomness_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [source, library] = ["none.c", "none.so"].map(|name| folder.path().join(name));
    let failing = "#include <errno.h>
        long getrandom(void *to, long length, int flags) { errno = EIO; return length ? -1 : 0; }";
    std::fs::write(&source, failing).unwrap();
    let built =
        Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&library, &source]).status();
    assert!(built.unwrap().success());
    let server = Server::start(&["--store", "memory"]);
    for arguments in ["play", "load", "match easy easy"] {
        let mut command = Command::new(BINARY);
        command.args(arguments.split(' ')).args(["--url", &server.ws_url()]);
        let outcome = Tool::spawn(command.env("LD_PRELOAD", &library)).finish().await;
        assert!(outcome.status == Some(1) && outcome.err.contains("no source of"), "{outcome:?}");
    }
}

#[tokio::test]
async fn two_scripted_bots_meet_in_a_quick_match() {
    let server = Server::start(&["--store", "memory"]);
    for bot in [(); 2].map(|()| bot(&server, &format!("--script {TIE}"))) {
        assert_eq!(ending(bot).await, format!("A draw on a full board. Moves: {TIE}"));
    }
}

#[tokio::test]
async fn an_invite_link_is_enough_and_perfect_wins_from_the_first_seat() {
    let server = Server::start(&["--store", "memory"]);
    let host = bot(&server, "--create --level perfect --seed 1");
    let link = host.line("In room ").await;
    assert!(link.starts_with(&format!("http://{}/r/", server.address)));
    let guest = Tool::start(&format!("play --room {link} --seed 2 --name Bo"));
    assert_eq!(host.line("Game 1: ").await, "Bot (perfect) against Bo");
    for bot in [host, guest] {
        assert!(ending(bot).await.starts_with("Bot (perfect) wins with four in a row"));
    }
}

#[tokio::test]
async fn a_bot_declines_a_draw_accepts_a_reset_and_plays_past_its_script() {
    let server = Server::start(&["--store", "memory"]);
    let mut person = server.enter(json!({"type": "create", "name": "Ada"})).await;
    let bot = bot(&server, &format!("--room {} --script 1717", person.room().to_uppercase()));
    assert_eq!(exchange(&mut person, 4).await, "47");

    let version = person.state["version"].as_u64().unwrap();
    person.send(json!({"type": "draw"})).await;
    let declined = person.until(|state| state["version"] == version + 2).await;
    assert_eq!((&declined["offer"], &declined["result"]), (&Value::Null, &Value::Null));

    person.send(json!({"type": "restart"})).await;
    person.until(|state| state["game"] == 2).await;
    exchange(&mut person, 1).await;
    exchange(&mut person, 1).await;
    assert_eq!(exchange(&mut person, 1).await, "171711", "the level blocks");

    person.send(json!({"type": "resign"})).await;
    assert_eq!(ending(bot).await, "Bot (medium) wins by resignation. Moves: 171711");
}

#[tokio::test]
async fn a_bot_plays_on_after_a_crash_and_claims_an_abandoned_game() {
    let mut server = Server::start(&["--grace-s", "3"]);
    let doorway = Doorway::closed().await;
    doorway.lead_to(&server);
    let mut person = server.enter(json!({"type": "create"})).await;
    let bot =
        Tool::start(&format!("play --url {} --room {} --script 1212", doorway.url, person.room()));
    assert_eq!(exchange(&mut person, 1).await, "12");

    server.restart();
    let mut person = server.resume(&person.joined).await;
    doorway.lead_to(&server);
    assert_eq!(exchange(&mut person, 1).await, "1212");

    drop(person);
    assert_eq!(ending(bot).await, "Bot (medium) wins, as the opponent left. Moves: 1212");
}

#[tokio::test]
async fn a_link_that_dies_in_silence_is_noticed_and_a_quiet_one_is_kept() {
    let server = Server::start(&["--store", "memory"]);
    let link = SilentLink::to(server.address).await;
    let url = format!("ws://{}/ws", link.address);
    let mut person = server.enter(json!({"type": "create"})).await;
    let _bot = Tool::start(&format!("play --url {url} --room {} --script 1212", person.room()));
    assert_eq!(exchange(&mut person, 1).await, "12");
    let mut quiet = Client::connect(&server.ws_url()).await.unwrap();
    let mut cut_off = Client::connect(&url).await.unwrap();

    link.fall_silent();
    person.until(|state| state["players"][1]["connected"] == false).await;
    link.recover();
    tokio::select! {
        biased;
        heard = quiet.recv() => panic!("a quiet link gave {heard:?}"),
        heard = tokio::time::timeout(PATIENCE, cut_off.recv()) => {
            assert!(matches!(heard, Ok(Err(Error::Lost(_)))), "{heard:?}");
        }
    }
    assert_eq!(exchange(&mut person, 1).await, "1212");
    quiet.create("Still here").await.unwrap();
}

#[tokio::test]
async fn a_bot_that_cannot_play_says_why() {
    let server = Server::start(&["--store", "memory"]);
    let full = server.table(json!({})).await;
    for (flags, status, words) in [
        (&*format!("--room {}", full.room), 1, "room_full"),
        ("--room 22222222", 1, "Check the room code"),
        ("--room 1234", 2, "8 letters and digits"),
        ("--script 48", 2, "move 2 is '8'"),
        ("--engine hrad", 1, "the engine (hrad) cannot be run"),
        ("--engine false --stay", 1, "(false) cannot be run. Before any answer, it crashed"),
        ("--key short", 1, "--key must have 22 to 128 characters"),
        ("--stay --create", 2, "cannot be used with"),
        ("--level godlike", 2, "random, easy, medium, hard and perfect"),
    ] {
        let outcome = bot(&server, flags).finish().await;
        assert!(outcome.status == Some(status) && outcome.err.contains(words), "{outcome:?}");
    }
}

#[tokio::test]
async fn an_engine_is_asked_once_for_a_position_and_a_stale_answer_is_never_played() {
    let server = Server::start(&["--store", "memory"]);
    let script = Script::new(
        r#"while read -r line; do
             echo "$line" >> asked; leftmost
             case $moves in ?) until [ -e "go$moves" ]; do sleep 0.02; done; column=$moves ;; esac
             echo $column
           done"#,
    );
    let clock = json!({"initial_s": 420, "increment_s": 0});
    let mut person = server.enter(json!({"type": "create", "clock": clock})).await;
    let link = format!("http://{}/r/{}", server.address, person.room());
    let arguments = ["play", "--room", &link, "--move-time", "60s", "--engine", &script.command()];
    let bot = Tool::spawn(Command::new(BINARY).args(arguments));
    assert_eq!(person.until(|state| state["turn"] == 1).await["bots"], json!([false, true]));

    person.send(json!({"type": "move", "column": 5})).await;
    script.until_it_wrote("asked", 2).await;
    person.send(json!({"type": "restart"})).await;
    person.until(|state| state["game"] == 2).await;
    script.touch("go5");
    person.send(json!({"type": "move", "column": 6})).await;
    script.until_it_wrote("asked", 3).await;
    person.send(json!({"type": "draw"})).await;
    person.until(|state| state["declined"].is_object()).await;
    script.touch("go6");
    assert_eq!(person.until(|state| state["turn"] == 1).await["moves"], "66");

    person.send(json!({"type": "resign"})).await;
    assert_eq!(ending(bot).await, "Bot wins by resignation. Moves: 66");
    let asked = [("", 60_000), ("5", 19_950), ("6", 19_950)];
    let asked = asked.map(|(moves, time)| format!(r#"{{"moves": "{moves}", "time_ms": {time}}}"#));
    assert_eq!(script.lines("asked"), asked);
    assert_eq!(script.survivors(), [""; 0]);
}

#[tokio::test]
async fn a_key_makes_a_bot_the_same_player_in_every_run() {
    let server = Server::start(&["--store", "memory"]);
    let key = "the-secret-key-of-the-bot";
    let mut person = server.enter(json!({"type": "create"})).await;
    let flags = format!("--room {} --key {key} --script 1717", person.room());
    let first_run = bot(&server, &flags);
    assert_eq!(exchange(&mut person, 4).await, "47");
    drop(first_run);
    let second_run = bot(&server, &flags);
    assert_eq!(exchange(&mut person, 4).await, "4747");
    person.send(json!({"type": "resign"})).await;
    ending(second_run).await;
    assert_eq!(server.call("GET", "/api/me", key, Value::Null).await.json()["record"]["won"], 1);
}

#[tokio::test]
async fn two_bots_that_ask_for_a_rated_game_get_one() {
    let server = Server::start(&["--store", "memory"]);
    let keys = ["the-secret-key-of-one-bot", "the-secret-key-of-another"];
    let bots = keys.map(|key| bot(&server, &format!("--rated --key {key} --script 1717171")));
    for bot in bots {
        ending(bot).await;
    }
    let mut ratings = Vec::new();
    for key in keys {
        let own = server.call("GET", "/api/me", key, Value::Null).await.json()["ratings"][0].take();
        assert_eq!(own["bot"], true);
        ratings.push(own["rating"].as_i64().unwrap());
    }
    ratings.sort_unstable();
    assert_eq!(ratings, [1338, 1662]);
}

#[tokio::test]
async fn a_bot_gives_up_a_room_that_is_gone_without_a_word() {
    let server = Server::start(&["--store", "memory"]);
    let forgetful = Mock::start(&server, |peer, frame| {
        if peer.sent.iter().any(|it| it["type"] == "move") {
            return vec![json!({"type": "error", "code": "no_room", "message": "It is gone."})];
        }
        vec![frame]
    })
    .await;
    let mut person = server.enter(json!({"type": "create"})).await;
    let bot = Tool::start(&format!("play --url {} --room {}", forgetful.url, person.room()));
    exchange(&mut person, 4).await;
    let outcome = bot.finish().await;
    assert!(outcome.status == Some(1) && outcome.err.contains("It is gone."), "{outcome:?}");
}
