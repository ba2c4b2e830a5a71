//! Other boards, PopOut, fair starts and takebacks.

use connect4_tests::{Server, Table};
use serde_json::{Value, json};

use crate::players::{Rig, device, each, on_both_stores};

on_both_stores! {
    a_game_of_other_rules_outlives_a_restart_and_is_kept_whole [],
    a_swap_changes_the_seats_and_the_other_player_begins_the_rematch [],
    quick_match_pairs_only_equal_rules [],
}

const KEY: &str = "the-secret-key-of-the-first";

fn kind(kind: &str) -> Value {
    json!({"type": kind})
}

fn whole(columns: u8, rows: u8, pop_out: bool, start: &str) -> Value {
    json!({"columns": columns, "rows": rows, "pop_out": pop_out, "start": start})
}

fn seats(table: &Table) -> Value {
    json!([table.host.joined["seat"], table.guest.joined["seat"]])
}

async fn a_game_of_other_rules_outlives_a_restart_and_is_kept_whole(mut rig: Rig) {
    let rules = whole(9, 4, true, "empty");
    let mut host = device(rig.nodes()[0], KEY).await;
    let create = json!({"type": "create", "public": true, "rules": {"columns": 9, "rows": 4, "pop_out": true}});
    let waiting = host.enter(create).await;
    assert_eq!(
        (&waiting["rules"], &waiting["board"]),
        (&rules, &json!([".........", ".........", ".........", "........."]))
    );
    let room = host.room();
    let guest = rig.nodes()[1].enter(json!({"type": "join", "room": room})).await;
    let mut table = Table { room: room.clone(), host, guest };
    table.play("9916273").await;
    assert_eq!(rig.nodes()[1].get("/api/rooms").await.json()["rooms"][0]["rules"], rules);

    rig.kill_and_restart();
    table.host = rig.nodes()[0].resume(&table.host.joined).await;
    table.guest = rig.nodes()[1].resume(&table.guest.joined).await;
    let over = table.play("8i").await;
    let result = json!({"winner": 2, "reason": "four", "line": [[6, 1], [7, 1], [8, 1], [9, 1]]});
    assert_eq!((&over["result"], &over["board"][3]), (&result, &json!("111..2222")));
    let game = rig.nodes()[1].get(&format!("/api/rooms/{room}/games/1")).await.json();
    assert_eq!(
        json!([game["rules"], game["moves"], game["result"]]),
        json!([rules, "99162738i", result])
    );
    let csv = rig.nodes()[1].call("GET", "/api/me/games.csv", KEY, Value::Null).await;
    assert!(
        csv.text().ends_with(",9 9 1 6 2 7 3 8 i,false,9x4,true,empty,0,false,false,,\r\n"),
        "{}",
        csv.text()
    );
    let picture = rig.nodes()[1].get(&format!("/api/rooms/{room}/games/1/board.svg?ply=8")).await;
    assert!(picture.text().contains("9 × 4 PopOut") && picture.text().contains("8 moves"));
    assert_eq!(picture.text().matches("#fffaf0").count(), 9 * 4 - 8);
    assert_eq!(table.restart().await["rules"], rules);
}

async fn a_swap_changes_the_seats_and_the_other_player_begins_the_rematch(rig: Rig) {
    let mut table =
        Table::across(rig.nodes()[0], rig.nodes()[1], json!({"rules": {"start": "swap"}})).await;
    assert_eq!(table.host.refusal(kind("swap")).await, "too_early");
    table.play("4").await;
    assert_eq!(table.host.refusal(kind("swap")).await, "not_your_turn");
    assert_eq!(table.guest.refusal(json!({"type": "swap", "game": 2})).await, "stale");
    table.guest.act(json!({"type": "swap", "game": 1})).await;
    let state = table.sync().await;
    assert_eq!(json!([state["swapped"], state["moves"], state["turn"]]), json!([true, "4", 2]));
    assert_eq!(
        (seats(&table), each(&state["players"], "/name")),
        (json!([2, 1]), json!(["Bo", "Ada"]))
    );
    assert_eq!(table.host.refusal(kind("swap")).await, "too_late");
    assert_eq!(table.guest.refusal(kind("takeback")).await, "too_early");

    assert_eq!(each(&table.play("455667").await["players"], "/wins"), json!([1, 0]));
    let game = rig.nodes()[0].get(&format!("/api/rooms/{}/games/1", table.room)).await.json();
    assert_eq!(json!([game["swapped"], game["players"]]), json!([true, ["Bo", "Ada"]]));
    assert_eq!((table.restart().await.get("swapped"), seats(&table)), (None, json!([2, 1])));
    table.play("44").await;
    assert_eq!(table.host.refusal(kind("swap")).await, "too_late");
}

