//! SQLite's sixth schema and PostgreSQL's fifth, which add ratings, leaderboards, Swiss, knock-out and
//! series. Their fixtures are the schemas' before, with those added.

use std::path::Path;

use connect4_tests::Server;
use serde_json::Value;

use crate::fixture_files;
use crate::{schema_4, schema_5};

/// A rank would lapse within weeks.
pub(crate) fn keep_fresh(schema: &str) -> String {
    format!("{}; UPDATE {schema}leaders SET until = 4e9", schema_4::keep_fresh(schema))
}

/// Copies the store into `folder`, and gives its path.
fn unpack(folder: &Path) -> String {
    fixture_files::unpack("store-6.db", folder, &keep_fresh(""))
}

/// Checks the server against what the release that wrote the store answered.
pub(crate) async fn assert_whole(server: &Server) {
    schema_5::assert_whole(server).await;
    schema_5::assert_answers(server, include_str!("../fixtures/store-6.json")).await;
}

#[tokio::test]
async fn its_store_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    assert_whole(&Server::start(&["--store", &unpack(folder.path())])).await;
}

#[tokio::test]
async fn a_rated_result_that_is_only_in_its_journal_counts() {
    let folder = tempfile::tempdir().unwrap();
    let store = fixture_files::unpack_killed("killed-6.db", folder.path());
    let server = Server::start(&["--store", &store]);
    for (name, rating) in [("gus", 1662), ("hal", 1338)] {
        let key = format!("the-key-of-{name}-in-the-sixth-schema");
        let own = server.call("GET", "/api/me", &key, Value::Null).await.json();
        assert_eq!(own["ratings"][0]["rating"], rating);
    }
}

#[cfg(feature = "postgres-tests")]
mod on_postgres {
    use connect4_tests::Database;

    use super::*;

    #[tokio::test]
    async fn its_database_opens_whole() {
        let database = Database::start();
        database.sql(include_str!("../fixtures/postgres-5.sql"));
        database.sql(&keep_fresh("connect4."));
        assert_whole(&database.node(&[])).await;
    }
}
