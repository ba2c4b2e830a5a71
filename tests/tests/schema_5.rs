//! SQLite's fifth schema and PostgreSQL's fourth, which add other rules, challenges, blocks and
//! notices. Their fixtures are the schemas' before, with those added.

use std::path::Path;

use connect4_tests::{Server, run};
use rusqlite::Connection;
use serde_json::Value;

use crate::schema_2::{assert_holds, tables_of};
use crate::schema_4::{self, keep_fresh};

/// Copies the store into `folder`, and gives its path.
fn unpack(folder: &Path) -> String {
    let path = folder.join("store.db");
    std::fs::write(&path, include_bytes!("../fixtures/store-5.db")).unwrap();
    Connection::open(&path).unwrap().execute_batch(&keep_fresh("")).unwrap();
    path.display().to_string()
}

/// Checks the server against what the release that wrote the store answered.
async fn assert_whole(server: &Server) {
    schema_4::assert_whole(server).await;
    let expected: Vec<(String, String, Value)> =
        serde_json::from_str(include_str!("../fixtures/store-5.json")).unwrap();
    for (path, key, answer) in expected {
        assert_holds(&server.call("GET", &path, &key, Value::Null).await.json(), &answer, &path);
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

#[tokio::test]
async fn check_reads_what_notices_need_and_the_games_go_on_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let store = unpack(folder.path());
    assert!(run(&["check", "--store", &store]).status.success());
    let damage = "UPDATE secrets SET value = x'00'; UPDATE subscriptions SET record = x'00'";
    Connection::open(&store).unwrap().execute_batch(damage).unwrap();
    let output = run(&["check", "--store", &store]);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && said.contains("secrets")
            && said.contains("subscription"),
        "{said}"
    );
    let server = Server::start(&["--store", &store]);
    assert_eq!(server.get("/api/server").await.json().get("push_key"), None);
    assert!(server.log().contains("notices are off"));
}

#[cfg(feature = "postgres-tests")]
mod on_postgres {
    use connect4_tests::Database;

    use super::*;

    #[tokio::test]
    async fn its_database_opens_whole() {
        let database = Database::start();
        database.sql(include_str!("../fixtures/postgres-4.sql"));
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
