//! A server that lies fails the run. One that only does what the protocol allows passes.

use connect4_tests::{Server, WIN};
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::front::{Edit, Mock, Peer};
use super::tool::{Outcome, load};

/// One room plays `WIN` over and over through a mock.
async fn run(edit: Edit, flags: &str) -> Outcome {
    let server = Server::start(&["--store", "memory"]);
    let mock = Mock::start(&server, edit).await;
    let scripts = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&scripts, WIN).unwrap();
    let scripts = scripts.path().display();
    load(&mock.url, &format!("--games 1 --duration 2s --think 1ms --scripts {scripts} {flags}"))
        .await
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
    peer.entry["type"] == "watch"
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
    let runs = lies.map(async |(words, lie)| run(lie, "").await.failed("wrong_state", words));
    join_all(runs).await;
}

#[tokio::test]
async fn a_rematch_without_the_new_seat_is_wrong() {
    let lie: Edit = |peer, frame| {
        if frame["type"] == "joined" && !peer.earlier.is_empty() { vec![] } else { vec![frame] }
    };
    run(lie, "").await.failed("wrong_state", "its seat in game 2");
}

#[tokio::test]
async fn a_lie_to_a_spectator_alone_is_found() {
    let lie: Edit = |peer, mut frame| {
        if is_spectator(peer) && frame["type"] == "state" && frame["moves"] != "" {
            frame["board"][0] = json!("2222222");
        }
        vec![frame]
    };
    run(lie, "--spectators 1").await.failed("wrong_state", "a spectator in room");
}

#[tokio::test]
async fn an_old_state_after_a_new_one_is_reordered() {
    let lie: Edit = |peer, frame| {
        if frame["moves"] == "445" { vec![frame, earlier(peer, "44")] } else { vec![frame] }
    };
    run(lie, "").await.failed("reordered_state", "version 4 came after version 5");
}

#[tokio::test]
async fn a_state_that_one_player_never_gets_is_lost() {
    let lie: Edit = |peer, frame| {
        if peer.entry["type"] == "create" && frame["moves"] == "4" { vec![] } else { vec![frame] }
    };
    run(lie, "--timeout 4s").await.failed("lost_state", "Bot A did not get \"4\"");
}

#[tokio::test]
async fn a_spectator_left_on_an_old_state_has_lost_one() {
    let lie: Edit = |peer, frame| {
        if is_spectator(peer) && peer.earlier.len() > 1 { vec![] } else { vec![frame] }
    };
    let outcome = run(lie, "--spectators 2 --timeout 4s").await;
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
    run(lie, "--churn 100%").await.failed("lost_state", "goes back to \"\" in game 1 from \"4\"");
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
    let report = run(legal, "--spectators 2 --churn 10%").await.passed();
    assert!(report["games_finished"].as_u64() > Some(0));
}
