//! SIGHUP, which a terminal sends as it closes.

use std::process::Command;

use connect4_tests::{Server, command};
use serde_json::json;

/// A server started through these programs. SIGHUP begins at its default, whatever the test's own.
fn started_through(wrappers: &[&str]) -> Server {
    let mut wrapped = Command::new("env");
    wrapped.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    wrapped.arg("--default-signal=HUP").args(wrappers).arg(command().get_program());
    Server::start_from(wrapped, &[])
}

#[tokio::test]
async fn a_hangup_stops_the_server_cleanly_even_if_it_can_no_longer_log() {
    for wrappers in [&[][..], &["sh", "-c", r#"exec "$0" 2>/dev/full"#]] {
        let mut server = started_through(wrappers);
        let mut table = server.table(json!({})).await;
        table.play("44").await;
        server.signal("HUP");
        assert_eq!(table.host.close_code().await, 1012);
        assert_eq!(table.guest.close_code().await, 1012);
        let joined = table.guest.joined.clone();
        drop(table);
        assert_eq!(server.wait_for_exit().code(), Some(0));
        let log = std::fs::metadata(server.store_path().with_extension("db-wal"));
        assert_eq!(log.map_or(0, |it| it.len()), 0);
        server.restart();
        assert_eq!(server.resume(&joined).await.state["moves"], "44");
    }
}

#[tokio::test]
async fn a_server_under_nohup_outlasts_a_hangup() {
    let mut server = started_through(&["nohup"]);
    let mut table = server.table(json!({})).await;
    server.signal("HUP");
    assert_eq!(table.play("4455").await["moves"], "4455");
    assert!(!server.log().contains("shutting down"));
    drop(table);
    server.signal("TERM");
    assert_eq!(server.wait_for_exit().code(), Some(0));
}
