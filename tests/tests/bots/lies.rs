//! A server that lies fails the run. One that only does what the protocol allows passes.

use std::sync::Mutex;

use connect4_tests::{Server, WIN, eventually};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::front::{Edit, Mock, Peer};
use super::tool::{Outcome, Tool, load};

const PEOPLE: &str = "--mix people --games 4 --think 30ms --duration 3s";

fn server() -> Server {
    Server::start(&["--store", "memory"])
}

/// One room plays `WIN` over and over. The file must outlast the run's start.
fn one_room(mock: &Mock, flags: &str) -> (Tool, NamedTempFile) {
    let scripts = NamedTempFile::new().unwrap();
    std::fs::write(&scripts, WIN).unwrap();
    let flags = format!("--games 1 --scripts {} {flags}", scripts.path().display());
    (Tool::load(&mock.url, &flags), scripts)
}

/// Lies to the players of one room, until the tool has given that room up for another.
async fn until_caught(server: &Server, lie: Edit, flags: &str) -> Outcome {
    let mock = Mock::start(server, lie).await;
    let (tool, _scripts) = one_room(&mock, &format!("--think 1ms --duration 1h {flags}"));
    let rooms = || mock.entries.lock().unwrap().iter().filter(|it| it["type"] == "create").count();
    eventually("the tool opens a second room", async || rooms() > 1).await;
    tool.signal("INT");
    tool.finish().await
}

async fn run(server: &Server, edit: Edit, flags: &str) -> Outcome {
    let (tool, _scripts) = one_room(&Mock::start(server, edit).await, flags);
    tool.finish().await
}

/// A run that ends by itself, and so checks the spectators' last states.
async fn run_a_game(edit: Edit, flags: &str) -> Outcome {
    let server = server();
    let play_for =
        async |time| run(&server, edit, &format!("{flags} --think 5ms --duration {time}")).await;
    let outcome = play_for("1s").await;
    // A busy machine may not have got as far as the lie.
    let is_too_short = outcome.status == Some(0) && outcome.json()["games_finished"] == 0;
    if is_too_short { play_for("20s").await } else { outcome }
}

/// Quick people play through a mock. They need a server to themselves, or would meet strangers.
async fn run_people(edit: Edit, flags: &str) -> Outcome {
    let server = server();
    load(&Mock::start(&server, edit).await.url, &format!("{PEOPLE} {flags}")).await
}

fn without(frame: Value, kind: &str) -> Vec<Value> {
    if frame["type"] == kind { vec![] } else { vec![frame] }
}

/// Sets the field at `pointer` in the state with these moves.
fn forge(mut frame: Value, moves: &str, pointer: &str, value: Value) -> Vec<Value> {
    if frame["moves"] == moves {
        *frame.pointer_mut(pointer).unwrap() = value;
    }
    vec![frame]
}

fn earlier(peer: &Peer, moves: &str) -> Value {
    peer.earlier.iter().rfind(|frame| frame["moves"] == moves).unwrap().clone()
}

fn is_spectator(peer: &Peer) -> bool {
    peer.sent.iter().any(|frame| frame["type"] == "watch")
}

#[tokio::test]
async fn a_wrong_field_is_named() {
    let lies: [(&str, Edit); 10] = [
        ("`moves`", |_, it| forge(it, "44", "/moves", json!("45"))),
        ("`moves`", |_, it| forge(it, "44", "/moves", json!("445"))),
        ("`board`", |_, it| forge(it, "44", "/board/0", json!("1......"))),
        ("`turn`", |_, it| forge(it, "44", "/turn", json!(2))),
        ("`room`", |_, it| forge(it, "44", "/room", json!("22222222"))),
        ("`status`", |_, it| forge(it, WIN, "/status", json!("playing"))),
        ("`result`", |_, it| forge(it, WIN, "/result/winner", json!(2))),
        ("`result`", |_, it| forge(it, WIN, "/result/line/0", json!([3, 1]))),
        ("`players`", |_, it| forge(it, WIN, "/players/0/wins", json!(0))),
        ("two different positions", |_, it| forge(it, "44", "/version", json!(3))),
    ];
    let server = server();
    let runs = lies.map(async |(words, lie)| {
        until_caught(&server, lie, "").await.failed("wrong_state", words)
    });
    join_all(runs).await;
}

