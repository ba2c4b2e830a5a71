//! SQLite's eighth schema and PostgreSQL's seventh, which add the floors of ladders. Their fixtures
//! are the schemas' before, with a floor added.

use serde_json::json;

use crate::fixture_files;
use crate::players::me;
use crate::schema_7::{assert_whole, keep_fresh, serve};

#[tokio::test]
async fn its_store_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let store = fixture_files::unpack("store-8.db", folder.path(), &keep_fresh(""));
    assert_whole(&serve(&store)).await;
}

#[tokio::test]
async fn a_rating_from_a_date_that_is_far_off_is_upgraded() {
    let folder = tempfile::tempdir().unwrap();
    let misdate = keep_fresh("") + "; UPDATE ratings SET at = 5e9 WHERE games = 25";
    let server = serve(&fixture_files::unpack("store-8.db", folder.path(), &misdate));
    let own = me(&server, "the-key-of-gus-in-the-sixth-schema", "/ratings").await;
    let history = &own["ratings"][0]["history"];
    assert_eq!(history[24], json!({"at": "2106-02-07T06:28:15Z", "rating": 1569}));
}

#[cfg(feature = "postgres-tests")]
#[tokio::test]
async fn its_database_opens_whole() {
    let database = connect4_tests::Database::start();
    database.sql(include_str!("../fixtures/postgres-7.sql"));
    database.sql(&keep_fresh("connect4."));
    assert_whole(&database.node(&crate::schema_7::FLAGS)).await;
}
