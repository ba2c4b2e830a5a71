//! Reaching the database, its schema, and moving into it.

use std::process::Command;

use connect4_tests::{Database, Server, WIN, run};
use serde_json::json;

use crate::fixture;
use crate::fixture_files::tables_of;
use crate::players::{game, me};
use crate::startup::refusal;

#[test]
fn a_newer_or_foreign_schema_is_refused_and_left_alone() {
    let database = Database::start();
    database.sql("CREATE SCHEMA connect4; CREATE TABLE connect4.scores (x int)");
    assert!(refusal(&["--store", &database.url]).contains("not a connect4 store"));
    assert_eq!(database.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'connect4'"), "1");

    database.sql("DROP TABLE connect4.scores");
    database.node(&[]);
    database.sql("UPDATE connect4.connect4_version SET version = 999");
    assert!(refusal(&["--store", &database.url]).contains("newer"));
    assert_eq!(database.sql("TABLE connect4.connect4_version"), "999");
}

#[tokio::test]
async fn tls_is_used_and_checked_as_the_url_says_and_no_password_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["server", "stranger"] {
        let make = format!(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
             -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE \
             -keyout {name}.key -out {name}.crt"
        );
        assert!(
            Command::new("sh")
                .args(["-c", &make])
                .current_dir(&folder)
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let path = folder.path().display().to_string();
    let database = Database::start_in(
        folder,
        &["ssl = on", "ssl_cert_file = '../server.crt'", "ssl_key_file = '../server.key'"],
    );
    let (by_address, by_name) = (&database.url, database.url.replace("127.0.0.1", "localhost"));

    for url in [
        format!("{by_address}?sslmode=require"),
        format!("{by_address}?sslmode=verify-ca&sslrootcert={path}/server.crt"),
        format!("{by_name}?sslmode=verify-full&sslrootcert={path}/server.crt"),
    ] {
        let node = Server::start(&["--store", &url, "--log-level", "trace"]);
        node.table(json!({})).await.play("4").await;
        let encrypted = "SELECT every(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'connect4'";
        assert_eq!(database.sql(encrypted), "t");
        assert!(!(node.log() + &node.greeting).contains(Database::PASSWORD));
    }
    for (url, cause) in [
        (
            format!("{by_address}?sslmode=verify-full&sslrootcert={path}/server.crt"),
            "not valid for name",
        ),
        (format!("{by_name}?sslmode=verify-ca&sslrootcert={path}/stranger.crt"), "UnknownIssuer"),
        (by_name.replace("secret", "secret2"), "password authentication failed"),
    ] {
        let said = refusal(&["--store", &url]);
        assert!(said.contains(cause) && !said.contains(Database::PASSWORD), "{said}");
    }
}

#[tokio::test]
async fn copy_store_moves_every_room_token_and_game() {
    let (database, folder) = (Database::start(), tempfile::tempdir().unwrap());
    let source = fixture::unpack(folder.path());
    assert!(refusal(&["copy-store", "missing.db", &database.url]).contains("missing.db"));
    let before = crate::slips::files_in(folder.path());
    let mut node = database.node(&[]);
    assert!(refusal(&["copy-store", &source, &database.url]).contains("stop them all first"));
    node.stop();
    database.sql("UPDATE connect4.service_clock SET beat_at = beat_at - interval '3 s'");
    let output = run(&["copy-store", &source, &database.url]);
    assert!(output.status.success(), "{output:?}");
    let mut after = crate::slips::files_in(folder.path());
    after.retain(|name, _| !name.ends_with("-lock"));
    assert!(after == before, "the source has changed: {:?}", after.keys());
    assert!(refusal(&["copy-store", &source, &database.url]).contains("already"));
    fixture::assert_whole(&database.node(&[])).await;
}

#[tokio::test]
async fn copy_store_brings_a_stopped_cluster_to_sqlite_and_leaves_no_table_out() {
    let (database, folder) = (Database::start(), tempfile::tempdir().unwrap());
    let [old, new] = ["old.db", "new.db"].map(|it| folder.path().join(it).display().to_string());
    assert!(refusal(&["copy-store", &database.url, &old]).contains("has no connect4 store"));
    database.sql(include_str!("../../fixtures/postgres-1.sql"));
    database.sql("UPDATE connect4.rooms SET expires_at = 4e9");
    let output = run(&["copy-store", &database.url, &old]);
    assert!(output.status.success(), "{output:?}");
    assert_eq!(database.sql("TABLE connect4.connect4_version"), "1");
    assert!(refusal(&["copy-store", &database.url, &old]).contains("already exists"));
    fixture::assert_whole(&Server::start(&["--store", &old])).await;

    let mut node = database.node(&[]);
    let key = "the-key-of-someone-who-moves-house";
    let mut table = game((&node, key, "Zoë"), (&node, &key.repeat(2), "Bo")).await;
    table.play("445566").await;
    assert!(refusal(&["copy-store", &database.url, &new]).contains("stop them all first"));
    node.kill();
    database.sql("UPDATE connect4.service_clock SET beat_at = beat_at - interval '3 s'");
    assert!(run(&["copy-store", &database.url, &new]).status.success());
    let server = Server::start(&["--store", &new]);
    table.host = server.resume(&table.host.joined).await;
    table.guest = server.resume(&table.guest.joined).await;
    assert_eq!(table.play("7").await["status"], "over");
    assert_eq!(me(&server, key, "").await["record"]["won"], 1);

    let names = "SELECT string_agg(tablename, ' ' ORDER BY tablename) FROM pg_tables WHERE schemaname = 'connect4'";
    let (names, in_sqlite) = (database.sql(names), tables_of(&new));
    let left = names.split(' ').filter(|name| !in_sqlite.iter().any(|(table, _)| table == name));
    // These are about the nodes that run.
    assert_eq!(Vec::from_iter(left), ["connect4_version", "crowds", "nodes", "presence"]);
}

#[tokio::test]
async fn the_first_releases_database_opens_whole() {
    let database = Database::start();
    database.sql(include_str!("../../fixtures/postgres-1.sql"));
    database.sql("UPDATE connect4.rooms SET expires_at = 4e9");
    let node = database.node(&[]);
    fixture::assert_whole(&node).await;
    fixture::assert_games_can_be_taken_over(&node).await;
}

#[tokio::test]
async fn every_table_can_be_published() {
    for is_upgrade in [false, true] {
        let database = Database::start_in(tempfile::tempdir().unwrap(), &["wal_level = logical"]);
        if is_upgrade {
            database.sql(include_str!("../../fixtures/postgres-1.sql"));
        }
        database.sql("CREATE PUBLICATION everything FOR ALL TABLES");
        let node = database.node(&[]);
        assert_eq!(node.table(json!({})).await.play(WIN).await["status"], "over");
        let without_identity = "SELECT string_agg(relname, ' ') FROM pg_class
            WHERE relnamespace = 'connect4'::regnamespace AND relkind = 'r' AND relreplident <> 'f'
                AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)";
        assert_eq!(database.sql(without_identity), "");
    }
}

#[tokio::test]
async fn any_text_works_on_a_latin1_database() {
    let database = Database::start();
    database.sql("CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'");
    let url = format!("{}latin", database.url.strip_suffix("postgres").unwrap());
    let [first, second] = [(); 2].map(|()| Server::start(&["--store", &url]));
    let (name, text) = ("😀".repeat(24), format!("%41 \\ ' {}", "😀".repeat(190)));
    let mut host = first.enter(json!({"type": "quick", "name": name})).await;
    let mut guest = second.enter(json!({"type": "quick", "name": name})).await;
    let watch = json!({"type": "watch", "room": host.room(), "name": name});
    let (mut fan, mut other_fan) = (first.enter(watch.clone()).await, second.enter(watch).await);
    for (speaker, listener) in [(&mut fan, &mut other_fan), (&mut host, &mut guest)] {
        speaker.act(json!({"type": "chat", "text": text})).await;
        let line = listener.expect("chat").await;
        assert_eq!((&line["name"], &line["text"]), (&json!(name), &json!(text)));
    }
    host.act(json!({"type": "resign"})).await;
    assert!(!(first.log() + &second.log()).contains("ERROR"));
}