#[tokio::test]
async fn a_rematch_without_the_new_seat_is_wrong() {
    let lie: Edit = |peer, frame| {
        if frame["type"] == "joined" && !peer.earlier.is_empty() { vec![] } else { vec![frame] }
    };
    until_caught(&server(), lie, "").await.failed("wrong_state", "its seat in game 2");
}

#[tokio::test]
async fn a_lie_to_a_spectator_alone_is_found() {
    let lie: Edit = |peer, mut frame| {
        if is_spectator(peer) && frame["type"] == "state" && frame["moves"] != "" {
            frame["board"][0] = json!("2222222");
        }
        vec![frame]
    };
    run_a_game(lie, "--spectators 1").await.failed("wrong_state", "a spectator in room");
}

#[tokio::test]
async fn an_old_state_after_a_new_one_is_reordered() {
    let lie: Edit = |peer, frame| {
        if frame["moves"] == "445" { vec![frame, earlier(peer, "44")] } else { vec![frame] }
    };
    until_caught(&server(), lie, "")
        .await
        .failed("reordered_state", "version 4 came after version 5");
}

#[tokio::test]
async fn a_state_that_one_player_never_gets_is_lost() {
    let lie: Edit = |peer, frame| {
        if peer.entry["type"] == "create" && frame["moves"] == "4" { vec![] } else { vec![frame] }
    };
    until_caught(&server(), lie, "--timeout 4s")
        .await
        .failed("lost_state", "Bot A did not get \"4\"");
}

#[tokio::test]
async fn a_spectator_left_on_an_old_state_has_lost_one() {
    let lie: Edit = |peer, frame| {
        if is_spectator(peer) && peer.earlier.len() > 1 { vec![] } else { vec![frame] }
    };
    let outcome = run_a_game(lie, "--spectators 2 --timeout 4s").await;
    outcome.failed("lost_state", "2 of 2 spectators never got the last state");
}

#[tokio::test]
async fn a_move_that_is_gone_after_a_resume_is_lost() {
    let lie: Edit = |peer, frame| {
        if peer.entry["token"].is_null() {
            vec![frame]
        } else {
            forge(frame, "4", "/moves", json!(""))
        }
    };
    until_caught(&server(), lie, "--churn 100%")
        .await
        .failed("lost_state", "goes back to \"\" in game 1 from \"4\"");
}

#[tokio::test]
async fn repeats_skips_by_spectators_and_unknown_things_are_allowed() {
    let legal: Edit = |peer, mut frame| {
        if frame["type"] != "state" {
            return vec![frame];
        }
        // A rematch follows each result at once, so this is never the last state.
        if is_spectator(peer) && frame["status"] == "over" {
            return vec![];
        }
        frame["novelty"] = json!(true);
        let mut again = frame.clone();
        again["spectators"] = json!(99);
        vec![frame, json!({"type": "novelty"}), again]
    };
    let report = run_a_game(legal, "--spectators 2 --churn 10%").await.passed();
    assert!(report["games_finished"].as_u64() > Some(0));
}

