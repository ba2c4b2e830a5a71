//! Following many rooms on one socket.

use std::collections::HashMap;

use connect4_tests::{Server, Socket, TIE, Table, WIN, eventually};
use serde_json::{Value, json};

const NO_SUCH_ROOM: &str = "AAAAAAAA";

/// Asks for a wall, and gives the rooms of the answer.
async fn follow(socket: &mut Socket, rooms: Value) -> Value {
    socket.send(json!({"type": "wall", "rooms": rooms})).await;
    socket.expect("wall").await["rooms"].clone()
}

/// The latest state of each room that the socket has been sent. No room's version may go back.
fn boards(socket: &Socket) -> HashMap<&str, &Value> {
    let mut latest = HashMap::new();
    for state in socket.history.iter().filter(|it| it["type"] == "wall_state") {
        if let Some(before) = latest.insert(state["room"].as_str().unwrap(), state) {
            assert!(before["version"].as_u64() <= state["version"].as_u64());
        }
    }
    latest
}

/// Reads until the wall shows each table as its players see it.
async fn arrive_at(wall: &mut Socket, tables: &[Table]) {
    let is_shown = |wall: &Socket, table: &Table| {
        let fields = ["version", "game", "moves", "board", "result", "spectators"];
        let shown = boards(wall).get(&*table.room).copied();
        shown.is_some_and(|shown| fields.iter().all(|&it| shown[it] == table.host.state[it]))
    };
    while !tables.iter().all(|table| is_shown(wall, table)) {
        wall.expect("wall_state").await;
    }
}

pub(crate) async fn a_wall_of_24_games_ends_on_the_right_boards([first, second]: [&Server; 2]) {
    let mut tables = Vec::new();
    for [hosts, guests] in [[first, first], [first, second], [second, second]].repeat(8) {
        tables.push(Table::across(hosts, guests, json!({})).await);
    }
    let codes = json!(Vec::from_iter(tables.iter().map(|table| &table.room)));
    let mut walls = [first.socket().await, second.socket().await];
    for wall in &mut walls {
        assert_eq!(follow(wall, codes.clone()).await, codes);
    }
    let games = tables.iter_mut().enumerate().map(async |(index, table)| {
        table.host.act(json!({"type": "chat", "text": "hello"})).await;
        if index % 4 == 0 {
            table.play(WIN).await;
            table.restart().await;
        }
        table.play(&TIE[..=index]).await;
    });
    futures_util::future::join_all(games).await;
    for wall in &mut walls {
        arrive_at(wall, &tables).await;
        assert!(boards(wall).values().all(|state| state["spectators"] == 0));
        assert!(wall.history[1..].iter().all(|message| message["type"] == "wall_state"));
    }
}

pub(crate) async fn a_closed_room_leaves_the_wall([hosts, viewers]: [&Server; 2]) {
    let mut host = hosts.enter(json!({"type": "create"})).await;
    let table = hosts.table(json!({})).await;
    let mut wall = viewers.socket().await;
    follow(&mut wall, json!([host.room(), table.room])).await;
    host.act(json!({"type": "cancel"})).await;
    assert_eq!(wall.expect("wall").await["rooms"], json!([null, table.room]));
}

#[tokio::test]
async fn one_node_serves_walls() {
    let server = Server::start(&[]);
    a_wall_of_24_games_ends_on_the_right_boards([&server; 2]).await;
    a_closed_room_leaves_the_wall([&server; 2]).await;
}

#[tokio::test]
async fn a_wall_is_replaced_whole_and_is_apart_from_the_sockets_own_room() {
    let server = Server::start(&[]);
    let (mut old, mut new) = (server.table(json!({})).await, server.table(json!({})).await);
    let mut own = server.table(json!({})).await;
    let link = format!("http://example.org/r/{}", old.room.to_lowercase());
    let answer = follow(&mut own.host, json!([link, NO_SUCH_ROOM, "?", old.room])).await;
    assert_eq!(answer, json!([old.room, null, null, old.room]));
    assert_eq!(own.host.drain().await.len(), 1, "one state, though the room was named twice");

    for rooms in [json!(vec![&new.room; 25]), json!("ROOM"), json!([1]), Value::Null] {
        assert_eq!(own.host.refusal(json!({"type": "wall", "rooms": rooms})).await, "bad_message");
    }
    old.play("1").await;
    own.host.drain().await;
    assert_eq!(boards(&own.host)[&*old.room]["moves"], "1", "an answer follows all before it");

    follow(&mut own.host, json!([new.room])).await;
    old.play("2").await;
    new.play("3").await;
    assert_eq!(own.play("4").await["room"], json!(own.room));
    own.host.drain().await;
    assert_eq!(boards(&own.host)[&*old.room]["moves"], "1");
    assert_eq!(boards(&own.host)[&*new.room]["moves"], "3");

    let mut outsider = server.socket().await;
    follow(&mut outsider, json!([old.room])).await;
    for message in [json!({"type": "move", "column": 1}), json!({"type": "chat", "text": "hi"})] {
        assert_eq!(outsider.refusal(message).await, "not_in_room");
    }
    assert_eq!(follow(&mut own.host, json!([])).await, json!([]));
    drop((old, new, outsider));
    eventually("only the room in play is held", async || {
        server.metric("connect4_rooms").await == 1.0
    })
    .await;
}

#[tokio::test]
async fn each_wrong_code_on_a_wall_counts_as_a_guess() {
    let server = Server::start(&["--limit-exempt", "none", "--wrong-code-rate", "5/1h"]);
    let (mut kept, other) = (server.table(json!({})).await, server.table(json!({})).await);
    let mut wall = server.socket().await;
    follow(&mut wall, json!([kept.room, "AAAAAAAA", "BBBBBBBB", "CCCCCCCC"])).await;
    let guesses = json!({"type": "wall", "rooms": ["DDDDDDDD", "EEEEEEEE", "FFFFFFFF"]});
    assert_eq!(wall.refusal(guesses).await, "rate_limited");
    assert_eq!(wall.refusal(json!({"type": "wall", "rooms": [other.room]})).await, "rate_limited");
    kept.play("4").await;
    arrive_at(&mut wall, &[kept]).await;
}

#[tokio::test]
async fn a_wall_that_stops_reading_skips_states_and_still_ends_on_every_board() {
    let server = Server::start(&["--store", "memory"]);
    let mut tables = Vec::new();
    for _ in 0..24 {
        tables.push(server.table(json!({})).await);
    }
    let mut wall = Socket::with_small_window(server.address).await;
    follow(&mut wall, json!(Vec::from_iter(tables.iter().map(|table| &table.room)))).await;
    // A wall that reads shows when each round has gone out.
    let mut witness = server.socket().await;
    follow(&mut witness, json!(Vec::from_iter(tables.iter().map(|table| &table.room)))).await;
    for column in TIE[..30].split_inclusive(char::is_numeric) {
        futures_util::future::join_all(tables.iter_mut().map(|table| table.play(column))).await;
        arrive_at(&mut witness, &tables).await;
        witness.history.clear();
    }
    arrive_at(&mut wall, &tables).await;
    assert!(wall.history.len() < 24 * 30, "{} messages", wall.history.len());
}
