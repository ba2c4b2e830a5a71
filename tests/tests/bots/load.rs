//! Runs of `load` that go well.

use std::fs;
use std::io::Write;
use std::process::Command;

use connect4_tests::{Server, TIE, WIN, eventually};
use serde_json::Value;

use super::front::{self, Edit, Mock};
use super::tool::{BINARY, Tool, load};
use crate::endings::stay_down;

const MOVES: &str = "connect4_moves_total";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Runs one room until it has finished three games, and gives their moves.
async fn first_games(flags: &str) -> Vec<String> {
    let server = Server::start(&["--store", "memory"]);
    let mock = Mock::start(&server, |_, frame| vec![frame]).await;
    let tool = Tool::load(&mock.url, &format!("--games 1 --duration 1h {flags}"));
    let finished = async || server.metric("connect4_games_finished_total").await >= 3.0;
    eventually("three games are over", finished).await;
    tool.signal("INT");
    tool.finish().await.stopped();
    let room = mock.entries.lock().unwrap()[1]["room"].as_str().unwrap().to_owned();
    let mut games = Vec::new();
    for game in 1..=3 {
        let game = server.get(&format!("/api/rooms/{room}/games/{game}")).await.json();
        games.push(game["moves"].as_str().unwrap().to_owned());
    }
    games
}

#[tokio::test]
async fn the_report_agrees_with_the_server() {
    let server = Server::start(&[]);
    let scripts = concat!(env!("CARGO_MANIFEST_DIR"), "/../bots/examples/scripts.txt");
    let flags = "--games 4 --spectators 2 --churn 50% --clock 600+1 --think 5ms --duration 3s --threads 2 --timeout 60s";
    let mut command = Command::new(BINARY);
    command.args(["load", "--json", "--url", &server.ws_url(), "--scripts", scripts]);
    let report = Tool::spawn(command.args(flags.split(' '))).finish().await.passed();

    let moves = number(&report["moves"]) + number(&report["clock_check"]["moves"]);
    assert_eq!(moves, server.metric(MOVES).await);
    assert_eq!(
        number(&report["games_finished"]),
        server.metric("connect4_games_finished_total").await
    );
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(report["versions"], serde_json::json!({"tool": version, "server": version}));
    assert!(report["date"].as_str().is_some_and(|date| date > "2025" && date.ends_with('Z')));
    for counted in ["games_finished", "moves_per_s", "resumes", "spectator_states"] {
        assert!(number(&report[counted]) > 0.0, "{counted}");
    }
    let latency =
        ["p50", "p90", "p99", "p999", "max"].map(|key| number(&report["latency_ms"][key]));
    assert!(latency[0] > 0.0 && latency.is_sorted(), "{latency:?}");
    let buckets = report["histogram"].as_array().unwrap().iter();
    assert_eq!(
        buckets.map(|bucket| number(&bucket["count"])).sum::<f64>(),
        number(&report["moves"])
    );
}

#[tokio::test]
async fn a_seed_decides_the_games() {
    let games =
        tokio::join!(first_games("--seed 7"), first_games("--seed 7"), first_games("--seed 8"));
    assert_eq!(games.0, games.1);
    assert_ne!(games.0, games.2);
}

#[tokio::test]
async fn scripts_are_played_in_order_and_an_opening_is_finished() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("\u{feff}# games\r\n{TIE}\r\n\r\n4 4 5 5 6 6 7\r\n1,7,1\r\n"))
        .unwrap();
    let games = first_games(&format!("--scripts {}", file.path().display())).await;
    assert_eq!(games[..2], [TIE, WIN]);
    assert!(games[2].starts_with("171") && games[2].len() >= 7, "{games:?}");
}

#[tokio::test]
async fn a_fixed_rate_accounts_for_every_move_that_was_due() {
    let server = Server::start(&["--store", "memory"]);
    let report = load(&server.ws_url(), "--games 4 --rate 50 --duration 2s").await.passed();
    assert_eq!(number(&report["moves"]) + number(&report["moves_missed"]), 100.0);
}