#[tokio::test]
async fn a_wrong_clock_is_named() {
    const FIRST: &str = "/clock/remaining_ms/0";
    const SECOND: &str = "/clock/remaining_ms/1";
    let lies: [(&str, Edit); 6] = [
        // Before the clocks start.
        ("seat 1 599000 ms, not 600000", |_, it| forge(it, "4", FIRST, json!(599_000))),
        // More than the increment is gained, or more than the turn is charged.
        ("seat 1 602100 ms, not", |_, it| forge(it, "445", FIRST, json!(602_100))),
        ("seat 1 400000 ms, not", |_, it| forge(it, "445", FIRST, json!(400_000))),
        // The running clock is ahead of what it started from, or far behind.
        ("seat 2 600100 ms, not", |_, it| forge(it, "445", SECOND, json!(600_100))),
        ("seat 2 400000 ms, not", |_, it| forge(it, "445", SECOND, json!(400_000))),
        // A clock that stands is not the same for everyone.
        ("seat 1", |peer, mut it| {
            if is_spectator(peer) && it["moves"] == "445" {
                it["clock"]["remaining_ms"][0] =
                    json!(it["clock"]["remaining_ms"][0].as_u64().unwrap() - 5);
            }
            vec![it]
        }),
    ];
    let flags = "--clock 600+2 --spectators 1 --think 30ms --duration 2s";
    let server = server();
    join_all(
        lies.map(async |(words, lie)| run(&server, lie, flags).await.failed("wrong_clock", words)),
    )
    .await;
}

#[tokio::test]
async fn a_clock_that_never_runs_is_wrong_and_one_that_does_is_right() {
    let frozen: Edit = |_, mut frame| {
        if frame["type"] == "state" {
            frame["clock"]["remaining_ms"] = json!([600_000, 600_000]);
        }
        vec![frame]
    };
    let flags = "--clock 600+0 --think 650ms --duration 5s";
    let server = server();
    let (lie, truth) =
        tokio::join!(run(&server, frozen, flags), run(&server, |_, frame| vec![frame], flags));
    lie.failed("wrong_clock", "charges 0 ms for a turn of");
    truth.passed();
}

#[tokio::test]
async fn a_clock_that_never_runs_is_found_with_no_thinking_too() {
    fn show(mut frame: Value, gains: u64) -> Vec<Value> {
        if let Some(initial_s) = frame["clock"]["initial_s"].as_u64() {
            let gain_s = gains * frame["clock"]["increment_s"].as_u64().unwrap();
            let ply = frame["moves"].as_str().unwrap().len() as u64;
            let shown = |turns: u64| (initial_s + turns.saturating_sub(1) * gain_s) * 1000;
            frame["clock"]["remaining_ms"] = json!([shown(ply.div_ceil(2)), shown(ply / 2)]);
        }
        vec![frame]
    }
    let server = server();
    let with = async |edit, clock| {
        run(&server, edit, &format!("--clock {clock} --rate 20 --duration 1s")).await
    };
    let (frozen, hidden_by_the_increment, only_gaining, truth) = tokio::join!(
        with(|_, frame| show(frame, 0), "600+0"),
        with(|_, frame| show(frame, 0), "600+1"),
        with(|_, frame| show(frame, 1), "600+2"),
        with(|_, frame| vec![frame], "600+0"),
    );
    for lie in [frozen, hidden_by_the_increment, only_gaining] {
        lie.failed("wrong_clock", "the check of the clocks");
    }
    assert!(truth.passed()["clock_check"]["moves"].as_u64() >= Some(4));
}

#[tokio::test]
async fn chat_that_is_changed_or_lost_is_found() {
    let changed: Edit = |_, mut frame| {
        if frame["type"] == "chat" {
            frame["text"] = json!("Something else");
        }
        vec![frame]
    };
    let doubled: Edit = |_, mut frame| {
        if frame["type"] == "chat_log" {
            let lines = frame["lines"].as_array_mut().unwrap();
            lines.extend(lines.last().cloned());
        }
        vec![frame]
    };
    let (doubled, changed, unsent, unkept) = tokio::join!(
        run_people(doubled, "--churn 100%"),
        run_people(changed, ""),
        run_people(|_, frame| without(frame, "chat"), "--timeout 4s"),
        run_people(|_, frame| without(frame, "chat_log"), "--timeout 4s --churn 100%"),
    );
    doubled.failed("wrong_chat", "twice");
    changed.failed("wrong_chat", "Something else");
    unsent.failed("lost_chat", "did not get");
    unkept.failed("lost_chat", "did not get");
}

