//! A send that fails leaves no hole in a socket's stream: the frame goes out, or the socket ends.

use std::process::Command;

use connect4_tests::{Server, Table, command};
use serde_json::json;
use tokio::io::AsyncReadExt;

/// The letters are those of `send_errors.c`: no buffers, no memory, interrupted and short.
fn server_whose_sends_meet(faults: &str) -> Server {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("send_errors.so");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o"]).arg(&library);
    compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/send_errors.c"));
    assert!(compiler.status().unwrap().success());
    let mut server = command();
    server.env("LD_PRELOAD", &library).env("SEND_FAULTS", faults);
    Server::start_from(server, &[])
}

#[tokio::test]
async fn a_frame_that_cannot_be_sent_ends_its_socket() {
    for (faults, bytes_sent) in [("b", 0), ("m", 0), ("sb", 1)] {
        let server = server_whose_sends_meet(faults);
        let mut host = server.enter(json!({"type": "create"})).await;
        host.drain().await;
        host.send(json!({"type": "chat", "text": "unlucky"})).await;
        host.send(json!({"type": "ping"})).await;
        // It reads bytes, since half a frame and what follows it would pass for a socket's end.
        let mut rest = Vec::new();
        let _ = host.stream.get_mut().take(2).read_to_end(&mut rest).await;
        assert_eq!(rest.len(), bytes_sent, "{faults}");
        server.resume(&host.joined).await;
    }
}

#[tokio::test]
async fn a_frame_whose_send_is_interrupted_still_arrives() {
    for faults in ["i", "sii"] {
        let server = server_whose_sends_meet(faults);
        let Table { mut host, mut guest, .. } = server.table(json!({})).await;
        host.act(json!({"type": "chat", "text": "unlucky"})).await;
        guest.drain().await;
        for socket in [host, guest] {
            assert!(socket.history.iter().any(|it| it["text"] == "unlucky"), "{faults}");
        }
    }
}