#[tokio::test]
async fn a_stall_is_charged_to_every_move_that_fell_due_in_it() {
    let server = Server::start(&["--store", "memory"]);
    let tool = Tool::load(&server.ws_url(), "--games 1 --rate 100 --duration 1h");
    eventually("play begins", async || server.metric(MOVES).await > 0.0).await;
    server.signal("STOP");
    stay_down(1).await;
    server.signal("CONT");
    let caught_up = server.metric(MOVES).await + 80.0;
    eventually("the backlog is played", async || server.metric(MOVES).await >= caught_up).await;
    tool.signal("INT");

    let report = tool.finish().await.stopped();
    let slow = report["histogram"].as_array().unwrap().iter();
    let slow = slow.filter(|bucket| number(&bucket["up_to_ms"]) > 200.0);
    assert!(slow.map(|bucket| number(&bucket["count"])).sum::<f64>() >= 50.0, "{report}");
}

#[tokio::test]
async fn thinking_and_ramping_up_hold_moves_back() {
    let server = Server::start(&["--store", "memory"]);
    let flags = "--games 2 --think 100ms --ramp-up 2s --duration 1s";
    let report = load(&server.ws_url(), flags).await.passed();
    assert!(number(&report["setup_s"]) >= 2.0);
    assert!(number(&report["moves"]) <= 2.0 * 11.0, "{report}");
    assert!(number(&report["moves"]) < server.metric(MOVES).await, "the ramp-up is not counted");
}

#[tokio::test]
async fn idle_sockets_answer_pings_and_move_once_at_the_end() {
    let server = Server::start(&["--store", "memory", "--stall-timeout-s", "6"]);
    let tool = Tool::load(&server.ws_url(), "--idle --games 10 --spectators 1 --duration 8s");
    eventually("all are open", async || server.metric("connect4_sockets").await == 30.0).await;
    assert_eq!(tool.finish().await.passed()["moves"], 0);
    assert_eq!(server.metric(MOVES).await, 10.0);
}

#[tokio::test]
async fn opponents_go_to_different_urls() {
    let server = Server::start(&["--store", "memory"]);
    let first = Mock::start(&server, |_, frame| vec![frame]).await;
    let second = Mock::start(&server, |_, frame| vec![frame]).await;
    let flags = "--games 1 --spectators 2 --think 100ms --duration 1s";
    load(&first.url, &format!("--url {} {flags}", second.url)).await.passed();
    let types = |mock: Mock| {
        Vec::from_iter(mock.entries.lock().unwrap().iter().map(|it| it["type"].clone()))
    };
    assert_eq!(types(first), ["create", "watch"]);
    assert_eq!(types(second), ["join", "watch"]);
}

#[tokio::test]
async fn wss_needs_a_trusted_certificate() {
    let server = Server::start(&["--store", "memory"]);
    let ((url, certificate), (_, stranger)) =
        (front::tls(&server).await, front::tls(&server).await);
    let trusting = async |certificate| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, certificate).unwrap();
        let flags = format!(
            "load --json --url {url} --games 2 --churn 5% --think 5ms --duration 1s --timeout 60s"
        );
        let mut command = Command::new(BINARY);
        command.args(flags.split(' ')).env("SSL_CERT_FILE", file.path()).env_remove("SSL_CERT_DIR");
        Tool::spawn(&mut command).finish().await
    };
    trusting(stranger).await.failed("tls", "SSL_CERT_FILE");
    assert!(number(&trusting(certificate).await.passed()["moves"]) > 0.0);
}

