//! A clock is charged only for thinking. Each bound is set against time that the test itself has
//! measured or waited, so it holds however slow the machine is.

use std::time::{Duration, Instant};

use connect4_tests::{Link, Relay, Server, Socket, Table};
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::on_both_stores;
use crate::endings::{clock, stay_down};

const ONE_WAY: Duration = Duration::from_millis(200);

on_both_stores! {
    an_instant_mover_is_not_charged_for_a_slow_link: [],
}

fn charged_ms(state: &Value) -> u64 {
    600_000 - state["clock"]["remaining_ms"][0].as_u64().unwrap()
}

/// The host plays three timed moves at once over a slow link. Gives the charge and the time it took.
async fn play_from_afar([first, second]: [&Server; 2]) -> (u64, u64) {
    let relay = Relay::to(first.address, Link::Delays(ONE_WAY));
    let mut table = Table::across(first, second, clock(600)).await;
    let seat = json!({"type": "join", "room": table.room, "token": table.host.joined["token"]});
    table.host = Socket::connect(relay.address, &[]).await.unwrap();
    table.host.enter(seat).await;
    let (mut began, mut turns) = (Instant::now(), Duration::ZERO);
    for ply in [0, 2, 4, 6] {
        let has = |plies| move |state: &Value| state["moves"].as_str().unwrap().len() == plies;
        table.host.until(has(ply)).await;
        table.host.send(json!({"type": "move", "column": ply + 1})).await;
        table.guest.until(has(ply + 1)).await;
        turns += if ply > 0 { began.elapsed() } else { Duration::ZERO };
        began = Instant::now();
        if ply < 6 {
            table.guest.send(json!({"type": "move", "column": ply + 1})).await;
        }
    }
    (charged_ms(&table.guest.state), turns.as_millis() as u64)
}

async fn an_instant_mover_is_not_charged_for_a_slow_link(nodes: [&Server; 2]) {
    let (charged, took) = play_from_afar(nodes).await;
    println!(
        "three moves over a round trip of 400 ms took {took} ms, and were charged {charged} ms"
    );
    assert!(charged + 3 * 400 <= took + 100, "{charged} of {took}");
}

#[tokio::test]
async fn with_no_lag_allowed_the_whole_round_trip_is_charged() {
    let (charged, _) = play_from_afar([&Server::start(&["--max-lag-ms", "0"]); 2]).await;
    assert!(charged >= 3 * 400 - 100, "{charged}");
}

#[tokio::test]
async fn a_client_that_holds_its_pongs_back_gains_no_more_than_the_bound() {
    let server = Server::start(&[]);
    let mut host = server.enter(json!({"type": "create", "clock": clock(600)["clock"]})).await;
    let mut guest = server.enter(json!({"type": "join", "room": host.room()})).await;
    // The host answers a ping only as it reads, and it reads nothing for two seconds.
    host.send(json!({"type": "move", "column": 4})).await;
    guest.until(|state| state["moves"] == "4").await;
    guest.act(json!({"type": "move", "column": 4})).await;
    stay_down(2).await;
    host.drain().await;
    assert!(charged_ms(&host.act(json!({"type": "move", "column": 1})).await) >= 2000 - 500);
}

#[tokio::test]
async fn no_game_is_lost_on_time_before_its_player_is_back_from_a_restart() {
    for signal in ["KILL", "TERM"] {
        let mut server = Server::start(&[]);
        let mut tables = join_all((0..100).map(|_| server.table(clock(3)))).await;
        join_all(tables.iter_mut().map(|table| table.play("4"))).await;
        let second_move = json!({"type": "move", "column": 4});
        join_all(tables.iter_mut().map(|table| table.guest.act(second_move.clone()))).await;
        server.signal(signal);
        stay_down(if signal == "KILL" { 10 } else { 1 }).await;
        server.restart();

        // A page that has been retrying for a while waits up to five seconds between tries.
        let come_back = async |(table, number): (&Table, u64)| {
            let waiting = server.resume(&table.guest.joined).await;
            assert_eq!(
                (&waiting.state["paused"], &waiting.state["clock"]["running"]),
                (&json!(true), &json!(1))
            );
            tokio::time::sleep(Duration::from_millis(number * 50)).await;
            let mut mover = server.resume(&table.host.joined).await;
            assert_eq!(
                (&mover.state["status"], &mover.state["paused"]),
                (&json!("playing"), &Value::Null)
            );
            mover.act(json!({"type": "move", "column": 1})).await;
        };
        join_all(tables.iter().zip(1..).map(come_back)).await;
    }
}

#[tokio::test]
async fn a_player_who_left_by_choice_or_with_no_time_to_return_is_not_waited_for() {
    let mut server = Server::start(&["--return-s", "0"]);
    let mut table = server.table(clock(600)).await;
    table.play("44").await;
    server.restart();
    assert_eq!(server.watch(&table.room).await.state["paused"], Value::Null);

    let server = Server::start(&[]);
    let mut table = server.table(clock(600)).await;
    table.play("44").await;
    drop(table.host);
    let state = table.guest.until(|state| state["players"][0]["connected"] == false).await;
    assert_eq!(state["paused"], Value::Null);
}
