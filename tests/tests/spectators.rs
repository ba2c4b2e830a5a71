//! Watching, and talking.

use connect4_tests::{Server, Socket, TIE, Table};
use futures_util::future::join_all;
use serde_json::{Value, json};

pub(crate) async fn players_and_spectators_chat_apart([first, second]: [&Server; 2]) {
    let mut table = Table::across(first, second, json!({})).await;
    let mut talker = first.enter(json!({"type": "watch", "room": table.room, "name": "Cy"})).await;
    let mut listener = second.watch(&table.room).await;
    let hint = json!({"type": "chat", "name": "Cy", "seat": null, "text": "play 4"});
    for _ in 0..2 {
        talker.send(json!({"type": "chat", "text": " play\u{0} 4\u{202e} "})).await;
    }
    for _ in 0..2 {
        assert_eq!(talker.expect("chat").await, hint);
        assert_eq!(listener.expect("chat").await, hint);
    }

    let line = json!({"type": "chat", "name": "Ada", "seat": 1, "text": "<b>'hi'</b> 👨‍👩‍👧"});
    table.host.send(json!({"type": "chat", "text": line["text"]})).await;
    for socket in [&mut table.host, &mut table.guest] {
        assert_eq!(socket.expect("chat").await, line);
    }
    let (mut latecomer, mut former_player) =
        (first.watch(&table.room).await, second.resume(&table.guest.joined).await);
    former_player.drain().await;
    former_player.enter(json!({"type": "watch", "room": table.room})).await;
    former_player.history.clear();
    table.host.act(json!({"type": "chat", "text": "<b>again"})).await;
    table.guest.expect("chat").await;
    table.play("4").await;
    for socket in [&mut talker, &mut listener, &mut latecomer, &mut former_player] {
        socket.until(|state| state["moves"] == "4").await;
        assert!(!json!(socket.history).to_string().contains("<b>"));
    }
    assert!(!table.host.history.contains(&hint) && !table.guest.history.contains(&hint));
}

#[tokio::test]
async fn a_line_never_passes_between_players_and_spectators() {
    players_and_spectators_chat_apart([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn names_come_back_as_typed_after_a_restart() {
    let mut server = Server::start(&[]);
    let mut rooms = Vec::new();
    for name in
        ["Zoë Ångström", "مريم", "👩🏽‍🚀", "<script>alert()</script>", "'); DROP TABLE rooms;--"]
    {
        rooms.push((name, server.enter(json!({"type": "create", "name": name})).await.room()));
    }
    server.restart();
    for (name, room) in rooms {
        assert_eq!(server.watch(&room).await.state["players"][0]["name"], name);
    }
}

async fn crowd(server: &Server, room: &str, size: usize) -> Vec<Socket> {
    join_all((0..size).map(|_| server.watch(room))).await
}

#[tokio::test]
async fn arriving_spectators_are_counted_together_and_store_nothing() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    let commits = server.metric("connect4_commit_batch_size_sum").await;
    let (before, began) = (table.host.history.len(), std::time::Instant::now());
    let mut spectators = crowd(&server, &table.room, 100).await;
    assert_eq!(table.host.until(|state| state["spectators"] == 100).await["version"], 2);
    assert!((table.host.history.len() - before) as u64 <= began.elapsed().as_secs() + 1);
    assert_eq!(server.metric("connect4_commit_batch_size_sum").await, commits);

    spectators.truncate(3);
    spectators[0].until(|state| state["spectators"] == 100).await;
    spectators[0].until(|state| state["spectators"] == 3).await;
}

#[tokio::test]
async fn every_spectator_sees_every_move_and_the_rematch() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    let spectators = crowd(&server, &table.room, 40).await;
    table.play(TIE).await;
    table.restart().await;
    for mut spectator in spectators {
        spectator.until(|state| state["game"] == 2).await;
        let mut versions: Vec<u64> =
            spectator.history.iter().filter_map(|it| it["version"].as_u64()).collect();
        versions.dedup();
        assert_eq!(versions, Vec::from_iter(2..=46));
    }
}

#[tokio::test]
async fn a_reader_far_behind_misses_some_but_gets_the_latest_state() {
    let server = Server::start(&["--store", "memory"]);
    let mut table = server.table(json!({})).await;
    let mut slow = Socket::with_small_window(server.address).await;
    slow.enter(json!({"type": "watch", "room": table.room})).await;
    let mut talker = server.watch(&table.room).await;
    for _ in 0..1000 {
        talker.act(json!({"type": "chat", "text": "🙂".repeat(200)})).await;
    }
    let last = table.play(TIE).await;
    slow.until(|state| state["version"] == last["version"]).await;
    let count = |kind: &str| slow.history.iter().filter(|it: &&Value| it["type"] == kind).count();
    assert!(count("chat") < 500 && count("state") < 10, "{} {}", count("chat"), count("state"));
}
