//! The third schema: a store that was killed with each kind of change in its journal.

use connect4_tests::{Server, WIN, run};
use serde_json::{Value, json};

use crate::fixture_files;

#[tokio::test]
async fn its_killed_store_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let store = fixture_files::unpack_killed("killed-3.db", folder.path());
    let checked = String::from_utf8(run(&["check", "--store", &store]).stdout).unwrap();
    assert!(checked.ends_with("is whole: 12 rooms and 8 finished games\n"), "{checked}");

    // It was made from the second schema's store, and has all of that too.
    let server = Server::start(&["--store", &store]);
    crate::schema_2::assert_whole(&server).await;
    let left: Value = serde_json::from_str(include_str!("../fixtures/killed-3.json")).unwrap();
    let mut host = server.resume(&left).await;
    assert_eq!((&host.state["game"], &host.state["moves"]), (&json!(2), &json!("123")));
    assert_eq!(host.expect("chat_log").await["lines"][0]["text"], "Once more? 🙂");
    let key = left["key"].as_str().unwrap();
    let mine = async |path| server.call("GET", path, key, Value::Null).await.json();
    assert_eq!(mine("/api/me/games").await["games"][0]["moves"], WIN);
    assert_eq!(mine("/api/me").await["record"], json!({"won": 1, "tied": 0, "lost": 0}));
    assert_eq!(server.enter(left["quick"].clone()).await.room(), left["quick_room"]);
}
