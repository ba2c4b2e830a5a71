//! SQLite's ninth schema and PostgreSQL's eighth, which keep a rating and its past in one row. Their
//! fixtures are the schemas' before, upgraded.

use std::path::Path;

use connect4_tests::run;
use rusqlite::Connection;

use crate::fixture_files::{self, tables_of};
use crate::schema_7::{assert_whole, keep_fresh, serve};

/// Copies the store into `folder`, and gives its path.
fn unpack(folder: &Path) -> String {
    fixture_files::unpack("store-9.db", folder, &keep_fresh(""))
}

#[tokio::test]
async fn its_store_opens_whole_and_a_backup_carries_every_table() {
    let folder = tempfile::tempdir().unwrap();
    let (store, copy) =
        (unpack(folder.path()), folder.path().join("copy.db").display().to_string());
    let server = serve(&store);
    assert!(run(&["backup", &copy, "--store", &store]).status.success());
    assert_eq!(tables_of(&copy), tables_of(&store));
    // A new table fails this until a fixture fills it, and so shows that the copies carry it.
    for (table, rows) in tables_of(&copy) {
        assert_ne!(rows, 0, "{table} is empty");
    }
    assert_whole(&server).await;
    assert_whole(&serve(&copy)).await;
}

#[test]
fn check_reads_the_ratings_and_the_listings() {
    for (table, damage) in
        [("ratings", "games = -1"), ("ratings", "ladder = -ladder"), ("listings", "player = x'00'")]
    {
        let folder = tempfile::tempdir().unwrap();
        let store = unpack(folder.path());
        assert!(run(&["check", "--store", &store]).status.success());
        let one = format!("player = (SELECT min(player) FROM {table})");
        let damage = format!("UPDATE {table} SET {damage} WHERE {one}");
        Connection::open(&store).unwrap().execute_batch(&damage).unwrap();
        let output = run(&["check", "--store", &store]);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(table), "{damage}: {said}");
    }
}

#[cfg(feature = "postgres-tests")]
mod on_postgres {
    use connect4_tests::Database;

    use super::*;
    use crate::schema_7::FLAGS;

    #[tokio::test]
    async fn its_database_opens_whole() {
        let database = Database::start();
        database.sql(include_str!("../fixtures/postgres-8.sql"));
        database.sql(&keep_fresh("connect4."));
        assert_whole(&database.node(&FLAGS)).await;
    }

    #[tokio::test]
    async fn copy_store_carries_every_table() {
        let (database, folder) = (Database::start(), tempfile::tempdir().unwrap());
        fixture_files::assert_copied(&unpack(folder.path()), &database);
        assert_whole(&database.node(&FLAGS)).await;
    }
}