#[tokio::test]
async fn thresholds_decide_the_exit_status() {
    let server = Server::start(&["--store", "memory"]);
    let run = async |flags| {
        load(&server.ws_url(), &format!("--games 1 --think 100ms --duration 1s {flags}")).await
    };
    let (met, missed) = tokio::join!(
        run("--max-p50 1h --max-p99 1h --max-latency 1h --min-rate 0.01"),
        run("--max-p50 1us --max-p99 1us --max-latency 1us --min-rate 1e8"),
    );
    assert_eq!(met.passed()["thresholds"].as_array().unwrap().len(), 4);
    assert_eq!((missed.status, &missed.json()["errors"]), (Some(1), &0.into()));
    assert!(missed.err.contains("Failed: 0 errors, 4 thresholds missed"), "{missed:?}");
}

#[tokio::test]
async fn ctrl_c_still_prints_and_writes_the_report() {
    let server = Server::start(&["--store", "memory"]);
    let page = tempfile::NamedTempFile::new().unwrap();
    let (url, path) = (server.ws_url(), page.path().display());
    let tool = Tool::start(&format!(
        "load --url {url} --games 2 --duration 1h --timeout 60s --report {path}"
    ));
    eventually("play begins", async || server.metric(MOVES).await > 20.0).await;
    tool.signal("INT");

    let outcome = tool.finish().await;
    assert_eq!(outcome.status, Some(1));
    for part in ["Latency    p50 ", "■", "Failed: 0 errors (interrupted)"] {
        assert!(outcome.out.contains(part), "{}", outcome.out);
    }
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("Moves a second over time") && page.contains("Latency over time"));
    assert!(!["src=", "href=", "url(", "<script"].iter().any(|outside| page.contains(outside)));
}

#[tokio::test]
async fn ctrl_c_does_not_wait_for_a_stalled_server_and_says_what_it_left() {
    let server = Server::start(&["--store", "memory"]);
    let stall: Edit = |peer, frame| {
        if peer.sent.iter().any(|it| it["type"] == "move") { vec![] } else { vec![frame] }
    };
    let mock = Mock::start(&server, stall).await;
    let flags = format!("--games 2 --duration 1h --timeout 1h --metrics-url {}", server.ws_url());
    let tool = Tool::load(&mock.url, &flags);
    eventually("both games await a state", async || server.metric(MOVES).await == 2.0).await;
    server.signal("STOP");
    tool.signal("INT");
    let warnings = tool.finish().await.json()["warnings"].to_string();
    assert!(warnings.contains("2 games still awaited a state"), "{warnings}");
}

#[tokio::test]
async fn the_tool_raises_its_own_file_limit() {
    let server = Server::start(&["--store", "memory"]);
    let limited = async |kind| {
        let flags = format!(
            "load --json --url {} --games 40 --think 1s --duration 1s --timeout 60s",
            server.ws_url()
        );
        let script = format!("ulimit {kind} 64 && exec \"$0\" {flags}");
        Tool::spawn(Command::new("sh").args(["-c", &script, BINARY])).finish().await
    };
    limited("-Sn").await.passed();
    limited("-n").await.failed("out_of_files", "the limit is 64 Raise the hard limit");
}

#[tokio::test]
async fn ctrl_c_at_a_terminal_leaves_no_progress_line() {
    let server = Server::start(&["--store", "memory"]);
    let line = format!(
        "exec {BINARY} load --url {} --games 1 --think 20ms --duration 1h",
        server.ws_url()
    );
    let mut terminal = Command::new("script");
    terminal.args(["-qec", &line, "/dev/null"]).env("TERM", "xterm");
    let (keys, mut keyboard) = std::io::pipe().unwrap();
    let tool = Tool::spawn(terminal.stdin(keys));
    // These moves take two seconds at least, and progress is shown each second.
    eventually("a while has passed", async || server.metric(MOVES).await > 100.0).await;
    keyboard.write_all(b"\x03").unwrap();

    let screen = tool.finish().await.out;
    let (live, report) = screen.split_once("Server ").unwrap();
    assert!(live.contains("moves/s") && report.contains("(interrupted)"), "{screen:?}");
    // The echo comes at the start of the one line that was used, which is then erased.
    assert!(
        live.contains("\r^C") && !live.contains('\n') && live.ends_with("\r\x1b[K"),
        "{live:?}"
    );
}
