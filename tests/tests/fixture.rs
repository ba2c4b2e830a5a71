//! Stores written by earlier releases. Their files are never regenerated: a new format adds new ones.

use std::path::Path;

use connect4_tests::Server;
use serde_json::{Value, json};

/// Copies the store into `folder`, and gives its path.
pub(crate) fn unpack(folder: &Path) -> String {
    let path = folder.join("store.db");
    std::fs::write(&path, include_bytes!("../fixtures/store-1.db")).unwrap();
    // Or its rooms would rightly have expired by now.
    rusqlite::Connection::open(&path)
        .unwrap()
        .execute_batch("UPDATE rooms SET expires_at = 4e9")
        .unwrap();
    path.display().to_string()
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