async fn quick_match_pairs_only_equal_rules(rig: Rig) {
    let quick = |rules: Value| json!({"type": "quick", "rules": rules});
    let others =
        [json!({}), json!({"rows": 7}), json!({"pop_out": true}), json!({"start": "swap"})];
    let mut waiting = Vec::new();
    for rules in others {
        waiting.push(rig.nodes()[0].enter(quick(rules)).await);
    }
    assert!(waiting.iter().all(|socket| socket.state["status"] == "waiting"));
    assert_eq!(
        rig.nodes()[1].enter(quick(whole(7, 6, true, "empty"))).await.room(),
        waiting[2].room()
    );
    assert_eq!(rig.nodes()[1].enter(kind("quick")).await.room(), waiting[0].room());
}

#[tokio::test]
async fn an_ordinary_game_shows_nothing_of_all_this() {
    let server = Server::start(&[]);
    let mut table =
        server.table(json!({"rules": whole(7, 6, false, "empty"), "first": "host"})).await;
    let state = table.play("44").await;
    let fields = Vec::from_iter(state.as_object().unwrap().keys().map(String::as_str));
    let mut expected = [
        "type",
        "room",
        "version",
        "game",
        "status",
        "moves",
        "board",
        "turn",
        "players",
        "spectators",
        "clock",
        "offer",
        "result",
    ];
    expected.sort_unstable();
    assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(fields)), expected);
    assert_eq!(
        table.host.refusal(json!({"type": "move", "column": 4, "pop": true})).await,
        "bad_pop"
    );
    assert_eq!(table.host.refusal(json!({"type": "move", "column": 8})).await, "bad_column");
    assert_eq!(table.host.refusal(kind("swap")).await, "not_allowed");
}

#[tokio::test]
async fn wrong_rules_are_refused_with_their_cause() {
    let server = Server::start(&[]);
    let mut socket = server.socket().await;
    for (rules, cause) in [
        (json!({"columns": 10}), "4 to 9 columns, not 10"),
        (json!({"rows": -3}), "4 to 9 rows, not -3"),
        (json!({"rows": "6"}), "`rows` must be an integer"),
        (json!({"colums": 8}), "unknown key"),
        (json!({"pop_out": 1}), "`pop_out` must be true or false"),
        (json!({"start": "pie"}), "`start` must be empty, swap or balanced"),
        (json!({"start": "balanced", "rows": 7}), "needs the 7x6 board"),
        (json!({"start": "balanced", "pop_out": true}), "without PopOut"),
        (json!([9, 9]), "must be an object"),
    ] {
        for kind in ["create", "quick"] {
            let error = socket.attempt(json!({"type": kind, "rules": rules})).await;
            assert_eq!(error["code"], "bad_message");
            assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
        }
        let clock = json!({"initial_s": 60, "increment_s": 0});
        let event = json!({"name": "Cup", "format": "arena", "clock": clock, "rules": rules});
        let reply = server.call("POST", "/api/events", "", event).await;
        assert!(reply.status == 400 && reply.text().contains(cause), "{}", reply.text());
    }
    assert_eq!(socket.refusal(json!({"type": "create", "first": "me"})).await, "bad_message");
}

#[tokio::test]
async fn pop_out_refuses_wrong_pops_and_ties_in_its_own_ways() {
    let server = Server::start(&[]);
    let mut table =
        server.table(json!({"rules": {"columns": 4, "rows": 4, "pop_out": true}})).await;
    table.play("12").await;
    for (column, code) in [(2, "bad_pop"), (3, "bad_pop"), (5, "bad_column")] {
        assert_eq!(
            table.host.refusal(json!({"type": "move", "column": column, "pop": true})).await,
            code
        );
    }
    let tie = |reason| json!({"winner": null, "reason": reason, "line": []});
    assert_eq!(table.play("ab12ab").await["result"], tie("repetition"));

    table.restart().await;
    assert_eq!(table.play("1212343421214343").await["status"], "playing");
    assert_eq!(table.host.act(kind("draw")).await["offer"], json!({"kind": "draw", "by": 2}));
    assert_eq!(table.guest.act(kind("draw")).await["result"], tie("full"));
    assert_eq!(
        server.get(&format!("/api/rooms/{}/games/2", table.room)).await.json()["result"],
        tie("full")
    );
}

