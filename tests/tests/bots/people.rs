//! `load --mix people`.

use std::sync::Mutex;

use connect4_tests::{Server, eventually};
use serde_json::{Value, json};

use super::front::{Edit, Mock};
use super::tool::{Tool, load};

/// Plays until so many games are over, and gives the report.
async fn play_games(server: &Server, games: f64, flags: &str) -> Value {
    let flags = format!("--mix people --games 8 --think 30ms --duration 1h {flags}");
    let tool = Tool::load(&server.ws_url(), &flags);
    let finished = async || server.metric("connect4_games_finished_total").await >= games;
    eventually("the games are over", finished).await;
    tool.signal("INT");
    tool.finish().await.stopped()
}

#[tokio::test]
async fn people_do_a_bit_of_everything() {
    let server = Server::start(&[]);
    let report = play_games(&server, 40.0, "--churn 5%").await;
    let people = &report["people"];
    for counted in
        "quick_matches invites rematches chat_lines spectator_visits lobby_lists receipt_pings"
            .split(' ')
    {
        assert!(people[counted].as_u64() > Some(0), "{counted}: {people}");
    }
    assert_eq!(people["strangers"], 0);
    assert!(report["resumes"].as_u64() > Some(0) && report["spectator_states"].as_u64() > Some(0));
    let keyless = "SELECT count(*) FROM finished_games WHERE player_1 IS NULL OR player_2 IS NULL";
    assert_eq!(server.open_store().query_row(keyless, [], |row| row.get(0)), Ok(0));
}

#[tokio::test]
async fn the_servers_cpu_time_is_given_by_the_player_minute() {
    let server = Server::start(&["--store", "memory"]);
    // A second address of the one process must not count it twice.
    let flags =
        format!("--url {} --mix people --games 3 --think 100ms --duration 2s", server.ws_url());
    let report = load(&server.ws_url(), &flags).await.passed();
    let number = |pointer| report.pointer(pointer).and_then(Value::as_f64).unwrap();
    assert!((number("/player_minutes") - number("/duration_s") / 10.0).abs() < 0.002, "{report}");
    let cpu_s = number("/server/cpu_s");
    assert!(cpu_s > 0.0 && cpu_s < server.metric("process_cpu_seconds_total").await, "{report}");
    let product = number("/server/cpu_ms_per_player_minute") * number("/player_minutes") / 1000.0;
    assert!((product / cpu_s - 1.0).abs() < 0.1, "{report}");
}

#[tokio::test]
async fn sockets_say_what_the_pages_say() {
    /// The types of what each socket had sent whenever it got a state, and whether all had an `id`.
    static SAID: Mutex<Vec<(String, bool)>> = Mutex::new(Vec::new());
    let listen: Edit = |peer, frame| {
        if frame["type"] == "state" {
            let types = Vec::from_iter(peer.sent.iter().filter_map(|it| it["type"].as_str()));
            SAID.lock()
                .unwrap()
                .push((types.join(" "), peer.sent.iter().all(|it| it["id"].is_u64())));
        }
        vec![frame]
    };
    let server = Server::start(&["--store", "memory"]);
    let mock = Mock::start(&server, listen).await;
    for (pings, between) in [("on", " ping "), ("off", " ")] {
        let flags = format!("--mix people --games 4 --think 30ms --duration 1s --pings {pings}");
        let report = load(&mock.url, &flags).await.passed();
        let said = std::mem::take(&mut *SAID.lock().unwrap());
        for opening in ["lobby hello create move", "lobby hello quick move", "hello join move"] {
            let opening = opening.replace(' ', between);
            assert!(said.iter().any(|(types, _)| types.starts_with(&opening)), "{opening}");
        }
        assert!(said.iter().all(|(_, has_ids)| *has_ids));
        assert_eq!(report["people"]["receipt_pings"] == 0, pings == "off");
    }
}

#[tokio::test]
async fn a_silence_is_met_with_a_ping_unless_that_is_off() {
    let server = Server::start(&["--store", "memory"]);
    let idle_pings = async |flags| {
        let flags = format!("--mix people --games 2 --think 1h --duration 6s {flags}");
        let report = load(&server.ws_url(), &flags).await.json();
        assert_eq!(report["errors"], 0);
        report["people"]["idle_pings"].as_u64().unwrap()
    };
    let (on, off) =
        tokio::join!(idle_pings("--clock 10800+0"), idle_pings("--clock 10799+0 --pings receipts"));
    assert!(on > 0 && off == 0, "{on} and {off}");
}

#[tokio::test]
async fn a_server_with_no_chat_and_names_of_its_own_passes() {
    let server = Server::start(&["--store", "memory", "--chat", "off", "--names", "generated"]);
    assert_eq!(play_games(&server, 12.0, "").await["people"]["chat_lines"], 0);
}

#[tokio::test]
async fn a_real_person_is_met_only_at_their_own_clock_and_then_let_go() {
    let server = Server::start(&["--store", "memory"]);
    let clock = json!({"initial_s": 180, "increment_s": 2});
    let mut person = server.enter(json!({"type": "quick", "name": "Ada", "clock": clock})).await;
    assert_eq!(play_games(&server, 8.0, "").await["people"]["strangers"], 0);
    assert_eq!(play_games(&server, 24.0, "--clock 180+2").await["people"]["strangers"], 1);

    let ended = person.until(|state| state["status"] == "over").await;
    assert_eq!(ended["result"], json!({"winner": null, "reason": "abandoned", "line": []}));
    assert_eq!(ended["moves"], "");
}
