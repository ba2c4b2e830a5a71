//! Nothing that a player typed is lost, or said twice.

use connect4_tests::{Server, Socket, Table, WIN};
use serde_json::{Value, json};

use super::on_both_stores;

on_both_stores! {
    the_players_lines_follow_the_first_state: [],
    a_repeated_line_is_said_once: [],
}

/// What came after `joined` and the first state.
async fn log(mut socket: Socket) -> Value {
    socket.drain().await;
    socket.history[2].clone()
}

async fn the_players_lines_follow_the_first_state([first, second]: [&Server; 2]) {
    let mut table = Table::across(first, second, json!({})).await;
    let mut spectator = second.watch(&table.room).await;
    assert!(spectator.drain().await.iter().all(|message| message["type"] != "chat_log"));
    spectator.act(json!({"type": "chat", "text": "not kept"})).await;
    for number in 1..=52 {
        let speaker = if number % 2 == 1 { &mut table.host } else { &mut table.guest };
        speaker.act(json!({"type": "chat", "text": format!("line {number}")})).await;
    }
    assert_eq!(table.host.state["version"], 2);
    table.play(WIN).await;
    table.restart().await;

    for socket in [first.resume(&table.guest.joined).await, second.resume(&table.host.joined).await]
    {
        let log = log(socket).await;
        assert_eq!(
            (&log["type"], log["lines"].as_array().unwrap().len()),
            (&json!("chat_log"), 50)
        );
        assert_eq!(log["lines"][0], json!({"name": "Ada", "seat": 2, "text": "line 3"}));
    }
}

async fn a_repeated_line_is_said_once([first, second]: [&Server; 2]) {
    let mut table = Table::across(first, second, json!({})).await;
    let line = |id: u32| json!({"type": "chat", "text": format!("line {id}"), "line_id": id});
    table.host.act(line(1)).await;
    let mut again = second.resume(&table.host.joined).await;
    again.act(line(1)).await;
    again.act(line(2)).await;
    for text in ["line 1", "line 2"] {
        assert_eq!(table.guest.expect("chat").await["text"], text);
    }
}

#[tokio::test]
async fn chat_outlasts_a_kill() {
    let mut server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.guest.act(json!({"type": "chat", "text": "brb 🙂"})).await;
    server.restart();
    let kept = log(server.resume(&table.host.joined).await).await;
    assert_eq!(kept["lines"], json!([{"name": "Bo", "seat": 2, "text": "brb 🙂"}]));
}

#[tokio::test]
async fn text_with_nothing_visible_is_blank() {
    let server = Server::start(&[]);
    for blank in [
        "\u{200b}",
        "\u{3164}",
        "\u{2800} \u{feff}",
        "\u{115f}\u{1160}",
        "\u{ad}\u{fe0f}",
        "\u{ffa0}\u{e0041}",
    ] {
        let mut socket = server.enter(json!({"type": "create", "name": blank})).await;
        assert_eq!(socket.state["players"][0]["name"], "Guest", "{blank:?}");
        assert_eq!(socket.refusal(json!({"type": "chat", "text": blank})).await, "bad_message");
    }
}