#[tokio::test]
async fn a_balanced_opening_is_played_from_both_sides_and_is_nobodys_move() {
    let server = Server::start(&[]);
    let clock = json!({"initial_s": 600, "increment_s": 0});
    let mut table = server.table(json!({"rules": {"start": "balanced"}, "clock": clock})).await;
    let first = table.sync().await;
    assert_eq!((&first["opening"], first["moves"].as_str().unwrap().len()), (&json!(6), 6));
    assert_eq!(table.host.refusal(kind("takeback")).await, "too_early");
    let open =
        |state: &Value| (state["board"][0].as_str().unwrap().find('.').unwrap() + 1).to_string();
    assert_eq!(table.play(&open(&first)).await["clock"]["running"], Value::Null);
    assert_eq!((&table.restart().await["moves"], seats(&table)), (&first["moves"], json!([1, 2])));

    table.host.act(kind("abort")).await;
    assert_eq!((&table.restart().await["moves"], seats(&table)), (&first["moves"], json!([2, 1])));
    table.host.act(kind("resign")).await;
    assert_eq!(
        server.get(&format!("/api/rooms/{}/games/3", table.room)).await.json()["opening"],
        6
    );
    assert_ne!(table.restart().await["board"], first["board"]);
}

#[tokio::test]
async fn the_host_chooses_who_moves_first() {
    let server = Server::start(&[]);
    let waiting = server.enter(json!({"type": "create", "first": "guest"})).await;
    assert_eq!(json!([waiting.joined["seat"], waiting.state["first"]]), json!([1, "guest"]));
    assert_eq!(seats(&server.table(json!({"first": "guest"})).await), json!([2, 1]));
    let mut guest_began = 0;
    for number in 0..40 {
        let token = |side| format!("the-token-of-{side}-number-{number}");
        let host = server
            .enter(json!({"type": "create", "first": "random", "new_token": token("host")}))
            .await;
        let guest = server
            .enter(json!({"type": "join", "room": host.room(), "new_token": token("guest")}))
            .await;
        guest_began += u32::from(guest.joined["seat"] == 1);
    }
    assert!((12..=28).contains(&guest_began), "{guest_began}");
}

#[tokio::test]
async fn a_takeback_needs_both_and_takes_the_reply_along() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play("4453").await;
    assert_eq!(table.host.refusal(json!({"type": "takeback", "ply": 3})).await, "stale");
    assert_eq!(
        table.host.act(kind("takeback")).await["offer"],
        json!({"kind": "takeback", "by": 1})
    );
    let state = table.guest.act(json!({"type": "takeback", "game": 1, "ply": 4})).await;
    assert_eq!(json!([state["moves"], state["turn"], state["offer"]]), json!(["44", 1, null]));

    table.guest.act(kind("takeback")).await;
    assert_eq!(table.host.act(json!({"type": "accept", "kind": "takeback"})).await["moves"], "4");
    table.play("1").await;
    table.host.act(kind("takeback")).await;
    assert_eq!(table.play("2").await["offer"], Value::Null, "it would now mean another move");
    table.guest.act(kind("resign")).await;
    assert_eq!(table.host.refusal(kind("takeback")).await, "not_allowed");
}

#[tokio::test]
async fn there_are_no_takebacks_in_public_or_with_a_bot() {
    let server = Server::start(&[]);
    let mut public = server.table(json!({"public": true})).await;
    assert_eq!(public.play("44").await["public"], true);
    assert_eq!(public.host.refusal(kind("takeback")).await, "not_allowed");

    let (mut host, mut bot) = (server.enter(kind("create")).await, server.socket().await);
    bot.send(json!({"type": "hello", "key": KEY, "bot": true})).await;
    bot.enter(json!({"type": "join", "room": host.room()})).await;
    host.act(json!({"type": "move", "column": 4})).await;
    assert_eq!(host.refusal(kind("takeback")).await, "not_allowed");
}
