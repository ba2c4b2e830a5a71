//! Asking for a room again, when the first answer was lost.

use connect4_tests::{Server, eventually};
use futures_util::future::join_all;
use serde_json::json;

use super::{on_both_stores, token};

on_both_stores! {
    a_repeated_entry_finds_the_same_seat: [],
    repeats_that_race_make_one_room: [],
    two_who_both_wait_meet_when_one_asks_again: [],
}

async fn a_repeated_entry_finds_the_same_seat([first, second]: [&Server; 2]) {
    for kind in ["create", "quick"] {
        let entry = json!({"type": kind, "new_token": token(kind)});
        let mut dead_link = first.enter(entry.clone()).await;
        let again = second.enter(entry.clone()).await;
        assert_eq!((&again.joined, &again.state["status"]), (&dead_link.joined, &json!("waiting")));
        assert_eq!(again.joined["token"], token(kind));

        let guest = match kind {
            "quick" => json!({"type": "quick", "new_token": token("guest")}),
            _ => json!({"type": "join", "room": again.room(), "new_token": token("guest")}),
        };
        let seated = second.enter(guest.clone()).await.joined;
        assert_eq!((&seated["room"], &seated["seat"]), (&again.joined["room"], &json!(2)));
        assert_eq!(first.enter(guest).await.joined, seated);
        assert_eq!(dead_link.enter(entry).await["status"], "playing");
        assert_eq!(dead_link.joined, again.joined);
    }
}

async fn repeats_that_race_make_one_room(nodes: [&Server; 2]) {
    for kind in ["create", "quick"] {
        let entry = json!({"type": kind, "new_token": token(kind)});
        let mut sockets = join_all((0..8).map(|number| nodes[number % 2].socket())).await;
        join_all(sockets.iter_mut().map(|socket| socket.enter(entry.clone()))).await;
        assert!(sockets.iter().all(|socket| socket.joined == sockets[0].joined));

        // Once its room is closed, the token makes another.
        let closed = sockets[0].room();
        sockets[0].act(json!({"type": "cancel"})).await;
        assert_ne!(nodes[1].enter(entry).await.room(), closed);
    }
}

async fn two_who_both_wait_meet_when_one_asks_again([first, second]: [&Server; 2]) {
    let entry = json!({"type": "quick", "new_token": token("ada")});
    let mut ada = first.enter(entry.clone()).await;
    let own_room = ada.room();
    ada.act(json!({"type": "leave"})).await;
    let mut bo = second.enter(json!({"type": "quick"})).await;
    // A socket that only takes its seat again is not moved.
    ada.enter(json!({"type": "join", "room": own_room, "token": token("ada")})).await;
    eventually("both are counted", async || second.get("/api/server").await.json()["seeking"] == 2)
        .await;

    assert_eq!(ada.enter(entry).await["status"], "playing");
    assert_eq!((ada.room(), &ada.joined["seat"]), (bo.room(), &json!(2)));
    assert_eq!(ada.history.iter().filter(|message| message["type"] == "left").count(), 1);
    bo.until(|state| state["status"] == "playing").await;
    assert_eq!(second.get(&format!("/api/rooms/{own_room}")).await.status, 404);
    let settled = json!([0, 2]);
    eventually("nobody seeks", async || {
        let info = first.get("/api/server").await.json();
        json!([info["seeking"], info["online"]]) == settled
    })
    .await;
}

#[tokio::test]
async fn a_repeat_finds_its_seat_after_a_restart_and_past_the_limit_on_rooms() {
    let mut server = Server::start(&["--max-rooms", "2"]);
    let entries = ["create", "quick"].map(|kind| json!({"type": kind, "new_token": token(kind)}));
    let mut seats = Vec::new();
    for entry in &entries {
        seats.push(server.enter(entry.clone()).await.joined);
    }
    server.restart();
    assert_eq!(server.socket().await.refusal(json!({"type": "create"})).await, "server_full");
    for (entry, seat) in entries.into_iter().zip(seats) {
        assert_eq!(server.enter(entry).await.joined, seat);
    }
}
