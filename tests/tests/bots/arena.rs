//! `load --mix event`.

use std::process::Command;

use connect4_tests::{Server, eventually};
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::front::{self, Rewrite};
use super::tool::{BINARY, Outcome, Tool, load};

const ADMIN: &str = "an-operators-secret-of-some-length";

/// A busy machine may not have got as far as a second game.
async fn run_beyond_a_game(url: &str, flags: &str) -> Outcome {
    let run =
        async |time| load(url, &format!("--mix event --think 5ms --duration {time} {flags}")).await;
    let outcome = run("2s").await;
    let report = outcome.json();
    let counts = ["event_games", "standings_lists"].map(|it| &report["people"][it]);
    if report["errors"] == 0 && counts.contains(&&json!(0)) { run("30s").await } else { outcome }
}

#[tokio::test]
async fn entrants_play_game_after_game_by_any_rules() {
    let runs =
        ["--games 1 --start swap", "--games 1 --start balanced", "--games 6"].map(async |flags| {
            let server = Server::start(&["--store", "memory"]);
            let report = run_beyond_a_game(&server.ws_url(), flags).await.passed();
            let path = format!("/api/events/{}", report["event"].as_str().unwrap());
            let event = server.get(&path).await.json();
            assert_eq!(event["entrants"], 2 * report["settings"]["games"].as_u64().unwrap());
            assert!(event["finishing"] == true || event["status"] == "over", "{event}");
            for counted in ["event_games", "standings_lists"] {
                assert!(report["people"][counted].as_u64() > Some(0), "{report}");
            }
        });
    join_all(runs).await;
}

#[tokio::test]
async fn standings_that_do_not_follow_from_the_games_are_wrong() {
    fn each(list: &mut Value, change: fn(&mut Value)) {
        list.as_array_mut().into_iter().flatten().for_each(change);
    }
    fn rows(answer: &mut Value, change: fn(&mut Value)) {
        answer.get_mut("standings").into_iter().for_each(|rows| each(rows, change));
    }
    fn games(answer: &mut Value, change: fn(&mut Value)) {
        answer.get_mut("games").into_iter().for_each(|games| each(games, change));
    }
    let lies: [(&str, Rewrite); 3] = [
        ("and their games give", |it| {
            rows(it, |row| {
                [row["points"], row["won"], row["tied"]] = [json!(0), json!(0), json!(0)]
            })
        }),
        ("99 points for", |it| rows(it, |row| row["points"] = json!(99))),
        ("the event has None", |it| games(it, |game| game["result"] = json!(null))),
    ];
    let runs = lies.map(async |(words, lie)| {
        let server = Server::start(&["--store", "memory"]);
        let url = front::rewriting(&server, lie).await;
        run_beyond_a_game(&url, "--games 1 --timeout 4s").await.failed("wrong_standings", words);
    });
    join_all(runs).await;
}

#[tokio::test]
async fn an_arena_that_is_full_is_named() {
    let server = Server::start(&["--store", "memory", "--max-entrants", "3"]);
    load(&server.ws_url(), "--mix event --games 2").await.failed("event_full", "--max-entrants");
}

#[tokio::test]
async fn the_clean_up_deletes_the_event_and_its_games() {
    let server = Server::start(&["--admin-token", ADMIN]);
    let flags = "--mix event --games 2 --think 5ms --duration 1h --timeout 60s --clean-up";
    let mut command = Command::new(BINARY);
    command.args(["load", "--json", "--url", &server.ws_url()]).args(flags.split(' '));
    let tool = Tool::spawn(command.env("CONNECT4_ADMIN_TOKEN", ADMIN));
    let finished = async || server.metric("connect4_games_finished_total").await >= 2.0;
    eventually("games are stored", finished).await;
    tool.signal("INT");
    tool.finish().await.stopped();
    let left = "SELECT (SELECT count(*) FROM events) + (SELECT count(*) FROM games)";
    assert_eq!(server.open_store().query_row(left, [], |row| row.get(0)), Ok(0));
}
