//! `load --find-capacity`. Limits that are counts keep these tests free of timing.

use std::process::Command;

use connect4_tests::Server;
use serde_json::Value;

use super::front::{Edit, Mock};
use super::tool::{BINARY, Tool, load};

const SEARCH: &str = "--find-capacity --think 20ms --duration 300ms --max-p99 1h";

fn tried(report: &Value) -> Vec<u64> {
    let trials = report["capacity"]["trials"].as_array().unwrap();
    trials.iter().map(|trial| trial["games"].as_u64().unwrap()).collect()
}

#[tokio::test]
async fn a_full_server_is_the_limit() {
    let server = Server::start(&["--store", "memory", "--max-sockets", "11"]);
    let report = load(&server.ws_url(), &format!("{SEARCH} --games 2")).await.passed();
    assert_eq!(tried(&report), [2, 4, 8, 6, 5]);
    let capacity = &report["capacity"];
    assert_eq!((&capacity["games"], &capacity["limit"]), (&5.into(), &"server".into()));
    assert_eq!(capacity["trials"][3]["failure"], "server_full");
    assert!(capacity["reason"].as_str().unwrap().contains("Raise the server's limits"));
    assert_eq!(report["settings"]["games"], 5, "the figures are those of the best trial");
}

#[tokio::test]
async fn a_limit_that_the_search_has_used_up_is_not_the_capacity() {
    let search = async |limit: &[&str]| {
        let server = Server::start(limit);
        let flags = "--find-capacity --idle --duration 300ms --games 2";
        let report = load(&server.ws_url(), flags).await.passed();
        assert_eq!(tried(&report), [2, 4, 8, 6, 5, 4]);
        assert_eq!(report["capacity"]["limit"], "unknown");
        assert!(report["capacity"]["reason"].as_str().unwrap().contains(limit[0]));
    };
    tokio::join!(
        search(&["--max-rooms", "6"]),
        search(&["--room-rate", "6/h", "--limit-exempt", "none"])
    );
}

#[tokio::test]
async fn a_limit_that_still_lets_the_best_size_pass_is_the_capacity() {
    let server = Server::start(&["--store", "memory", "--max-sockets", "9"]);
    let report = load(&server.ws_url(), &format!("{SEARCH} --games 2")).await.passed();
    assert_eq!(tried(&report), [2, 4, 8, 6, 5, 4]);
    let capacity = &report["capacity"];
    assert_eq!((&capacity["games"], &capacity["limit"]), (&4.into(), &"server".into()));
}

#[tokio::test]
async fn a_search_with_no_pause_is_warned_of() {
    let server = Server::start(&["--store", "memory"]);
    let flags = "--find-capacity --duration 300ms --max-p99 1h --max-games 1";
    let warnings = load(&server.ws_url(), flags).await.passed()["warnings"].to_string();
    assert!(warnings.contains("Give the search --think"), "{warnings}");
}

#[tokio::test]
async fn a_tool_that_runs_out_says_that_it_was_the_limit() {
    let server = Server::start(&["--store", "memory"]);
    let flags = format!("load --url {} {SEARCH} --games 16 --timeout 60s", server.ws_url());
    let script = format!("ulimit -n 64 && exec \"$0\" {flags}");
    let outcome = Tool::spawn(Command::new("sh").args(["-c", &script, BINARY])).finish().await;
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    assert!(outcome.out.contains("Capacity: 16 games. The tool was the limit"), "{}", outcome.out);
}

#[tokio::test]
async fn a_search_that_finds_no_limit_or_no_capacity_says_so() {
    let server = Server::start(&["--store", "memory"]);
    let search = async |flags| load(&server.ws_url(), &format!("{SEARCH} --games 2 {flags}")).await;
    let (easy, hopeless) = tokio::join!(search("--max-games 3"), search("--max-p50 1us"));
    let report = easy.passed();
    assert_eq!((tried(&report), &report["capacity"]["limit"]), (vec![2, 3], &"unknown".into()));
    assert_eq!((hopeless.status, tried(&hopeless.json())), (Some(1), vec![2, 1]));
    assert_eq!(hopeless.json()["capacity"]["games"], 0);
}

#[tokio::test]
async fn a_wrong_state_is_no_matter_of_capacity() {
    let lie: Edit = |_, mut frame| {
        if frame["type"] == "state" {
            frame["board"][0] = "1111111".into();
        }
        vec![frame]
    };
    let server = Server::start(&["--store", "memory"]);
    let outcome = load(&Mock::start(&server, lie).await.url, &format!("{SEARCH} --games 4")).await;
    outcome.failed("wrong_state", "`board`");
    assert_eq!(tried(&outcome.json()), [4]);
    // The mock has only the WebSocket.
    assert!(outcome.json()["warnings"].to_string().contains("/api/server could not be read"));
}

#[tokio::test]
async fn lost_data_is_no_matter_of_capacity() {
    let forgetful: Edit = |peer, mut frame| {
        if frame["type"] == "state" && !peer.entry["token"].is_null() {
            frame["version"] = 0.into();
        }
        vec![frame]
    };
    let server = Server::start(&["--store", "memory"]);
    let flags = "--find-capacity --think 20ms --duration 2s --max-p99 1h --games 2 --churn 100%";
    let outcome = load(&Mock::start(&server, forgetful).await.url, flags).await;
    outcome.failed("lost_state", "version 0 came after");
    outcome.failed("lost_state", "has the same --store");
    assert_eq!(tried(&outcome.json()), [2]);
}
