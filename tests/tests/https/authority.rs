//! `--domain`: getting, keeping, sharing and renewing a certificate, and failing to.

use std::net::SocketAddr;
use std::sync::Arc;

use connect4_tests::{Link, Server, eventually, run};
use serde_json::json;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

use super::client::{NAME, logged, redirecting};
use super::pebble::Pebble;

const DAYS_90: u32 = 90 * 24 * 60 * 60;
const EXPIRY: &str = r#"connect4_certificate_expiry_time_seconds{source="acme"}"#;
const ORDERING: &str = "ordering a certificate";

#[tokio::test]
async fn one_flag_gets_a_certificate_and_a_restart_orders_nothing() {
    let pebble = Pebble::start(DAYS_90).await;
    let mut server = pebble.server(NAME, &[]);
    assert!(server.greeting.starts_with("listening on https://"), "{}", server.greeting);
    assert!(server.get("/metrics").await.text().contains(&format!("{EXPIRY} 0\n")));
    pebble.route_to(&server);
    let first = pebble.client.certificate(server.address).await;
    logged(&server, "the certificate is stored").await;

    server.restart();
    let stream = pebble.client.connect(server.address).await.unwrap();
    assert_eq!(stream.get_ref().1.peer_certificates().unwrap()[0].to_vec(), first);
    pebble.client.tunnel(&mut server).await;
    server.table(json!({})).await.play("4455").await;
    assert_eq!((pebble.orders(), server.log().matches(ORDERING).count()), (1, 1));
    assert!(server.metric(EXPIRY).await > 0.0);

    for (host, hsts) in [(NAME, Some("max-age=2592000")), (&format!("{NAME}:8443"), None)] {
        let page = server.request("GET", "/", &[("host", host)]).await;
        assert_eq!(page.header("strict-transport-security"), hsts);
    }
    server.address = redirecting(&server);
    let answer = server.request("GET", "/me?a", &[("host", "192.0.2.1")]).await;
    assert_eq!(answer.header("location"), Some(&*format!("https://{NAME}/me?a")));
    assert_eq!(server.get("/.well-known/acme-challenge/none").await.status, 404);
    assert!(run(&["check", "--store", server.store_path().to_str().unwrap()]).status.success());
}

#[tokio::test]
async fn a_renewal_drops_no_socket_and_uses_the_same_account() {
    let pebble = Pebble::start(6).await;
    let mut server = pebble.server(NAME, &[]);
    pebble.route_to(&server);
    pebble.client.certificate(server.address).await;
    let address = pebble.client.tunnel(&mut server).await;
    let mut table = server.table(json!({})).await;
    table.play("4455").await;
    let old = pebble.client.certificate(address).await;
    eventually("it is renewed", async || pebble.client.certificate(address).await != old).await;
    assert_eq!(table.play("667").await["result"]["winner"], 1);
    let log = pebble.log();
    assert!(log.contains("now 1 accounts") && !log.contains("now 2 accounts"), "{log}");
}

#[tokio::test]
async fn a_closed_port_is_named_and_the_other_is_tried_next() {
    let pebble = Pebble::start(DAYS_90).await;
    let server = pebble.server(NAME, &[]);
    pebble.plain_port.redirect(redirecting(&server));
    pebble.plain_port.set(Link::WORKS);
    pebble.directory.set(Link::WORKS);
    logged(&server, &format!("cannot connect to port 443 of {NAME}")).await;
    assert!(server.log().contains(&format!("listens on {}, so forward port 443", server.address)));
    pebble.client.certificate(server.address).await;
    assert!(server.log().contains("a challenge on port 80"));
    assert_eq!(pebble.orders(), 2);
}

/// It does a handshake, and knows nothing of challenges.
async fn other_server() -> SocketAddr {
    let made = rcgen::generate_simple_self_signed([NAME.into()]).unwrap();
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is quick to build")]
    let provider = rustls::crypto::ring::default_provider();
    let builder = rustls::ServerConfig::builder_with_provider(provider.into());
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = builder.with_single_cert(vec![made.cert.into()], made.signing_key.into()).unwrap();
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(async move {
        while let Ok((tcp, _)) = listener.accept().await {
            let _ = acceptor.accept(tcp).await;
        }
    });
    address
}

#[tokio::test]
async fn a_wrong_name_or_server_is_named() {
    let pebble = Pebble::start(DAYS_90).await;
    pebble.directory.set(Link::WORKS);
    pebble.secure_port.redirect(other_server().await);
    pebble.secure_port.set(Link::WORKS);
    for (domain, cause) in [
        ("misspelt.connect4.test", "the name is not in the DNS"),
        ("under_score.connect4.test", "gives none for that name"),
        (NAME, "another server answers on port 443"),
    ] {
        let server = pebble.server(domain, &[]);
        logged(&server, "The next try is in").await;
        assert!(server.log().contains(cause), "{}", server.log());
    }
    pebble.directory.set(Link::Refuses);
    logged(&pebble.server(NAME, &[]), "cannot reach the authority").await;
}

#[tokio::test]
async fn a_server_that_crashes_in_each_order_still_backs_off() {
    // It takes connections and never answers.
    let authority = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let directory = format!("--acme-directory=https://{}/dir", authority.local_addr().unwrap());
    let mut server = Server::start(&["--domain", NAME, &directory, "--redirect-from=none"]);
    logged(&server, ORDERING).await;
    for _ in 0..3 {
        server.restart();
        server.wait_for_health(200).await;
    }
    let log = server.log();
    assert_eq!((log.matches(ORDERING).count(), log.matches("has begun").count()), (1, 3), "{log}");
}

#[cfg(feature = "postgres-tests")]
#[tokio::test]
async fn nodes_share_one_certificate_and_answer_each_other_s_challenge() {
    let (pebble, database) = (Pebble::start(DAYS_90).await, connect4_tests::Database::start());
    let mut nodes = [(); 2].map(|()| pebble.server(NAME, &["--store", &database.url]));
    eventually("one orders", async || nodes.iter().any(|it| it.log().contains(ORDERING))).await;
    pebble.route_to(nodes.iter().find(|it| !it.log().contains(ORDERING)).unwrap());
    let first = pebble.client.certificate(nodes[0].address).await;
    assert_eq!(pebble.client.certificate(nodes[1].address).await, first);
    assert_eq!(pebble.orders(), 1);
    for node in &mut nodes {
        pebble.client.tunnel(node).await;
    }
    let mut table = connect4_tests::Table::across(&nodes[0], &nodes[1], json!({})).await;
    assert_eq!(table.play(connect4_tests::WIN).await["result"]["winner"], 1);
}
