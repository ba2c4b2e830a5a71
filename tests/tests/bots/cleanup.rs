//! Taking a load test's games out of a real store.

use std::process::Command;

use connect4_tests::{Server, WIN, command, eventually};
use serde_json::json;

use super::tool::{BINARY, Outcome, Tool};

const ADMIN: &str = "an-operators-secret-of-some-length";
const PEOPLE: &str = "--mix people --games 6 --think 20ms";

fn start_load(server: &Server, secret: Option<&str>, flags: &str) -> Tool {
    let mut load = Command::new(BINARY);
    load.args(["load", "--json", "--timeout", "60s", "--url", &server.ws_url()])
        .args(flags.split(' '));
    load.env_remove("CONNECT4_ADMIN_TOKEN").envs(secret.map(|it| ("CONNECT4_ADMIN_TOKEN", it)));
    Tool::spawn(&mut load)
}

/// A server on which two real people have played one game.
async fn server_in_use() -> Server {
    let server = Server::start(&["--admin-token", ADMIN]);
    server.table(json!({})).await.play(WIN).await;
    server
}

async fn until_games_are_stored(server: &Server) {
    let finished = async || server.metric("connect4_games_finished_total").await >= 12.0;
    eventually("games are stored", finished).await;
}

async fn assert_only_the_real_game_is_left(server: &Server) {
    let store = server.open_store();
    let rows = ["games", "chats", "seats WHERE player IS NOT NULL", "tallies"].map(|table| {
        let sql = format!("SELECT count(*) FROM {table}");
        store.query_row(&sql, [], |row| row.get::<_, i64>(0)).unwrap()
    });
    assert_eq!(rows, [1, 0, 0, 0]);
    let found = server.call("GET", "/admin/rooms?name=", ADMIN, json!(null)).await.json();
    assert_eq!(found["rooms"].as_array().unwrap().len(), 1, "{found}");
}

#[tokio::test]
async fn a_run_deletes_all_that_it_made_and_nothing_else() {
    let server = server_in_use().await;
    let flags = format!("{PEOPLE} --duration 3s --clean-up");
    let report = start_load(&server, Some(ADMIN), &flags).finish().await.passed();
    assert!(report["games_finished"].as_u64() > Some(0));
    assert!(report["clean_up"]["rooms_deleted"].as_u64() >= Some(6), "{report}");
    assert_only_the_real_game_is_left(&server).await;
}

#[tokio::test]
async fn an_operator_can_remove_what_a_killed_run_left() {
    let server = server_in_use().await;
    let tool = start_load(&server, None, &format!("{PEOPLE} --duration 1h"));
    until_games_are_stored(&server).await;
    drop(tool);
    eventually("the bots are gone", async || server.metric("connect4_sockets").await == 0.0).await;

    let manual = include_str!("../../../docs/reference/load.md");
    let recipe = manual.lines().find(|line| line.starts_with("connect4 admin")).unwrap();
    let recipe = recipe.replace("connect4 admin", "\"$0\" admin");
    let mut shell = Command::new("sh");
    shell.args(["-c", &recipe]).arg(command().get_program());
    shell.env("URL", format!("http://{}", server.address)).env("CONNECT4_ADMIN_TOKEN", ADMIN);
    let Outcome { status, err, .. } = Tool::spawn(&mut shell).finish().await;
    assert_eq!(status, Some(0), "{err}");
    assert_only_the_real_game_is_left(&server).await;
}

#[tokio::test]
async fn a_run_that_could_not_clean_up_does_not_begin() {
    let (guarded, open) = (Server::start(&["--admin-token", ADMIN]), Server::start(&[]));
    for (server, secret, words) in [
        (&guarded, None, "needs CONNECT4_ADMIN_TOKEN"),
        (&guarded, Some("another-secret-of-enough-length"), "refuses CONNECT4_ADMIN_TOKEN"),
        (&open, Some(ADMIN), "started without --admin-token"),
    ] {
        let outcome = start_load(server, secret, "--clean-up").finish().await;
        assert!(outcome.status == Some(1) && outcome.err.contains(words), "{outcome:?}");
        assert_eq!(server.metric("connect4_moves_total").await, 0.0);
    }
}

#[tokio::test]
async fn rooms_that_could_not_be_deleted_are_reported() {
    let mut server = server_in_use().await;
    let tool = start_load(&server, Some(ADMIN), &format!("{PEOPLE} --duration 1h --clean-up"));
    until_games_are_stored(&server).await;
    server.kill();
    tool.signal("INT");
    let outcome = tool.finish().await;
    assert!(outcome.status == Some(1) && outcome.err.contains("The clean-up left"), "{outcome:?}");
    assert_eq!(outcome.json()["clean_up"]["rooms_deleted"], 0);
}
