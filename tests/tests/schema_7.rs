//! SQLite's seventh schema and PostgreSQL's sixth, which add reports, restrictions and lines that a
//! block withholds. Their fixtures are the schemas' before, with those added.

use std::path::Path;
use std::time::SystemTime;

use connect4_tests::{Server, Socket, run};
use rusqlite::Connection;
use serde_json::json;

use crate::fixture_files;
use crate::players::{device, each};
use crate::{schema_5, schema_6};

/// The hash of the restricted address depends on this token.
pub(crate) const FLAGS: [&str; 4] =
    ["--admin-token", "the-admin-token-of-the-seventh-schema", "--trusted-proxy", "127.0.0.1"];

pub(crate) fn keep_fresh(schema: &str) -> String {
    let tomorrow = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 86_400;
    let renew = |table| format!("UPDATE {schema}{table} SET until = {tomorrow};");
    ["reports", "restrictions", "addresses"].map(renew).concat() + &schema_6::keep_fresh(schema)
}

/// Copies the store into `folder`, and gives its path.
fn unpack(folder: &Path) -> String {
    fixture_files::unpack("store-7.db", folder, &keep_fresh(""))
}

pub(crate) fn serve(store: &str) -> Server {
    Server::start(&[&["--store", store], &FLAGS[..]].concat())
}

/// Checks the server against what the release that wrote the store answered.
pub(crate) async fn assert_whole(server: &Server) {
    schema_6::assert_whole(server).await;
    schema_5::assert_answers(server, include_str!("../fixtures/store-7.json")).await;
    let mut blocker = device(server, "the-key-of-nia-in-the-seventh-schema").await;
    blocker.enter(json!({"type": "join", "room": "z4ax76dw"})).await;
    let lines = &blocker.expect("chat_log").await["lines"];
    assert_eq!(each(lines, "/text"), json!(["Before the block", "Goodbye"]));
    let culprit = device(server, "the-key-of-max-in-the-seventh-schema").await;
    let newcomer = Socket::connect(server.address, &[("x-forwarded-for", "192.0.2.1")]).await;
    for mut socket in [culprit, newcomer.unwrap()] {
        assert_eq!(socket.refusal(json!({"type": "quick"})).await, "not_allowed");
    }
}

#[tokio::test]
async fn its_store_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    assert_whole(&serve(&unpack(folder.path()))).await;
}

#[test]
fn check_reads_what_moderation_keeps() {
    let folder = tempfile::tempdir().unwrap();
    let store = unpack(folder.path());
    assert!(run(&["check", "--store", &store]).status.success());
    let damage = "UPDATE reports SET record = x'00'; UPDATE reported SET record = x'00';
        UPDATE restrictions SET subject = x'00' WHERE kind = 1; UPDATE addresses SET address = x'00'";
    Connection::open(&store).unwrap().execute_batch(damage).unwrap();
    let output = run(&["check", "--store", &store]);
    let said = String::from_utf8_lossy(&output.stderr);
    for part in ["a report of z4ax76dw", "keeps of z4ax76dw", "restrictions", "addresses"] {
        assert!(output.status.code() == Some(1) && said.contains(part), "{said}");
    }
}

#[cfg(feature = "postgres-tests")]
mod on_postgres {
    use connect4_tests::Database;

    use super::*;

    #[tokio::test]
    async fn its_database_opens_whole() {
        let database = Database::start();
        database.sql(include_str!("../fixtures/postgres-6.sql"));
        database.sql(&keep_fresh("connect4."));
        assert_whole(&database.node(&FLAGS)).await;
    }
}
