//! `load --stages`.

use connect4_tests::{Server, eventually};
use serde_json::{Value, json};

use super::tool::{Tool, load};

fn column(report: &Value, field: &str) -> Value {
    report["stages"].as_array().unwrap().iter().map(|stage| stage[field].clone()).collect()
}

#[tokio::test]
async fn the_server_sees_each_stages_games_come_and_go() {
    let server = Server::start(&["--store", "memory"]);
    let stages = "200ms:6,3s:6,200ms:2,3s:2,0s:4,1h:4";
    let tool = Tool::load(&server.ws_url(), &format!("--stages {stages} --think 20ms"));
    for sockets in [12.0, 4.0, 8.0] {
        let are_open = async || server.metric("connect4_sockets").await == sockets;
        eventually(&format!("{sockets} sockets are open"), are_open).await;
    }
    tool.signal("INT");
    let report = tool.finish().await.stopped();
    assert_eq!(report["settings"]["stages"], stages);
    assert_eq!(column(&report, "games"), json!([6, 6, 2, 2, 4, 4]));
    assert_eq!(column(&report, "from_games"), json!([0, 6, 6, 2, 2, 4]));
    let (sockets, moves) = (column(&report, "sockets"), column(&report, "moves"));
    assert_eq!(json!([sockets[1], sockets[5]]), json!([12, null]));
    let moves = moves.as_array().unwrap().iter().map(|moves| moves.as_f64().unwrap());
    assert_eq!(moves.sum::<f64>(), server.metric("connect4_moves_total").await);
}

#[tokio::test]
async fn every_mix_ramps_up_and_down_to_nothing() {
    let runs = ["", "--mix people", "--mix event"].map(async |mix| {
        let server = Server::start(&["--store", "memory"]);
        let flags = format!("--stages 200ms:0,1s:4,1s:4,1s:0 --think 30ms {mix}");
        let report = load(&server.ws_url(), &flags).await.passed();
        assert_eq!(column(&report, "errors"), json!([0, 0, 0, 0]));
        assert_eq!(report["player_minutes"], 0.267, "{mix}");
        assert_eq!(report["stages"][0]["moves"], 0, "{mix}");
    });
    futures_util::future::join_all(runs).await;
}

#[tokio::test]
async fn a_limit_that_a_ramp_reaches_is_charged_to_its_stage() {
    let server =
        Server::start(&["--store", "memory", "--max-sockets", "6", "--limit-exempt", "none"]);
    let outcome = load(&server.ws_url(), "--stages 0s:1,1s:1,0s:6,2s:6 --think 100ms").await;
    outcome.failed("server_full", "Raise the server's limits");
    let (errors, report) = (column(&outcome.json(), "errors"), outcome.json());
    assert!(
        errors[1] == 0 && errors[3] != 0 && report["duration_s"].as_f64() >= Some(3.0),
        "{report}"
    );
}
