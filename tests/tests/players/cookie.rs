//! `/key`, as a browser asks for it.

use super::*;

#[tokio::test]
async fn the_cookie_is_for_the_servers_own_pages_and_opens_nothing_else() {
    let server = Server::start(&["--allow-origin", "https://friend.example"]);
    let bearer = format!("Bearer {ADA}");
    let ask = async |method, extra: &[(&str, &str)]| {
        let usual = [("host", "play.example"), ("authorization", &*bearer)];
        server.request(method, "/key", &[&usual, extra].concat()).await
    };
    let own = ("origin", "https://play.example");
    let terms = "Path=/key; Max-Age=34560000; HttpOnly; SameSite=Strict";
    let set = format!("__Secure-connect4-key={ADA}; {terms}; Secure");
    let kept = ask("PUT", &[own]).await;
    assert_eq!(kept.header("set-cookie"), Some(&*set));
    let seal = kept.head.lines().find_map(|it| it.strip_prefix("set-cookie: __Host-")).unwrap();
    let (seal, seals_terms) = seal.split_once("; ").unwrap();
    assert_eq!(seals_terms, "Path=/; Max-Age=34560000; HttpOnly; SameSite=Strict; Secure");
    assert!(!seal.contains(ADA));
    let cookie = format!("a=b; __Secure-connect4-key={ADA}; __Host-{seal}");
    let given = ask("POST", &[own, ("cookie", &cookie)]).await;
    assert_eq!(given.json(), json!({"key": ADA}));
    assert_eq!(given.header("cache-control"), Some("no-store"));
    assert_eq!(given.header("access-control-allow-origin"), None);
    let cleared = ask("DELETE", &[own]).await;
    assert!(cleared.header("set-cookie").unwrap().contains("key=; Path=/key; Max-Age=0;"));

    assert_eq!(cleared.head.matches("Max-Age=0;").count(), 2);

    // A sibling subdomain can set a cookie of the key's name, but not the seal.
    let planted = format!("__Secure-connect4-key={BO}");
    let beside = format!("{planted}; {cookie}");
    assert_eq!(ask("POST", &[own, ("cookie", &beside)]).await.json(), json!({"key": ADA}));
    let in_its_place = format!("{planted}; __Host-{seal}");
    for unfit in ["", "__Secure-connect4-key=short", "\u{e9}=;;=", &planted, &in_its_place] {
        assert_eq!(ask("POST", &[own, ("cookie", unfit)]).await.status, 204, "{unfit}");
    }
    for stranger in [
        &[][..],
        &[("origin", "null")],
        &[("origin", "https://friend.example")],
        &[("origin", "https://play.example:8443")],
        &[("origin", "http://play.example"), ("sec-fetch-site", "cross-site")],
    ] {
        for method in ["POST", "PUT", "DELETE"] {
            let refused = ask(method, &[stranger, &[("cookie", &cookie)]].concat()).await;
            assert_eq!((refused.status, refused.header("set-cookie")), (403, None), "{stranger:?}");
        }
    }
    for method in ["GET", "OPTIONS"] {
        assert_eq!(ask(method, &[own, ("cookie", &cookie)]).await.status, 405);
    }
    assert_eq!(server.request("GET", "/api/me", &[("cookie", &cookie)]).await.status, 401);

    let put = async |key: &str| {
        let (origin, bearer) = (format!("http://{}", server.address), format!("Bearer {key}"));
        server.request("PUT", "/key", &[("origin", &origin), ("authorization", &bearer)]).await
    };
    let plain = format!("connect4-key-{}={ADA}; {terms}", server.address.port());
    assert_eq!(put(ADA).await.header("set-cookie"), Some(&*plain));
    assert_eq!(put(&format!("{ADA}; Path=/")).await.status, 401);
}
