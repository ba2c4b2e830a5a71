//! SQLite's fourth schema and PostgreSQL's third, which add keys and organisers. Their fixtures
//! are the second schema's, with those added.

use std::path::Path;

use connect4_tests::{Server, run};
use rusqlite::Connection;
use serde_json::Value;

use crate::schema_2::{self, assert_holds, tables_of};

/// Copies the store into `folder`, and gives its path.
fn unpack(folder: &Path) -> String {
    let path = folder.join("store.db");
    std::fs::write(&path, include_bytes!("../fixtures/store-4.db")).unwrap();
    // Or its rooms and its event would rightly have expired by now.
    Connection::open(&path).unwrap().execute_batch(&keep_fresh("")).unwrap();
    path.display().to_string()
}

fn keep_fresh(schema: &str) -> String {
    format!("UPDATE {schema}rooms SET expires_at = 4e9; UPDATE {schema}events SET changed_at = 4e9")
}

/// Checks the server against what the release that wrote the store answered.
async fn assert_whole(server: &Server) {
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
async fn its_store_opens_whole_and_a_backup_carries_every_table() {
    let folder = tempfile::tempdir().unwrap();
    let (store, copy) =
        (unpack(folder.path()), folder.path().join("copy.db").display().to_string());
    let server = Server::start(&["--store", &store]);
    assert!(run(&["backup", &copy, "--store", &store]).status.success());
    assert_eq!(tables_of(&copy), tables_of(&store));
    // A new table fails this until a fixture fills it, and so shows that the copies carry it.
    for (table, rows) in tables_of(&copy) {
        assert_ne!(rows, 0, "{table} is empty");
    }
    assert_whole(&server).await;
    assert_whole(&Server::start(&["--store", &copy])).await;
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

    #[tokio::test]
    async fn copy_store_carries_every_table() {
        let (database, folder) = (Database::start(), tempfile::tempdir().unwrap());
        let source = unpack(folder.path());
        let output = run(&["copy-store", &source, &database.url]);
        assert!(output.status.success(), "{output:?}");
        for (table, rows) in tables_of(&source) {
            // These are about the file, and a copy is one restart, whatever came before it.
            if !["journal", "stamp", "restarts"].contains(&&*table) {
                let copied = database.sql(&format!("SELECT count(*) FROM connect4.{table}"));
                assert_eq!(copied, rows.to_string(), "{table}");
            }
        }
        assert_whole(&database.node(&[])).await;
    }
}
