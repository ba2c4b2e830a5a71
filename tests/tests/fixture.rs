//! Stores written by earlier releases. Their files are never regenerated: a new format adds new ones.

use std::path::Path;

use connect4_tests::Server;
use serde_json::{Value, json};

use crate::fixture_files;

/// Copies the store into `folder`, and gives its path.
pub(crate) fn unpack(folder: &Path) -> String {
    fixture_files::unpack("store-1.db", folder, "UPDATE rooms SET expires_at = 4e9")
}

/// Checks the server against what the release that wrote the store answered.
pub(crate) async fn assert_whole(server: &Server) {
    let expected: Value = serde_json::from_str(include_str!("../fixtures/store-1.json")).unwrap();
    for (path, answer) in expected["answers"].as_object().unwrap() {
        let mut actual = server.get(path).await.json();
        if actual["clock"]["running"] == 1 {
            let remaining = |state: &Value| state["clock"]["remaining_ms"][0].as_u64().unwrap();
            assert!(remaining(&actual).abs_diff(remaining(answer)) < 600_000);
            actual["clock"]["remaining_ms"][0] = remaining(answer).into();
        }
        for (field, value) in answer.as_object().unwrap() {
            assert_eq!(&actual[field], value, "{path}: {field}");
        }
    }
    let mut seated = Vec::new();
    for joined in expected["seats"].as_array().unwrap() {
        seated.push(server.resume(joined).await);
        seated.last_mut().unwrap().drain().await;
        assert_eq!(&seated.last().unwrap().joined, joined);
    }
    assert_eq!(server.enter(json!({"type": "quick"})).await.room(), expected["quick_room"]);
    assert_eq!(server.get("/api/rooms").await.json()["rooms"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn the_first_releases_store_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    assert_whole(&Server::start(&["--store", &unpack(folder.path())])).await;
}

/// Gives the two seats of the first release's longest match to players, who swapped with each game.
pub(crate) async fn assert_games_can_be_taken_over(server: &Server) {
    let expected: Value = serde_json::from_str(include_str!("../fixtures/store-1.json")).unwrap();
    for (index, seats, won) in [(2, [1, 2, 1, 2, 1], 1), (3, [2, 1, 2, 1, 2], 2)] {
        let key = index.to_string().repeat(22);
        let held = json!({"seats": [expected["seats"][index]]});
        server.call("POST", "/api/me/seats", &key, held).await;
        let history = server.call("GET", "/api/me/games", &key, Value::Null).await.json();
        let games = (1..=5).rev().zip(seats).map(|(number, seat)| {
            let mut game =
                expected["answers"][format!("/api/rooms/f59wyq6m/games/{number}")].clone();
            game["seat"] = seat.into();
            game
        });
        assert_eq!(history["games"], Value::from_iter(games));
        let record = &server.call("GET", "/api/me", &key, Value::Null).await.json()["record"];
        assert_eq!(record, &json!({"won": won, "tied": 2, "lost": 3 - won}));
    }
}
