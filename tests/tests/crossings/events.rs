//! Rated events with swaps, whose entrants are restricted, merged and erased in mid-game.

use std::collections::BTreeSet;

use super::*;
use crate::events::{Event, next_game};

on_both_stores! {
    a_swiss_with_swaps_restricts_and_rates_the_person_and_not_the_seat flags(),
    an_erasure_after_a_swap_loses_the_right_game_and_leaves_the_series [],
    a_knockout_goes_on_when_two_opponents_turn_out_to_be_one_player [],
}

/// A rated event under the swap rule that has begun. The sockets are by entrant.
async fn begin(rig: &Rig, mut terms: Value, names: &[&str]) -> (Event, Vec<Socket>) {
    let nodes = rig.nodes();
    (terms["rated"], terms["chat"]) = (true.into(), true.into());
    terms["rules"] = json!({"start": "swap"});
    let (event, mut sockets) = (Event::create(nodes[0], terms).await, Vec::new());
    for (number, name) in names.iter().enumerate() {
        let mut socket = device(nodes[number % 2], &key(number)).await;
        socket.act(event.entry(json!({"name": name}))).await;
        sockets.push(socket);
    }
    event.start(nodes[1]).await;
    (event, sockets)
}

/// Plays a disc, the swap and a reply in the first game. Gives its room and its entrants' indexes,
/// by their seats after the swap.
async fn swap(server: &Server, event: &Event, sockets: &mut [Socket]) -> (String, [usize; 2]) {
    event.until(server, "it has a game", |it| it["playing"] != 0).await;
    let game = event.read(server, "/games").await["games"][0].take();
    let [opener, swapper] = [0, 1].map(|it| game["entrants"][it].as_u64().unwrap() as usize - 1);
    for entrant in [opener, swapper] {
        next_game(&mut sockets[entrant]).await;
    }
    sockets[opener].act(json!({"type": "move", "column": 4})).await;
    sockets[swapper].act(kind("swap")).await;
    sockets[opener].act(json!({"type": "move", "column": 4})).await;
    (sockets[opener].room(), [swapper, opener])
}

fn row_of(view: &Value, index: usize) -> &Value {
    view["standings"].as_array().unwrap().iter().find(|row| row["entrant"] == index + 1).unwrap()
}

async fn a_swiss_with_swaps_restricts_and_rates_the_person_and_not_the_seat(mut rig: Rig) {
    let names = ["Typed Ada", "Typed Bo", "Typed Cy", "Typed Di", "Typed Ed"];
    let (event, mut sockets) = begin(&rig, json!({"format": "swiss", "rounds": 2}), &names).await;
    let [here, there] = rig.nodes();
    let (room, [swapper, opener]) = swap(here, &event, &mut sockets).await;
    restrict(there, &room, "1").await;
    let state = sockets[opener].until(|state| state["players"][0]["name"] != names[swapper]).await;
    assert_eq!(state["players"][1]["name"], names[opener]);
    let chat = json!({"type": "chat", "text": "Hello"});
    assert_eq!(sockets[swapper].refusal(chat.clone()).await, "not_allowed");
    sockets[opener].act(chat).await;
    while event.resign_games(here, &mut sockets).await {}

    rig.kill_and_restart();
    let [here, there] = rig.nodes();
    let (games, view) = (event.audit(there).await, event.read(here, "").await);
    assert_eq!(games.len(), 8);
    assert_eq!(games[0]["entrants"], json!([swapper + 1, opener + 1]));
    assert_eq!(row_of(&view, opener)["name"], names[opener]);
    let rooms = games.iter().map(|game| game["room"].as_str().unwrap().to_owned());
    let of_event =
        ["", "/standings.csv", "/games.csv"].map(|it| format!("/api/events/{}{it}", event.code));
    for path in rooms.clone().map(|room| format!("/api/rooms/{room}/games/1")).chain(of_event) {
        let reply = there.get(&path).await;
        assert!(reply.status == 200 && !reply.text().contains(names[swapper]), "{path}");
    }
    let rated = BTreeSet::from_iter(rooms.map(|room| (room, 1)));
    ratings::audit(here, &Vec::from_iter((0..names.len()).map(key)), &rated).await;

    let next = event.next(here, json!({})).await;
    device(there, &key(swapper)).await.act(next.entry(json!({}))).await;
    for below in ["", "/series"] {
        let shown = next.read(here, below).await.to_string();
        assert!(!shown.contains(names[swapper]), "{shown}");
    }
}

async fn an_erasure_after_a_swap_loses_the_right_game_and_leaves_the_series(rig: Rig) {
    let names = ["Quillonette", "Marguerite"];
    let (event, mut sockets) = begin(&rig, json!({"format": "round_robin"}), &names).await;
    let [here, there] = rig.nodes();
    let (room, [swapper, opener]) = swap(here, &event, &mut sockets).await;
    insist(there, "DELETE", "/api/me", &key(swapper), Value::Null).await;

    let view = event.until(here, "it is over", |it| it["status"] == "over").await;
    assert_eq!(row_of(&view, swapper)["erased"], true);
    let replay = there.get(&format!("/api/rooms/{room}/games/1")).await.json();
    assert_eq!(
        json!([replay["players"], replay["result"]["winner"], replay["ratings"][0]]),
        json!([["Guest", names[opener]], 2, null])
    );
    assert_eq!(rating_of(here, &key(opener)).await, json!([1662, 1]));
    event.next(there, json!({})).await;
    assert_eq!(event.read(here, "/series").await["standings"][0]["name"], names[opener]);
    assert!(!rig.stores(names[swapper]));
}

async fn a_knockout_goes_on_when_two_opponents_turn_out_to_be_one_player(rig: Rig) {
    let names = ["Ada", "Bo", "Cy", "Di"];
    let (event, mut sockets) = begin(&rig, json!({"format": "knockout"}), &names).await;
    let [here, there] = rig.nodes();
    let (room, [swapper, opener]) = swap(here, &event, &mut sockets).await;
    Merge { stays: key(opener), goes: key(swapper) }.finish(there).await;
    eventually("their game has ended", async || state_of(here, &room).await["status"] == "over")
        .await;
    assert_eq!(rating_of(there, &key(opener)).await, json!([null, null]));

    while event.resign_games(here, &mut sockets).await {}
    let view = event.read(there, "").await;
    let finalists = view["bracket"][1][0]["entrants"].as_array().unwrap();
    let is_finalist = |index: usize| finalists.contains(&json!(index + 1));
    assert_ne!(is_finalist(swapper), is_finalist(opener), "{view}");
    assert_eq!(rating_of(here, &key(opener)).await[1], 2);
}
