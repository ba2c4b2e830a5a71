//! SQLite's fourth schema and PostgreSQL's third, which add keys and organisers. Their fixtures
//! are the second schema's, with those added.

use std::path::Path;

use connect4_tests::{Server, run};
use rusqlite::Connection;
use serde_json::Value;

use crate::fixture_files;
use crate::schema_2::{self, assert_holds};

/// Copies the store into `folder`, and gives its path.
fn unpack(folder: &Path) -> String {
    fixture_files::unpack("store-4.db", folder, &keep_fresh(""))
}

pub(crate) fn keep_fresh(schema: &str) -> String {
    format!("UPDATE {schema}rooms SET expires_at = 4e9; UPDATE {schema}events SET changed_at = 4e9")
}

/// Checks the server against what the release that wrote the store answered.
pub(crate) async fn assert_whole(server: &Server) {
    schema_2::assert_whole(server).await;
    let expected: Value = serde_json::from_str(include_str!("../fixtures/store-4.json")).unwrap();
    for (key, answer) in expected["players"].as_object().unwrap() {
        assert_holds(&server.call("GET", "/api/me", key, Value::Null).await.json(), answer, key);
    }
    for (key, joined) in expected["seats"].as_object().unwrap() {
        let mut socket = crate::players::device(server, key).await;
        socket.enter(serde_json::json!({"type": "join", "room": joined["room"]})).await;
        assert_eq!(&socket.joined, joined);
    }
}

#[tokio::test]
async fn its_store_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    assert_whole(&Server::start(&["--store", &unpack(folder.path())])).await;
}

#[test]
fn check_reads_the_keys() {
    let folder = tempfile::tempdir().unwrap();
    let store = unpack(folder.path());
    assert!(run(&["check", "--store", &store]).status.success());
    Connection::open(&store).unwrap().execute_batch("UPDATE keys SET mask = x'00'").unwrap();
    let output = run(&["check", "--store", &store]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the table keys"), "{output:?}");
}

#[cfg(feature = "postgres-tests")]
mod on_postgres {
    use connect4_tests::Database;

    use super::*;

    #[tokio::test]
    async fn its_database_opens_whole() {
        let database = Database::start();
        database.sql(include_str!("../fixtures/postgres-3.sql"));
        database.sql(&keep_fresh("connect4."));
        assert_whole(&database.node(&[])).await;
    }
}
