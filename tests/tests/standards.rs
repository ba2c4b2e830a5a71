//! HTTP and the WebSocket handshake as their RFCs have them, and what proxies and containers need.

use connect4_tests::Server;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

/// With the key of the example in RFC 6455.
const UPGRADE: &str = "GET /ws HTTP/1.1\nHost: games.example\nUpgrade: websocket\n\
    Connection: Upgrade\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\nSec-WebSocket-Version: 13\n";

/// The head of the answer to `UPGRADE` with one text replaced.
async fn upgrade(server: &Server, text: &str, replacement: &str) -> String {
    assert!(UPGRADE.contains(text));
    let request = (UPGRADE.replacen(text, replacement, 1) + "\n").replace('\n', "\r\n");
    let mut stream = BufReader::new(TcpStream::connect(server.address).await.unwrap());
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut head = String::new();
    while stream.read_line(&mut head).await.unwrap() > 2 {}
    head
}

#[tokio::test]
async fn only_a_whole_handshake_opens_a_socket() {
    let server = Server::start(&[]);
    let accepted = "sec-websocket-accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n";
    let version = "sec-websocket-version: 13\r\n";
    for (text, replacement, status, header) in [
        ("GET", "GET", "101", accepted),
        ("Connection: Upgrade", "Connection: keep-alive\nConnection: upgrade", "101", accepted),
        ("Connection: Upgrade", "Connection: keep-alive,UPGRADE", "101", accepted),
        ("Upgrade: websocket", "Upgrade: h2c\nUpgrade: x, WebSocket", "101", accepted),
        ("Version: 13", "Version: 8", "426", version),
        ("Version: 13", "Version: 14", "426", "upgrade: websocket\r\n"),
        ("Sec-WebSocket-Version: 13\n", "", "426", version),
        ("dGhlIHNhbXBsZSBub25jZQ==", "c2hvcnQ=", "400", version),
        ("dGhlIHNhbXBsZSBub25jZQ==", "!!!!!!!!!!!!!!!!!!!!!!==", "400", version),
        ("==\n", "==\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\n", "400", version),
        ("Sec-WebSocket-Key", "Other", "400", version),
        ("Host: games.example\n", "", "400", version),
        ("Host: games.example", "Host: a\nHost: b", "400", version),
        ("Connection: Upgrade", "Connection: close", "400", version),
        ("HTTP/1.1", "HTTP/1.0", "400", version),
        ("GET", "HEAD", "400", version),
        ("GET", "POST", "405", "allow: GET,HEAD\r\n"),
    ] {
        let head = upgrade(&server, text, replacement).await;
        assert!(&head[9..12] == status && head.contains(header), "{replacement}: {head}");
    }
}

#[tokio::test]
async fn a_wrong_method_is_told_the_right_ones() {
    let server = Server::start(&[]);
    for path in ["/", "/local", "/r/22222222", "/api/rooms", "/api/schema", "/healthz", "/metrics"]
    {
        for method in ["POST", "PUT", "OPTIONS"] {
            let reply = server.request(method, path, &[]).await;
            assert_eq!((reply.status, reply.header("allow")), (405, Some("GET,HEAD")), "{path}");
        }
    }
}

#[tokio::test]
async fn a_proxy_that_breaks_sockets_is_reported_once_with_its_cure() {
    let server = Server::start(&[]);
    for (text, replacement, status, cure) in [
        ("\n", "\nOrigin: http://games.example:8443\n", "403", "Host $http_host"),
        ("games.example", "127.0.0.1:8081\nOrigin: https://games.example", "403", "--allow-origin"),
        ("Upgrade: websocket\n", "", "400", "pass on the Upgrade and Connection"),
    ] {
        for _ in 0..3 {
            assert_eq!(&upgrade(&server, text, replacement).await[9..12], status);
        }
        assert_eq!(server.log().matches(cure).count(), 1, "{cure}");
    }
    assert!(server.log().contains("http://games.example:8443"));
    assert_eq!(server.metric("connect4_refusals_total{code=\"bad_origin\"}").await, 6.0);
    assert_eq!(server.metric("connect4_refusals_total{code=\"bad_request\"}").await, 3.0);
}
