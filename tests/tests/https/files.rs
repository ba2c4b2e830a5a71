//! `--tls-cert` and `--tls-key`, and all that depends on the scheme.

use connect4_tests::{Socket, command, eventually};
use serde_json::json;

use super::client::{NAME, logged, redirecting};
use super::issuer::Site;
use crate::startup::refusal;

const EXPIRY: &str = r#"connect4_certificate_expiry_time_seconds{source="files"}"#;
const SECRET: &str = "a-secret-of-22-letters";

#[tokio::test]
async fn renewed_files_are_taken_up_under_a_game_and_half_a_renewal_is_not() {
    let site = Site::new();
    let (mut server, client) = (site.server(&[]), site.client());
    assert!(server.greeting.starts_with("listening on https://127.0.0.1:"));
    let address = client.tunnel(&mut server).await;
    let (first, mut table) = (client.certificate(address).await, server.table(json!({})).await);
    table.play("4455").await;
    assert_eq!(server.metric(EXPIRY).await, 4_102_444_800.0);

    let [chain, key] = site.issue(2101);
    site.write("chain.pem", &chain);
    logged(&server, "the old certificate stays in use").await;
    assert_eq!(client.certificate(address).await, first);
    site.write("key.pem", &key);
    eventually("it is renewed", async || server.metric(EXPIRY).await == 4_133_980_800.0).await;
    assert_ne!(client.certificate(address).await, first);
    assert_eq!(table.play("667").await["result"]["winner"], 1);
}

#[tokio::test]
async fn links_and_policies_say_https_and_a_plain_page_is_a_stranger() {
    let site = Site::new();
    let mut server = site.server(&[]);
    site.client().tunnel(&mut server).await;
    let room = server.table(json!({})).await.room;
    let page = server.request("GET", &format!("/r/{room}"), &[("host", NAME)]).await;
    assert!(page.text().contains(&format!("content=\"https://{NAME}/r/{room}")), "{}", page.text());
    let policy = page.header("content-security-policy").unwrap();
    assert!(policy.contains(&format!(" wss://{NAME}")) && !policy.contains("ws://"), "{policy}");
    assert_eq!(page.header("strict-transport-security"), None);

    for (scheme, is_own) in [("https", true), ("http", false)] {
        let headers = [("host", NAME), ("origin", &format!("{scheme}://{NAME}"))];
        assert_eq!(Socket::connect(server.address, &headers).await.is_ok(), is_own);
        let status = server.request("POST", "/key", &headers).await.status;
        assert_eq!(status, if is_own { 204 } else { 403 });
    }
}

#[tokio::test]
async fn plain_http_is_sent_on_to_https_and_only_monitors_are_answered() {
    let site = Site::new();
    let mut server = site.server(&["--redirect-from", "127.0.0.1:0"]);
    let (secure, plain) = (server.address, redirecting(&server));
    for path in ["/healthz", "/metrics"] {
        assert_eq!(server.get(path).await.status, 200);
    }
    for (address, host, expected) in [
        (secure, "a.test:8443".into(), "https://a.test:8443".into()),
        (secure, "a.test:443".into(), "https://a.test".into()),
        (plain, format!("a.test:{}", plain.port()), format!("https://a.test:{}", secure.port())),
        (plain, "a.test".into(), "https://a.test".to_owned()),
    ] {
        server.address = address;
        for path in ["/", "/ws", "/api/rooms", "//b.test/r/abc?watch"] {
            let answer = server.request("GET", path, &[("host", &host)]).await;
            let location = format!("{expected}{path}");
            assert_eq!((answer.status, answer.header("location")), (308, Some(&*location)));
        }
    }
    assert_eq!(server.get("/metrics").await.status, 308);
    assert_eq!(server.request("GET", "/", &[("host", "a b")]).await.status, 400);
}

#[test]
fn the_operators_command_works_over_https_and_says_what_it_lacks() {
    let site = Site::new();
    let server = site.server(&["--admin-token", SECRET]);
    let run = |scheme: &str, roots: &str| {
        let mut admin = command();
        admin.env("CONNECT4_ADMIN_TOKEN", SECRET).env("SSL_CERT_FILE", roots);
        admin.env("CONNECT4_TLS_CERT", site.path("chain.pem"));
        admin.env("CONNECT4_PUBLIC_URL", format!("{scheme}://{}", server.address));
        let output = admin.args(["admin", "find", "Ada"]).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let (root, other) = (site.path("root.pem"), Site::new());
    assert_eq!(run("https", &root), "no name or line has that text\n");
    assert!(run("https", &other.path("root.pem")).contains("SSL_CERT_FILE"));
    assert!(run("http", &root).contains("--url https://"));
}

#[test]
fn flags_that_cannot_work_are_refused_with_the_cause() {
    let site = Site::new();
    let [chain, key, none] = ["chain.pem", "key.pem", "none.pem"].map(|name| site.path(name));
    let directory = "--acme-directory=https://127.0.0.1:0/dir";
    for (arguments, cause) in [
        (&["--tls-cert", &chain][..], "need each other"),
        (&["--tls-cert", &chain, "--tls-key", &none], "cannot read --tls-key"),
        (&["--tls-cert", &key, "--tls-key", &chain], "swapped"),
        (&["--domain", NAME, directory, "--tls-key", &key], "--public-url"),
        (&["--domain", "a.test:443", directory], "no port"),
        (&["--domain", NAME, "--acme-directory=http://127.0.0.1:0/dir"], "https://"),
        (&[directory], "needs --domain"),
        (&["--redirect-from", "127.0.0.1:0"], "needs --domain or --tls-cert"),
    ] {
        let said = refusal(&[arguments, &["--store", "memory"]].concat());
        assert!(said.contains(cause), "{said}");
    }
}
