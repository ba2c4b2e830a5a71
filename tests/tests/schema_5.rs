//! SQLite's fifth schema and PostgreSQL's fourth, which add other rules, challenges, blocks and
//! notices. Their fixtures are the schemas' before, with those added.

use std::path::Path;

use connect4_tests::{Server, run};
use rusqlite::Connection;
use serde_json::Value;

use crate::fixture_files;
use crate::schema_2::assert_holds;
use crate::schema_4::{self, keep_fresh};

/// Copies the store into `folder`, and gives its path.
fn unpack(folder: &Path) -> String {
    fixture_files::unpack("store-5.db", folder, &keep_fresh(""))
}

/// Checks the server against what the release that wrote the store answered.
pub(crate) async fn assert_whole(server: &Server) {
    schema_4::assert_whole(server).await;
    assert_answers(server, include_str!("../fixtures/store-5.json")).await;
}

/// `answers` lists paths, each with a key and what it got.
pub(crate) async fn assert_answers(server: &Server, answers: &str) {
    let expected: Vec<(String, String, Value)> = serde_json::from_str(answers).unwrap();
    for (path, key, answer) in expected {
        assert_holds(&server.call("GET", &path, &key, Value::Null).await.json(), &answer, &path);
    }
}

#[tokio::test]
async fn its_store_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    assert_whole(&Server::start(&["--store", &unpack(folder.path())])).await;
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
}
