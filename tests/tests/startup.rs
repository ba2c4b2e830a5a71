//! The first run, and the stores and settings that are refused.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use connect4_tests::{Server, command, run};
use rusqlite::Connection;
use serde_json::{Value, json};

/// Checks that it ends in failure without listening, and gives what it said.
pub(crate) fn refusal(arguments: &[&str]) -> String {
    let output = run(arguments);
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn refused_untouched(store: &Path) -> String {
    let contents =
        || ["", "-wal"].map(|suffix| fs::read(format!("{}{suffix}", store.display())).ok());
    let before = contents();
    let said = refusal(&["--store", store.to_str().unwrap()]);
    assert!(contents() == before, "{said}");
    said
}

#[test]
fn a_taken_port_gets_advice() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let said =
        refusal(&["--listen", &taken.local_addr().unwrap().to_string(), "--store", "memory"]);
    assert!(said.contains("another program") && said.contains("--listen"), "{said}");
}

#[tokio::test]
async fn a_locked_store_is_refused_under_any_name() {
    let server = Server::start(&[]);
    let link = server.store_path().with_file_name("link.db");
    std::os::unix::fs::symlink(server.store_path(), &link).unwrap();
    for name in [server.store_path(), link] {
        assert!(refusal(&["--store", name.to_str().unwrap()]).contains("locked"));
    }
    assert_eq!(server.table(json!({})).await.play("4").await["moves"], "4");
}

#[test]
fn a_foreign_file_is_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let (text, database) = (folder.path().join("notes"), folder.path().join("other.db"));
    fs::write(&text, "my notes").unwrap();
    Connection::open(&database)
        .unwrap()
        .execute_batch("PRAGMA journal_mode = wal; CREATE TABLE rooms (x)")
        .unwrap();
    for store in [text, database] {
        assert!(refused_untouched(&store).contains("not a connect4 store"));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_newer_store_is_left_untouched_even_if_only_its_log_says_so() {
    let mut server = Server::start(&[]);
    server.kill();
    let newer = server.open_store();
    newer
        .set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)
        .unwrap();
    newer.execute_batch("PRAGMA user_version = 999").unwrap();
    drop(newer);
    assert!(refused_untouched(&server.store_path()).contains("newer"));
}

#[test]
fn a_bad_setting_is_named_and_a_password_is_not() {
    for (flag, value, cause) in [
        ("--listen", "8080", "IP address and a port"),
        ("--public-url", "example.org", "scheme"),
        ("--trusted-proxy", "10.0.0.0/8,oops", "oops"),
        ("--chat-rate", "fast", "20/s"),
        ("--store", "mysql://me:hunter2@127.0.0.1/db", "postgres://"),
        ("--store", "postgres://me:hunter2@127.0.0.1:port/db", "not valid"),
    ] {
        let said = refusal(&[flag, value]);
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
}

#[tokio::test]
async fn settings_come_from_the_environment_and_logs_can_be_json() {
    let mut wrapper = command();
    wrapper
        .env("CONNECT4_LOG_FORMAT", "json")
        .env("CONNECT4_PUBLIC_URL", "https://play.example.org");
    wrapper.env("CONNECT4_ALLOW_ORIGIN", "");
    let mut server = Server::start_from(wrapper, &[]);
    assert!(server.greeting.contains("On other machines: https://play.example.org"));
    server.signal("TERM");
    server.wait_for_exit();
    let lines: Vec<Value> =
        server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(lines.last().unwrap()["message"], "shutting down");
}