#[tokio::test]
async fn a_wrong_lobby_is_found() {
    fn listing(room: &Value) -> Value {
        json!({"room": room, "status": "waiting", "players": [null, null], "spectators": 0})
    }
    fn list(frame: Value, rooms: Vec<Value>) -> Vec<Value> {
        vec![if frame["type"] == "lobby" {
            json!({"type": "lobby", "rooms": rooms})
        } else {
            frame
        }]
    }
    let exposing: Edit = |peer, frame| {
        static PRIVATE: Mutex<Option<Value>> = Mutex::new(None);
        let mut private = PRIVATE.lock().unwrap();
        if frame["type"] == "state" && peer.sent.iter().any(|sent| sent["type"] == "create") {
            *private = Some(listing(&frame["room"]));
        }
        list(frame, private.iter().cloned().collect())
    };
    let lies: [(&str, Edit); 3] = [
        ("the private room", exposing),
        ("room 22222222 twice", |_, it| list(it, vec![listing(&json!("22222222")); 2])),
        ("101 rooms", |_, it| list(it, vec![listing(&json!("22222222")); 101])),
    ];
    join_all(lies.map(async |(words, lie)| run_people(lie, "").await.failed("wrong_lobby", words)))
        .await;
}

#[tokio::test]
async fn every_ping_must_get_one_pong() {
    let doubled: Edit = |_, it| if it["type"] == "pong" { vec![it.clone(), it] } else { vec![it] };
    let server = server();
    let mock = Mock::start(&server, |_, frame| without(frame, "pong")).await;
    let (doubled, unanswered) = tokio::join!(
        run_people(doubled, ""),
        load(&mock.url, "--mix people --games 1 --timeout 3s --duration 6s")
    );
    doubled.failed("protocol", "a pong came with no ping");
    unanswered.failed("timeout", "a ping was not answered");
}

#[tokio::test]
async fn a_quick_match_that_only_one_hears_of_is_lost() {
    let lie: Edit = |peer, frame| {
        let has_waited =
            peer.earlier.iter().any(|it| it["status"] == "waiting" && it["quick"] == true);
        if has_waited && frame["status"] == "playing" { vec![] } else { vec![frame] }
    };
    run_people(lie, "--timeout 4s").await.failed("lost_state", "only one of the two");
}

#[tokio::test]
async fn spectators_who_come_and_go_are_checked_too() {
    let wrong: Edit = |peer, mut frame| {
        if is_spectator(peer) && frame["type"] == "state" {
            frame["board"][0] = json!("2222222");
        }
        vec![frame]
    };
    let stuck: Edit = |peer, frame| {
        let has_a_state = peer.earlier.iter().any(|it| it["type"] == "state");
        if is_spectator(peer) && has_a_state { without(frame, "state") } else { vec![frame] }
    };
    let (wrong, stuck) = tokio::join!(run_people(wrong, ""), run_people(stuck, "--timeout 4s"));
    wrong.failed("wrong_state", "a spectator in room");
    stuck.failed("lost_state", "spectator");
}

#[tokio::test]
async fn a_move_that_only_the_opponent_saw_before_an_outage_must_outlast_it() {
    let lie: Edit = |peer, frame| {
        let outage = json!({"type": "error", "code": "unavailable", "message": ""});
        match (frame["moves"] == "445", peer.entry["type"] == "create") {
            (false, _) => vec![frame],
            (true, _) if !peer.entry["token"].is_null() => {
                let mut before = frame;
                (before["moves"], before["turn"]) = (json!("44"), json!(1));
                (before["version"], before["board"][5]) = (json!(4), json!("...1..."));
                vec![before]
            }
            (true, true) => vec![outage],
            (true, false) => vec![frame, outage],
        }
    };
    let outcome = until_caught(&server(), lie, "--resume").await;
    outcome.failed("lost_state", "version 4 came after version 5");
    assert!(outcome.json()["outages"]["games_lost"].as_u64() > Some(0));
}
