//! A game from invite to rematch.

use connect4_tests::{Server, TIE, WIN};
use futures_util::SinkExt;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

#[tokio::test]
async fn a_win_reaches_both_players_and_a_spectator_in_the_documented_shape() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    let mut spectator = server.watch(&table.room).await;
    assert_eq!(
        spectator.joined,
        json!({"type": "joined", "room": table.room, "seat": null, "token": null})
    );

    let expected = json!({"type": "state", "room": table.room, "version": 9, "game": 1,
        "status": "over", "moves": WIN, "turn": null, "spectators": 1, "clock": null, "offer": null,
        "board": [".......", ".......", ".......", ".......", "...222.", "...1111"],
        "players": [{"name": "Ada", "connected": true, "wins": 1},
                    {"name": "Bo", "connected": true, "wins": 0}],
        "result": {"winner": 1, "reason": "four", "line": [[4, 1], [5, 1], [6, 1], [7, 1]]}});
    assert_eq!(table.play(WIN).await, expected);
    assert_eq!(table.guest.state, expected);
    assert_eq!(spectator.until(|state| state["status"] == "over").await, expected);
    assert_eq!(server.get(&format!("/api/rooms/{}", table.room)).await.json(), expected);
}

#[tokio::test]
async fn a_full_board_is_a_tie() {
    let server = Server::start(&["--store", "memory"]);
    let state = server.table(json!({})).await.play(TIE).await;
    assert_eq!(state["result"], json!({"winner": null, "reason": "full", "line": []}));
}

#[tokio::test]
async fn a_rematch_swaps_seats_and_says_so_first() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    let token = table.host.joined["token"].clone();
    table.play(WIN).await;
    let state = table.restart().await;
    assert_eq!((&state["game"], &state["moves"]), (&json!(2), &json!("")));
    assert_eq!(state["players"][1], json!({"name": "Ada", "connected": true, "wins": 1}));
    let first = table.host.history.iter().position(|message| message["game"] == 2).unwrap();
    let joined = json!({"type": "joined", "room": table.room, "seat": 2, "token": token});
    assert_eq!(table.host.history[first - 1], joined);
}

#[tokio::test]
async fn a_reset_needs_consent_and_keeps_seats_and_score() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    let offered = table.guest.act(json!({"type": "restart"})).await;
    assert_eq!(offered["offer"], json!({"kind": "restart", "by": 2}));
    table.guest.send(json!({"type": "restart"})).await;
    assert_eq!(table.guest.drain().await, [offered]);
    assert_eq!(table.host.act(json!({"type": "decline"})).await["offer"], Value::Null);
    assert_eq!(table.host.refusal(json!({"type": "decline"})).await, "no_offer");

    let state = table.restart().await;
    assert_eq!((&state["game"], &state["moves"]), (&json!(2), &json!("")));
    assert_eq!(state["players"][0], json!({"name": "Ada", "connected": true, "wins": 0}));
    assert_eq!(server.get(&format!("/api/rooms/{}/games/1", table.room)).await.status, 404);
}

#[tokio::test]
async fn both_players_restarting_twice_at_once_start_one_game() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    for game in 1..=20 {
        table.play(WIN).await;
        join_all([&mut table.host, &mut table.guest].map(async |player| {
            player.send(json!({"type": "restart", "game": game})).await;
            player.send(json!({"type": "restart", "game": game})).await;
            player.drain().await
        }))
        .await;
        let state = table.sync().await;
        assert_eq!((&state["game"], &state["offer"]), (&json!(game + 1), &Value::Null));
    }
}

#[tokio::test]
async fn each_refused_move_has_its_code_and_keeps_the_turn() {
    let server = Server::start(&[]);
    let drop_in = |column: Value| json!({"type": "move", "column": column});
    let mut lone = server.socket().await;
    assert_eq!(lone.refusal(drop_in(json!(1))).await, "not_in_room");
    lone.enter(json!({"type": "create"})).await;
    assert_eq!(lone.refusal(drop_in(json!(0))).await, "not_playing");
    assert_eq!(lone.refusal(json!({"type": "restart"})).await, "not_playing");

    let mut table = server.table(json!({})).await;
    assert_eq!(server.watch(&table.room).await.refusal(drop_in(json!(1))).await, "not_a_player");
    table.play("111111").await;
    assert_eq!(table.guest.refusal(json!({"type": "move", "column": 0, "ply": 5})).await, "stale");
    assert_eq!(table.guest.refusal(json!({"type": "move", "column": 0, "game": 2})).await, "stale");
    assert_eq!(table.guest.refusal(drop_in(json!(0))).await, "not_your_turn");
    for column in [json!(0), json!(8), json!(260), json!(i64::MIN), json!(u64::MAX)] {
        assert_eq!(table.host.refusal(drop_in(column)).await, "bad_column");
    }
    assert_eq!(table.host.refusal(drop_in(json!(1))).await, "column_full");
    assert_eq!(table.play("2").await["moves"], "1111112");
}

#[tokio::test]
async fn a_repeated_move_frame_drops_one_disc() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    let frame = json!({"type": "move", "column": 4, "game": 1, "ply": 0});
    table.host.send(frame.clone()).await;
    assert_eq!(table.host.refusal(frame.clone()).await, "stale");
    table.play("5").await;
    assert_eq!(table.host.refusal(frame).await, "stale");
    assert_eq!(table.host.state["moves"], "45");
}

#[tokio::test]
async fn each_malformed_message_is_refused_and_the_game_goes_on() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    let nested = "[".repeat(2000);
    let texts = [
        "",
        "{",
        "null",
        "4",
        r#""move""#,
        r#"["move",1,4]"#,
        "{}",
        r#"{"type":7}"#,
        &nested,
        r#"{"type":"Move","column":4}"#,
        r#"{"type":"move"}"#,
        r#"{"type":"move","column":"4"}"#,
        r#"{"type":"move","column":4.5}"#,
        r#"{"type":"move","column":18446744073709551616}"#,
        r#"{"type":"move","column":4} x"#,
        r#"{"type":"join"}"#,
        r#"{"type":"ping","id":"a"}"#,
        r#"{"type":"chat","text":"\ud800"}"#,
    ];
    let binary = Message::binary(r#"{"type":"ping"}"#);
    for message in texts.map(Message::text).into_iter().chain([binary]) {
        table.host.stream.send(message.clone()).await.unwrap();
        assert_eq!(table.host.next().await["code"], "bad_message", "{message}");
    }
    assert_eq!(table.play(WIN).await["result"]["winner"], 1);
}

#[tokio::test]
async fn pipelined_messages_are_answered_in_order_with_their_ids() {
    let server = Server::start(&[]);
    let mut socket = server.socket().await;
    for message in [
        json!({"type": "resign", "id": 1}),
        json!({"type": "create", "future": true, "name": null}),
        json!({"type": "move", "column": 1, "id": -2}),
        json!({"type": "nonsense", "id": 3}),
        json!({"type": "leave"}),
        json!({"type": "leave"}),
    ] {
        socket.send(message).await;
    }
    let answers = socket.drain().await;
    let answers: Vec<_> =
        answers.iter().map(|it| (it["type"].as_str().unwrap(), it["id"].as_i64())).collect();
    let expected = [
        ("error", Some(1)),
        ("joined", None),
        ("state", None),
        ("error", Some(-2)),
        ("error", Some(3)),
        ("left", None),
        ("left", None),
    ];
    assert_eq!(answers, expected);
}
