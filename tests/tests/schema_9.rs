//! SQLite's ninth schema and PostgreSQL's eighth, which keep a rating and its past in one row. Their
//! fixtures are the schemas' before, upgraded.

use std::path::Path;

use connect4_tests::run;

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
