//! One visitor cannot spoil it for others, under the default limits.

use connect4_tests::{Server, Socket, eventually};
use futures_util::future::join_all;
use serde_json::json;

use super::{from, on_both_stores};

const SPOILER: &str = "192.0.2.66";

on_both_stores! {
    a_socket_that_walks_out_is_refused: crate::fair::BEHIND_A_PROXY,
    an_address_that_walks_out_meets_only_itself: crate::fair::BEHIND_A_PROXY,
    no_address_can_fill_the_lobby: crate::fair::BEHIND_A_PROXY,
}

/// Twenty people ask for a match, and `spoil` acts before each. Gives how many met each other.
async fn people_who_meet(nodes: [&Server; 2], mut spoil: impl AsyncFnMut()) -> usize {
    let mut people = Vec::new();
    for number in 1..=20 {
        spoil().await;
        let mut person = from(nodes[number % 2], &format!("198.51.100.{number}")).await;
        person.enter(json!({"type": "quick"})).await;
        people.push(person);
    }
    let rooms: Vec<String> = people.iter().map(Socket::room).collect();
    rooms.iter().filter(|&room| rooms.iter().filter(|&other| other == room).count() == 2).count()
}

async fn a_socket_that_walks_out_is_refused(nodes: [&Server; 2]) {
    let (mut spoiler, mut refusals) = (from(nodes[0], SPOILER).await, Vec::new());
    let spoil = async || {
        for _ in 0..2 {
            spoiler.send(json!({"type": "quick"})).await;
            while !matches!(spoiler.next().await["type"].as_str(), Some("joined" | "error")) {}
            refusals.push(spoiler.history.last().unwrap()["code"].clone());
        }
    };
    let met = people_who_meet(nodes, spoil).await;
    assert!(met >= 16 && refusals.contains(&json!("rate_limited")), "{met} met");
}

async fn an_address_that_walks_out_meets_only_itself(nodes: [&Server; 2]) {
    let mut waiting: Option<Socket> = None;
    let spoil = async || {
        if let Some(mut socket) = waiting.take() {
            socket.act(json!({"type": "leave"})).await;
        }
        waiting.insert(from(nodes[0], SPOILER).await).enter(json!({"type": "quick"})).await;
    };
    let met = people_who_meet(nodes, spoil).await;
    assert!(met >= 16, "{met} met");

    // The others behind that address still play each other, as a school would.
    waiting.unwrap().act(json!({"type": "leave"})).await;
    let mut pupils = join_all((0..500).map(|_| from(nodes[0], SPOILER))).await;
    join_all(pupils.iter_mut().map(async |pupil| {
        pupil.enter(json!({"type": "quick"})).await;
        pupil.until(|state| state["status"] == "playing").await;
    }))
    .await;
}

async fn no_address_can_fill_the_lobby([first, second]: [&Server; 2]) {
    let open = async |server, address: String| {
        let mut host = from(server, &address).await;
        host.enter(json!({"type": "create", "public": true})).await;
        host
    };
    let mut crowd = join_all((0..60).map(|_| open(first, SPOILER.into()))).await;
    let _spectators =
        join_all(crowd.iter().map(async |host| second.watch(&host.room()).await)).await;
    join_all(crowd.iter_mut().map(|host| host.until(|state| state["spectators"] == 1))).await;
    let others =
        join_all((1..=20).map(|number| open(second, format!("198.51.100.{number}")))).await;
    eventually("everyone else is listed, and the rest of the list is filled", async || {
        let lobby = first.get("/api/rooms").await.json();
        let rooms = lobby["rooms"].as_array().unwrap();
        rooms.len() == 50
            && others.iter().all(|host| rooms.iter().any(|it| it["room"] == host.room()))
    })
    .await;
}
