use std::collections::BTreeSet;
use std::fs;

use connect4_tests::{Server, eventually};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{FULL, longest_game, whole};
use crate::bots::front::{Edit, Mock};
use crate::bots::tool::{Tool, load};

fn server() -> Server {
    Server::start(&["--store", "memory"])
}

fn file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    file
}

/// Runs one timed room, with a spectator and dropped links, and gives its report and first games.
async fn first_games(count: usize, flags: &str) -> (Value, Vec<Value>) {
    let server = server();
    let mock = Mock::start(&server, |_, frame| vec![frame]).await;
    let load = "--games 1 --spectators 1 --churn 3% --clock 600+2 --duration 1h";
    let tool = Tool::load(&mock.url, &format!("{load} {flags}"));
    let finished = async || server.metric("connect4_games_finished_total").await >= count as f64;
    eventually("the games are over", finished).await;
    tool.signal("INT");
    let report = tool.finish().await.stopped();
    assert_eq!(report["moves"].as_f64(), Some(server.metric("connect4_moves_total").await));
    let room = mock.entries.lock().unwrap()[1]["room"].as_str().unwrap().to_owned();
    let mut games = Vec::new();
    for game in 1..=count {
        games.push(server.get(&format!("/api/rooms/{room}/games/{game}")).await.json());
    }
    (report, games)
}

fn distinct(games: &[Value], pointer: &str) -> BTreeSet<String> {
    games.iter().map(|game| game.pointer(pointer).unwrap_or(&Value::Null).to_string()).collect()
}

#[tokio::test]
async fn random_games_pop_and_swap_on_the_board_that_was_asked_for() {
    let (report, games) = first_games(6, "--board 9x5 --pop-out --start swap --seed 2").await;
    let rules = whole(9, 5, true, "swap");
    assert_eq!((&report["settings"]["rules"], &games[0]["rules"]), (&rules, &rules));
    assert_eq!(distinct(&games, "/swapped").len(), 2);
    let moves = String::from_iter(distinct(&games, "/moves"));
    assert!(moves.contains('9') && moves.contains(char::is_lowercase), "{moves}");
}

#[tokio::test]
async fn scripts_tie_in_pop_outs_ways_and_lose_by_a_pop() {
    let scripts = file(&format!("{FULL}\n12ab12ab\n{FULL}a"));
    let flags = format!("--board 4x4 --pop-out --scripts {}", scripts.path().display());
    let games = first_games(3, &flags).await.1;
    let results = games.iter().map(|it| json!([it["result"]["reason"], it["result"]["winner"]]));
    assert_eq!(
        Value::from_iter(results),
        json!([["full", null], ["repetition", null], ["four", 2]])
    );
}

#[tokio::test]
async fn the_longest_game_is_followed_to_its_tie() {
    let scripts = file(longest_game().as_str());
    let flags = format!("--pop-out --scripts {}", scripts.path().display());
    assert_eq!(first_games(1, &flags).await.1[0]["result"]["reason"], "length");
}

#[tokio::test]
async fn balanced_games_follow_the_servers_openings() {
    let games = first_games(5, "--start balanced").await.1;
    let openings = BTreeSet::from_iter(games.iter().map(|it| &it["moves"].as_str().unwrap()[..6]));
    assert_eq!(openings.len(), 3);
}

#[tokio::test]
async fn people_seek_and_invite_by_the_rules() {
    let server = server();
    for rules in ["--board 8x8 --start swap", "--start balanced"] {
        let flags = format!("--mix people --games 4 --think 20ms --duration 1s {rules}");
        let report = load(&server.ws_url(), &flags).await.passed();
        assert_eq!(report["people"]["strangers"], 0);
    }
}

#[tokio::test]
async fn a_lie_about_the_rules_is_found() {
    fn without(mut frame: Value, field: &str) -> Vec<Value> {
        frame.as_object_mut().unwrap().remove(field);
        vec![frame]
    }
    let lies: [(&str, &str, Edit); 5] = [
        ("--board 7x7", "`rules`", |_, it| without(it, "rules")),
        ("--start balanced", "`opening` 0, not 4 to 8", |_, it| without(it, "opening")),
        ("--start balanced", "`opening` 4, not 6", |_, mut it| {
            if it["game"] == 2 {
                it["opening"] = json!(4);
            }
            vec![it]
        }),
        ("--start swap", "its seat in game", |peer, it| {
            let is_swap = peer.earlier.last().is_some_and(|last| last["turn"] == 2);
            if it["type"] == "joined" && is_swap { vec![] } else { vec![it] }
        }),
        ("--start balanced --clock 600+0", "`clock`", |_, mut it| {
            if it["turn"] == 1 {
                it["clock"]["running"] = json!(1);
            }
            vec![it]
        }),
    ];
    for (rules, words, lie) in lies {
        let server = server();
        let mock = Mock::start(&server, lie).await;
        let tool = Tool::load(&mock.url, &format!("--games 1 --duration 1h {rules}"));
        // A lie during the set-up ends the run, and a later one only its room.
        let rooms =
            || mock.entries.lock().unwrap().iter().filter(|it| it["type"] == "create").count();
        eventually("the lie is found", async || rooms() > 1 || tool.has_reported()).await;
        tool.signal("INT");
        tool.finish().await.failed("wrong_state", words);
    }
}

#[tokio::test]
async fn files_of_other_rules_are_refused_before_the_run() {
    let server = server();
    let flags = "--games 1 --think 20ms --duration 1s";
    let old = load(&server.ws_url(), &format!("{flags} --board 9x7 --start swap")).await;
    let (old, first_release) =
        (file(&old.out), file(include_str!("../../../fixtures/load-report-1.json")));
    let [old, first_release] = [&old, &first_release].map(|it| it.path().display());
    let scripts = file("44d");
    let scripts = scripts.path().display();
    for (more, status, words) in [
        (format!("--baseline {old}"), 1, "its games are 9 × 7, swap rule, not 7 × 6"),
        (format!("--pop-out --baseline {first_release}"), 1, "are 7 × 6, not 7 × 6 PopOut"),
        (format!("--scripts {scripts}"), 1, "line 1: move 3 is illegal: 'd' is a pop"),
        (format!("--scripts {scripts} --start balanced"), 2, "begin on an empty board"),
    ] {
        let outcome = load(&server.ws_url(), &format!("{flags} {more}")).await;
        assert_eq!((outcome.status, &*outcome.out), (Some(status), ""));
        assert!(outcome.err.contains(words), "{outcome:?}");
    }
    let same =
        format!("load --url {} {flags} --board 9x7 --start swap --baseline {old}", server.ws_url());
    let text = Tool::start(&same).finish().await.out;
    assert!(text.contains("9 × 7, swap rule\n") && text.contains("Baseline"), "{text}");
}
