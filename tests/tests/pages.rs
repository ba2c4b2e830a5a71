//! How pages and their files are served.

use connect4_tests::Server;
use serde_json::json;

async fn asset(server: &Server, path: &str) -> String {
    let page = server.get("/").await;
    let (_, rest) = page.text().split_once("/assets/").unwrap();
    format!("/assets/{}/{path}", rest.split_once('/').unwrap().0)
}

#[tokio::test]
async fn pages_are_checked_each_time_and_assets_never() {
    let server = Server::start(&["--store", "memory"]);
    let forever = "max-age=31536000, immutable";
    for (path, content_type, caching) in [
        ("/local".into(), "text/html; charset=utf-8", "no-cache"),
        ("/service-worker.js".into(), "text/javascript; charset=utf-8", "no-cache"),
        (asset(&server, "packs/shared.css").await, "text/css; charset=utf-8", forever),
        (asset(&server, "wasm/rules_bg.wasm").await, "application/wasm", forever),
    ] {
        let reply = server.get(&path).await;
        assert_eq!(reply.header("content-type"), Some(content_type));
        assert_eq!(reply.header("cache-control"), Some(caching));

        let tags = format!("\"other\", {}", reply.header("etag").unwrap());
        let unchanged = server.request("GET", &path, &[("if-none-match", &tags)]).await;
        assert_eq!((unchanged.status, unchanged.body.len()), (304, 0));
        let changed = server.request("GET", &path, &[("if-none-match", "\"other\"")]).await;
        assert_eq!((changed.status, changed.body), (200, reply.body));
    }
}

#[tokio::test]
async fn the_encoding_is_the_one_most_wanted_and_then_the_smallest() {
    let server = Server::start(&["--store", "memory"]);
    let host = server.enter(json!({"type": "create"})).await;
    let room = format!("/r/{}", host.room());
    let (br, gzip) = (Some("br"), Some("gzip"));
    // A room's page is made for each request, and never with Brotli.
    for (accepted, of_file, of_room) in [
        ("gzip, deflate, br, zstd", br, gzip),
        ("deflate, GZIP", gzip, gzip),
        ("gzip; q=0.5", gzip, gzip),
        ("br;q=0.501, gzip;q=0.502", gzip, gzip),
        ("gzip;q=0.0, br", br, None),
        ("*", br, gzip),
        ("*, br;Q=0", gzip, gzip),
        ("br;q=0.5, gzip;q=0.5, identity", None, None),
        ("br;q=0, gzip;q=x", None, None),
        ("*;q=0", None, None),
        ("identity", None, None),
        ("", None, None),
    ] {
        for (path, encoding) in [("/", of_file), (&room, of_room)] {
            let reply = server.request("GET", path, &[("accept-encoding", accepted)]).await;
            assert_eq!(reply.header("content-encoding"), encoding, "{path} {accepted}");
            assert_eq!(reply.body.starts_with(b"<!doctype html>"), encoding.is_none());
            assert_eq!(reply.header("vary"), Some("accept-encoding"));

            // The tag is weak, so it holds for a copy in any encoding.
            let tag = reply.header("etag").filter(|tag| tag.starts_with("W/")).unwrap();
            let again = server.request("GET", path, &[("if-none-match", tag)]).await;
            assert_eq!((again.status, again.header("vary")), (304, Some("accept-encoding")));
        }
    }
}

#[tokio::test]
async fn the_policy_names_the_socket_and_no_host_header_can_add_to_it() {
    let server = Server::start(&["--store", "memory", "--public-url", "https://play.test"]);
    let policy = async |path, host| {
        let reply = server.request("GET", path, &[("host", host)]).await;
        reply.header("content-security-policy").unwrap().to_owned()
    };
    for path in ["/", "/knight", "/r/22222222", "/r/22222222/1", "/nothing", "/service-worker.js"] {
        let plain = policy(path, "lan.test:80").await;
        assert!(plain.starts_with("default-src 'none';") && !plain.contains("unsafe-inline"));
        assert!(plain.ends_with("'self' ws://lan.test:80 wss://lan.test:80 wss://play.test"));
    }
    for host in ["a; script-src *", "a *", "*", "a,b"] {
        assert!(policy("/", host).await.ends_with("connect-src 'self' wss://play.test"), "{host}");
    }
}

#[tokio::test]
async fn what_is_not_there_is_not_cached_and_only_get_is_served() {
    let server = Server::start(&["--store", "memory"]);
    for path in ["/assets/000000000000/packs/shared.css", &asset(&server, "../../Cargo.toml").await]
    {
        let reply = server.get(path).await;
        assert_eq!((reply.status, reply.header("cache-control")), (404, Some("no-store")));
    }
    let head = server.request("HEAD", "/", &[]).await;
    assert_eq!((head.status, head.body.len()), (200, 0));
    assert_eq!(server.request("POST", "/", &[]).await.status, 405);
}

#[tokio::test]
async fn a_page_is_found_with_a_slash_or_a_sentence_after_it() {
    let server = Server::start(&[]);
    let near =
        [("/tv/", "/tv"), ("/Local).", "/local"), ("/analysis/?moves=44", "/analysis?moves=44")];
    for (typed, meant) in near {
        let reply = server.get(typed).await;
        assert_eq!((reply.status, reply.header("location")), (307, Some(meant)));
    }
    assert_eq!(server.get("//elsewhere.test/").await.status, 404);
}
