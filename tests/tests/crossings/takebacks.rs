//! Takebacks, where they meet outages, days a move and the ways in which a game begins.

use super::*;

const HOUR_MS: u64 = 60 * 60 * 1000;

on_both_stores! {
    a_takeback_while_the_clock_is_paused_charges_nobody ["--return-s", "600"],
    a_takeback_of_days_begins_the_turn_again_and_tells_its_player flags(),
}

fn accept() -> Value {
    json!({"type": "accept", "kind": "takeback"})
}

async fn a_takeback_while_the_clock_is_paused_charges_nobody(mut rig: Rig) {
    let [ada, bo] = ["ada", "bo"].map(key);
    let clock = json!({"initial_s": 600, "increment_s": 0});
    let mut rooms = Vec::new();
    // The sockets stay open, so that it is the crash which parts the players from their rooms.
    for _ in 0..2 {
        let room = open(rig.nodes()[0], &ada, json!({"clock": clock})).await;
        let mut table = meet(rig.nodes(), [&ada, &bo], &room).await;
        table.play("4455").await;
        rooms.push(table);
    }
    rooms[0].host.act(kind("takeback")).await;
    rooms[1].guest.act(kind("takeback")).await;
    rig.kill_and_restart();
    let [here, there] = rig.nodes();

    // Ada is to move and is away. Bo agrees, so it is her turn again, and her clock still stands.
    let mut guest = sit(there, &bo, &rooms[0].room).await;
    let before = guest.until(|state| state["paused"] == true).await;
    let after = guest.act(accept()).await;
    assert_eq!(json!([after["moves"], after["paused"]]), json!(["44", true]));
    assert_eq!(after["clock"], before["clock"]);
    assert_eq!(guest.refusal(kind("claim")).await, "too_early");
    let mut host = sit(here, &ada, &rooms[0].room).await;
    host.until(|state| state["paused"].is_null()).await;
    assert_eq!(host.act(json!({"type": "move", "column": 3, "ply": 2})).await["moves"], "443");

    // Here she comes back and agrees. That hands the turn to Bo, who has yet to return.
    let mut host = sit(here, &ada, &rooms[1].room).await;
    // On PostgreSQL he counts as connected until his dead node's lease has run out.
    host.until(|state| state["players"][1]["connected"] == false).await;
    let banked = host.state["clock"]["remaining_ms"][1].clone();
    host.act(accept()).await;
    assert_eq!(json!([host.state["moves"], host.state["paused"]]), json!(["445", true]));
    let clock = state_of(here, &rooms[1].room).await["clock"].take();
    assert_eq!(json!([clock["running"], clock["remaining_ms"][1]]), json!([2, banked]));
    let mut guest = sit(there, &bo, &rooms[1].room).await;
    guest.until(|state| state["paused"].is_null()).await;
}

async fn a_takeback_of_days_begins_the_turn_again_and_tells_its_player(mut rig: Rig) {
    let [ada, bo] = ["ada", "bo"].map(key);
    let settings = json!({"patient": true, "days": 3, "rules": {"pop_out": true, "start": "swap"}});
    let room = open(rig.nodes()[0], &ada, settings).await;
    let mut table = meet(rig.nodes(), [&ada, &bo], &room).await;
    table.play("1").await;
    table.guest.act(kind("swap")).await;
    table.host.until(|state| state["swapped"] == true).await;
    table.play("23b").await;
    table.host.act(kind("takeback")).await;
    drop(table.host);
    table.guest.until(|state| state["players"][1]["connected"] == false).await;

    // Two of Bo's three days have nearly gone when he agrees. The query has SQLite fold its journal.
    assert_eq!(rig.query(&["1"], "rooms").len(), 1);
    rig.kill();
    rig.change(&format!("service_clock SET now = now + {}", 47 * HOUR_MS * 1000));
    rig.kill_and_restart();
    let [here, there] = rig.nodes();
    let mut browser = subscribe(here, &ada).await;
    let state = sit(there, &bo, &room).await.act(accept()).await;
    assert_eq!(json!([state["moves"], state["swapped"]]), json!(["123", true]));
    let move_by = &state["move_by"];
    assert_eq!(
        json!([move_by["seat"], move_by["in_ms"].as_u64().unwrap().div_ceil(HOUR_MS)]),
        json!([2, 72])
    );
    let notice = browser.notice().await;
    assert_eq!(json!([notice["kind"], notice["room"]]), json!(["turn", room]));
}
