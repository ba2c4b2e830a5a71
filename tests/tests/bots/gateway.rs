//! `load --header`, through a gateway that asks for a secret.

use std::fs;
use std::process::Command;
use std::sync::{Arc, Mutex};

use connect4_tests::Server;
use serde_json::json;
use tokio::io::{AsyncWriteExt, copy_bidirectional};

use super::front::{connect, read_head, serve};
use super::tool::{BINARY, Outcome, Tool};

const ADMIN: &str = "an-operators-secret-of-some-length";
const SECRET: &str = "Zq8kW3xv7Lm2pR9tY4nB";

/// Gives the outcome too with all that the run has written, in which no part of the secret may be.
async fn load_with(url: &str, flags: &str, headers: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(BINARY);
    command.current_dir(&folder).env("CONNECT4_ADMIN_TOKEN", ADMIN);
    command.args(["load", "--url", url, "--timeout", "60s", "--report", "page", "--junit", "xml"]);
    let outcome = Tool::spawn(command.args(flags.split(' ')).args(headers)).finish().await;
    let files =
        ["page", "xml"].map(|it| fs::read_to_string(folder.path().join(it)).unwrap_or_default());
    let all = format!("{outcome:?}{files:?}");
    assert!((6..=SECRET.len()).all(|end| !all.contains(&SECRET[end - 6..end])), "{all}");
    outcome
}

/// Passes on the requests that have `header`, and notes how each one's first line fared.
async fn gateway(server: &Server, header: String) -> (String, Arc<Mutex<Vec<(String, bool)>>>) {
    let (behind, seen) = (server.address, Arc::<Mutex<Vec<_>>>::default());
    let log = seen.clone();
    let address = serve(move |mut tcp| {
        let (header, log) = (header.clone(), log.clone());
        async move {
            let head = read_head(&mut tcp).await?;
            let is_let_in = head.lines().any(|line| line.eq_ignore_ascii_case(&header));
            log.lock().unwrap().push((head.lines().next().unwrap().to_owned(), is_let_in));
            if !is_let_in {
                return tcp.write_all(b"HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n").await;
            }
            let mut server = connect(behind).await?;
            server.write_all(head.as_bytes()).await?;
            copy_bidirectional(&mut tcp, &mut server).await.map(drop)
        }
    });
    (format!("ws://{}/ws", address.await), seen)
}

#[tokio::test]
async fn every_request_and_handshake_has_the_headers() {
    let (server, header) = (Server::start(&["--admin-token", ADMIN]), format!("X-Key: {SECRET}"));
    let (url, seen) = gateway(&server, header.clone()).await;
    let flags = "--json --mix event --games 1 --think 20ms --duration 1s --clean-up";
    let headers = ["--header", "X-Team: load", "--header", &format!("{header}\r\n")];
    load_with(&format!("{url}?key={SECRET}"), flags, &headers).await.passed();
    let requests = std::mem::take(&mut *seen.lock().unwrap());
    assert!(requests.iter().all(|(_, is_let_in)| *is_let_in), "{requests:?}");
    for start in
        ["GET /ws", "GET /api/server", "GET /metrics", "POST /api/events/", "DELETE /admin"]
    {
        assert!(requests.iter().any(|(line, _)| line.starts_with(start)), "{start}");
    }
    load_with(&url, "--json", &[]).await.failed("upgrade_refused", "--header 'Name: value'");
}

#[tokio::test]
async fn an_arena_runs_where_the_gateway_takes_authorization() {
    let (server, header) = (Server::start(&[]), format!("Authorization: Basic {SECRET}"));
    let (url, _) = gateway(&server, header.clone()).await;
    let flags = "--json --mix event --games 1 --think 20ms --duration 1s";
    load_with(&url, flags, &["--header", &header]).await.passed();
    let refused = load_with(&url, "--clean-up", &["--header", &header]).await;
    assert!(refused.status == Some(1) && refused.err.contains("--header has taken"), "{refused:?}");
}

#[tokio::test]
async fn a_secret_that_the_gateway_quotes_is_hidden() {
    let quoting = serve(async |mut tcp| {
        read_head(&mut tcp).await?;
        // The second is cut short in a report.
        let message = format!("{SECRET} is over its quota {}{SECRET}", ".".repeat(340));
        let body = json!({"code": "rate_limited", "message": message}).to_string();
        let answer = format!("HTTP/1.1 429 No\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        tcp.write_all(answer.as_bytes()).await
    });
    let url = format!("ws://{}/ws", quoting.await);
    for flags in ["--json", "--games 1", "--mix event"] {
        let outcome =
            load_with(&url, flags, &["--header", &format!("Authorization: Bearer {SECRET}")]).await;
        assert!(outcome.out.contains("[hidden]"), "{outcome:?}");
    }
}

#[tokio::test]
async fn a_wrong_header_is_refused_without_being_quoted() {
    let server = Server::start(&["--store", "memory"]);
    for (words, cause) in [
        (&[SECRET][..], "number 1 has no colon"),
        (&["X-Key:", SECRET], "number 1 has no value. Write it in quotes"),
        (&["Authorization: Bearer", SECRET], "number 2 has no colon"),
        (&[&format!("Bearer {SECRET}: x")], "has no header's name"),
        (&[&format!("X-Key: {SECRET}\r\nX-More: 1")], "has a line break"),
        (&[&format!("X-Key: “{SECRET}”")], "not printable ASCII"),
        (&[&format!("Upgrade: {SECRET}")], "which the tool sets itself"),
    ] {
        let outcome = load_with(&server.ws_url(), "--header", words).await;
        assert!(outcome.status == Some(2) && outcome.err.contains(cause), "{outcome:?}");
    }
}
