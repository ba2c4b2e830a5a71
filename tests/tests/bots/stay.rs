//! `play --stay`: a bot that is always there.

use std::process::Command;

use connect4_tests::{PATIENCE, Server, Socket, eventually};
use serde_json::{Value, json};

use super::engines::{SOUND, Script};
use super::play::{Doorway, exchange};
use super::tool::{BINARY, Tool};

fn stay(url: &str, engine: &str, flags: &str) -> Tool {
    let mut command = Command::new(BINARY);
    command.args(["play", "--stay", "--url", url, "--move-time", "60s", "--engine", engine]);
    Tool::spawn(command.args(flags.split_whitespace()))
}

async fn waiting_rooms(server: &Server) -> Vec<Value> {
    let lobby = server.get("/api/rooms").await.json();
    lobby["rooms"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["status"] == "waiting")
        .cloned()
        .collect()
}

/// Joins the room that a bot keeps open, once there is one.
async fn challenge(server: &Server) -> Socket {
    eventually("a room is open", async || !waiting_rooms(server).await.is_empty()).await;
    let listing = waiting_rooms(server).await.remove(0);
    assert_eq!(listing["bots"], json!([true, false]));
    server.enter(json!({"type": "join", "room": listing["room"], "name": "Ada"})).await
}

#[tokio::test]
async fn it_plays_several_people_takes_rematches_and_leaves_nobody_waiting() {
    let server = Server::start(&["--store", "memory", "--limit-exempt", "none"]);
    let script = Script::new(SOUND);
    let bot = stay(&server.ws_url(), &script.command(), "--name Lefty --clock 600+5");
    let (mut ada, mut bo) = (challenge(&server).await, challenge(&server).await);
    assert_eq!(ada.state["clock"]["initial_s"], 600);
    assert_eq!(exchange(&mut bo, 7).await, "171");
    assert_eq!(exchange(&mut ada, 4).await, "141");

    ada.act(json!({"type": "resign"})).await;
    let room = ada.room();
    assert_eq!(bot.line(&format!("{room}: Lefty wins ")).await, "by resignation. Moves: 141");
    ada.send(json!({"type": "restart"})).await;
    assert_eq!(ada.until(|state| state["game"] == 2).await["bots"], json!([false, true]));
    assert_eq!(exchange(&mut ada, 2).await, "21");

    let mut cy = challenge(&server).await;
    eventually("another room is open", async || waiting_rooms(&server).await.len() == 1).await;
    let open = waiting_rooms(&server).await[0]["room"].as_str().unwrap().to_owned();
    bot.line(&format!("Waiting in room http://{}/r/{open}", server.address)).await;
    bot.signal("TERM");
    assert_eq!(bot.finish().await.status, Some(0));
    for (person, winner) in [(&mut ada, json!(1)), (&mut bo, json!(2)), (&mut cy, Value::Null)] {
        assert_eq!(
            person.until(|state| state["status"] == "over").await["result"]["winner"],
            winner
        );
    }
    assert_eq!(server.get(&format!("/api/rooms/{open}")).await.status, 404);
    assert_eq!(script.survivors(), [""; 0]);
}

