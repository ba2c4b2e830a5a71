//! Two nodes on a real PostgreSQL.

mod connections;
mod database;
mod dates;
mod durability;
mod failover;
mod history;
mod late_writes;
mod libpq;
mod outages;
mod rush;
mod upgrades;

use connect4_tests::{Database, Table, WIN};
use serde_json::json;

use crate::{endings, finding, pictures, seats, spectators, walls};

/// Runs scenarios that one node passes again, with their people split over two.
macro_rules! across_nodes {
    ($($module:ident :: $scenario:ident),*) => {$(
        #[tokio::test]
        async fn $scenario() {
            let database = Database::start();
            $module::$scenario(database.two_nodes(&["--grace-s", "1"]).each_ref()).await;
        }
    )*};
}

across_nodes!(
    seats::twenty_race_for_one_seat,
    seats::an_old_socket_closes_after_a_new_one_opens,
    spectators::players_and_spectators_chat_apart,
    walls::a_wall_of_24_games_ends_on_the_right_boards,
    walls::a_closed_room_leaves_the_wall,
    pictures::a_picture_shows_the_position_as_it_is_now,
    pictures::an_erased_name_leaves_pictures_previews_and_walls,
    finding::two_hundred_ask_at_once,
    finding::quick_passes_over_those_who_left,
    finding::the_lobby_follows_public_rooms,
    finding::a_full_lobby_is_cut_down,
    endings::a_clock_runs_out,
    endings::a_claim_waits_for_the_grace_time
);

#[tokio::test]
async fn opponents_and_spectators_on_different_nodes_see_one_game() {
    let database = Database::start();
    let [first, second] = database.two_nodes(&[]);
    let mut table = Table::across(&first, &second, json!({})).await;
    let mut watching = [first.watch(&table.room).await, second.watch(&table.room).await];
    for player in [&mut table.host, &mut table.guest] {
        player.until(|state| state["spectators"] == 2).await;
    }
    let won = table.play(WIN).await;
    for spectator in &mut watching {
        assert_eq!(spectator.until(|state| state["status"] == "over").await, won);
    }
    assert_eq!(
        second.get(&format!("/api/rooms/{}/games/1", table.room)).await.json()["moves"],
        WIN
    );

    assert_eq!(table.restart().await["game"], 2);
    assert_eq!(table.host.joined["seat"], 2);
    // Each command follows the opponent's at once, before any notification can be relied on.
    for column in [1, 3, 5, 7, 2] {
        table.guest.act(json!({"type": "draw"})).await;
        table.host.act(json!({"type": "decline"})).await;
        table.guest.act(json!({"type": "move", "column": column})).await;
        table.host.act(json!({"type": "move", "column": column})).await;
    }
    drop(watching);
    table.host.until(|state| state["spectators"] == 0).await;
}

#[tokio::test]
async fn a_node_does_not_load_a_room_that_it_only_hears_of() {
    let database = Database::start();
    let [first, second] = database.two_nodes(&[]);
    first.table(json!({})).await.play(WIN).await;
    let _later = Table::across(&first, &second, json!({})).await;
    assert_eq!(second.metric("connect4_rooms").await, 1.0);
}