#[tokio::test]
async fn two_that_stay_never_meet() {
    let server = Server::start(&["--store", "memory"]);
    let _bots = ["easy", "hard"].map(|level| stay(&server.ws_url(), level, ""));
    eventually("both wait", async || waiting_rooms(&server).await.len() == 2).await;
    assert_eq!(server.get("/api/server").await.json()["seeking"], 0);
    assert_eq!(server.get("/api/rooms").await.json()["rooms"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn it_waits_for_a_server_plays_through_a_crash_and_outlives_its_rooms() {
    let mut server = Server::start(&[]);
    let doorway = Doorway::closed().await;
    let bot = stay(&doorway.url, "easy", "--script 1212121");
    eventually("it has tried twice", async || doorway.knocks() >= 2).await;
    doorway.lead_to(&server);
    let mut ada = challenge(&server).await;
    assert_eq!(exchange(&mut ada, 7).await, "171");
    eventually("another room is open", async || waiting_rooms(&server).await.len() == 1).await;
    let open = waiting_rooms(&server).await[0]["room"].as_str().unwrap().to_owned();
    bot.line(&format!("Waiting in room {}/r/{open}", doorway.site)).await;

    server.restart();
    let mut ada = server.resume(&ada.joined).await;
    doorway.lead_to(&server);
    assert_eq!(exchange(&mut ada, 7).await, "17171");
    assert_eq!(challenge(&server).await.room(), open);

    let admin = "the-secret-of-the-operator";
    let emptied = Server::start(&["--store", "memory", "--admin-token", admin]);
    doorway.lead_to(&emptied);
    server.kill();
    eventually("a room is open", async || !waiting_rooms(&emptied).await.is_empty()).await;
    let closed = waiting_rooms(&emptied).await[0]["room"].as_str().unwrap().to_owned();
    let closing =
        emptied.call("DELETE", &format!("/admin/rooms/{closed}"), admin, Value::Null).await;
    assert_eq!(closing.status, 204);
    assert_eq!(exchange(&mut challenge(&emptied).await, 7).await, "171");
}

#[tokio::test]
async fn someone_who_does_not_move_gives_way_to_the_next() {
    let server = Server::start(&["--store", "memory"]);
    let _bot = stay(&server.ws_url(), "easy", "--opponents 1 --patience 1s");
    let mut idler = challenge(&server).await;
    challenge(&server).await;
    let state = server.get(&format!("/api/rooms/{}", idler.room())).await.json();
    assert_eq!(state["result"], json!({"winner": null, "reason": "abandoned", "line": []}));
    idler.until(|state| state["players"][0]["connected"] == false).await;
}

#[tokio::test]
async fn someone_who_has_left_a_finished_game_gives_way_to_the_next() {
    let server = Server::start(&["--store", "memory"]);
    let _bot = stay(&server.ws_url(), "easy", "--opponents 1");
    // A bot that waited a minute for each of them would outlast the test's patience.
    let visits = async {
        for _ in 0..3 {
            challenge(&server).await.act(json!({"type": "resign"})).await;
        }
    };
    tokio::time::timeout(PATIENCE, visits).await.unwrap();
}

#[tokio::test]
async fn after_its_own_crash_it_returns_to_the_games_of_its_key() {
    let server = Server::start(&["--store", "memory"]);
    let start =
        || stay(&server.ws_url(), "easy", "--script 1212121 --key the-key-of-a-bot-that-stays");
    let bot = start();
    let mut ada = challenge(&server).await;
    assert_eq!(exchange(&mut ada, 7).await, "171");

    let twin = start();
    twin.line("Waiting in room").await;
    twin.signal("TERM");
    let outcome = twin.finish().await;
    assert!(!outcome.out.contains("Back in") && outcome.err.is_empty(), "{outcome:?}");

    drop(bot);
    ada.until(|state| state["players"][0]["connected"] == false).await;
    let bot = start();
    assert_eq!(bot.line(&format!("Back in room http://{}/r/", server.address)).await, ada.room());
    assert_eq!(exchange(&mut ada, 7).await, "17171");
    challenge(&server).await;
}

#[tokio::test]
async fn an_engine_that_crashes_costs_one_game() {
    let server = Server::start(&["--store", "memory"]);
    let script =
        Script::new(&SOUND.replace("echo", "[ \"$moves\" = 17 ] && echo oops >&2 && exit 1; echo"));
    let bot = stay(&server.ws_url(), &script.command(), "");
    let mut ada = challenge(&server).await;
    ada.until(|state| state["turn"] == 2).await;
    ada.send(json!({"type": "move", "column": 7})).await;
    let result = ada.until(|state| state["status"] == "over").await["result"].clone();
    assert_eq!(result, json!({"winner": 2, "reason": "resign", "line": []}));
    ada.send(json!({"type": "restart"})).await;
    ada.until(|state| state["game"] == 2).await;
    assert_eq!(exchange(&mut ada, 3).await, "31");
    bot.signal("INT");
    let outcome = bot.finish().await;
    assert!(
        outcome.err.contains("Given \"17\", its engine crashed (exit status: 1).\n  | oops"),
        "{outcome:?}"
    );
}
