//! Pictures of positions, link previews, and which pages may be framed.

use connect4_tests::{Reply, Server, WIN};
use serde_json::json;

const MARKUP: &str = "\"><b>&'\u{ffff}";
const ESCAPED: &str = "&quot;&gt;&lt;b&gt;&amp;&#39;\u{fffd}";

/// The discs that a PNG shows, as the rows of a state.
fn board_in(reply: &Reply) -> Vec<String> {
    assert_eq!((reply.status, reply.header("content-type")), (200, Some("image/png")));
    let mut reader = png::Decoder::new(std::io::Cursor::new(&reply.body)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut pixels).unwrap();
    assert_eq!((info.width, info.height), (1200, 630));
    let hole = |column: usize, row: usize| {
        // Off the centre, where a disc has its plain colour.
        let (x, y) = (130 + 82 * column, 106 + 82 * row);
        match pixels[y * info.line_size + x * info.color_type.samples()..][..2] {
            [200..=255, 0..60] => '1',
            [0..60, 0..60] => '2',
            _ => '.',
        }
    };
    (0..6).map(|row| (0..7).map(|column| hole(column, row)).collect()).collect()
}

fn property<'a>(page: &'a Reply, name: &str) -> &'a str {
    let start = format!("<meta property=\"og:{name}\" content=\"");
    page.text().split_once(&start).unwrap().1.split_once('"').unwrap().0
}

pub(crate) async fn a_picture_shows_the_position_as_it_is_now([players, viewers]: [&Server; 2]) {
    let mut table = players.table(json!({})).await;
    let live = format!("/api/rooms/{}/board.png", table.room);
    let early = table.play(&WIN[..3]).await;
    let picture = viewers.get(&live).await;
    assert_eq!(json!(board_in(&picture)), early["board"]);
    assert_eq!(picture.header("cache-control"), Some("no-cache"));
    let unless_changed = [("if-none-match", picture.header("etag").unwrap())];
    assert_eq!(viewers.request("GET", &live, &unless_changed).await.status, 304);

    let won = table.play(&WIN[3..]).await;
    let picture = viewers.request("GET", &live, &unless_changed).await;
    assert_eq!(json!(board_in(&picture)), won["board"]);
    let rematch = table.restart().await;
    assert_eq!(json!(board_in(&viewers.get(&live).await)), rematch["board"]);
    let finished = format!("/api/rooms/{}/games/1/board.png", table.room);
    assert!(viewers.get(&finished).await.body == picture.body);
    assert_eq!(json!(board_in(&viewers.get(&format!("{finished}?ply=3")).await)), early["board"]);
}

#[tokio::test]
async fn one_node_draws_pictures() {
    a_picture_shows_the_position_as_it_is_now([&Server::start(&[]); 2]).await;
}

#[tokio::test]
async fn a_picture_that_cannot_be_had_says_why_and_counts_as_a_guess() {
    let server = Server::start(&["--limit-exempt", "none", "--wrong-code-rate", "2/1h"]);
    let room = server.table(json!({})).await.room;
    for (path, status, code) in [
        (format!("{room}/games/1/board.png"), 404, "no_game"),
        (format!("{room}/board.png?ply=1"), 400, "bad_request"),
        (format!("{room}/board.svg?ply=-1"), 400, "bad_request"),
        (format!("{room}/board.gif"), 404, "not_found"),
        ("AAAAAAAA/board.png".into(), 404, "no_room"),
        ("BBBBBBBB/games/1/board.svg".into(), 404, "no_room"),
        (format!("{room}/board.png"), 429, "rate_limited"),
    ] {
        let reply = server.get(&format!("/api/rooms/{path}")).await;
        assert_eq!((reply.status, &reply.json()["code"]), (status, &json!(code)), "{path}");
    }
}

#[tokio::test]
async fn a_preview_has_the_names_as_text_and_takes_no_seat() {
    let server = Server::start(&[]);
    let mut host = server.enter(json!({"type": "create", "name": MARKUP})).await;
    let room = host.room();
    let invite = server.get(&format!("/r/{room}")).await;
    assert_eq!(property(&invite, "title"), format!("Play Connect Four with {ESCAPED}"));
    let path = format!("/api/rooms/{room}/board.png");
    assert_eq!(property(&invite, "image"), format!("http://{}{path}", server.address));
    assert_eq!(server.get(&path).await.status, 200);
    assert!(host.drain().await.is_empty(), "nobody has come or gone");

    let mut guest = server.enter(json!({"type": "join", "room": room, "name": "小明"})).await;
    guest.act(json!({"type": "resign"})).await;
    let unless_changed = [("if-none-match", invite.header("etag").unwrap())];
    for (page, picture) in [("?watch", "board.png"), ("/1", "games/1/board.png")] {
        let path = format!("/r/{room}{page}");
        let page = server.request("GET", &path, &unless_changed).await;
        assert_eq!(property(&page, "url"), format!("http://{}{path}", server.address));
        assert_eq!(property(&page, "title"), format!("{ESCAPED} vs 小明 · Connect Four"));
        assert!(property(&page, "image").ends_with(&format!("/api/rooms/{room}/{picture}")));
    }
    let svg = server.get(&format!("/api/rooms/{room}/board.svg")).await;
    assert!(svg.header("content-type").unwrap().starts_with("image/svg+xml"));
    for name in [ESCAPED, "小明"] {
        assert!(svg.text().contains(&format!(">{name}</text>")), "{}", svg.text());
    }
    assert!(!svg.text().contains("<b>"));
}

#[tokio::test]
async fn a_previews_picture_is_at_the_address_that_the_reader_uses() {
    let proxied = [("host", "play.example.org"), ("x-forwarded-proto", "https")];
    for (flags, origin) in [
        (&[][..], "https://play.example.org"),
        (&["--public-url", "https://four.example.org"], "https://four.example.org"),
    ] {
        let server = Server::start(flags);
        let room = server.table(json!({})).await.room;
        let page = server.request("GET", &format!("/r/{room}"), &proxied).await;
        assert_eq!(property(&page, "image"), format!("{origin}/api/rooms/{room}/board.png"));
    }
}

#[tokio::test]
async fn a_puzzles_preview_keeps_its_link_as_text() {
    let server = Server::start(&["--public-url", "https://four.example.org"]);
    let page = server.get("/puzzles?day=2026-10-05&x=y").await;
    assert_eq!(property(&page, "title"), "A Connect Four puzzle");
    assert_eq!(property(&page, "url"), "https://four.example.org/puzzles?day=2026-10-05&amp;x=y");
}

#[tokio::test]
async fn only_embeds_may_be_framed() {
    let server = Server::start(&[]);
    let mut table = server.table(json!({})).await;
    table.play(WIN).await;
    let room = &table.room;
    for (path, status, may_be_framed) in [
        (format!("/embed/{room}"), 200, true),
        (format!("/embed/{room}/1"), 200, true),
        (format!("/embed/{room}/2"), 404, true),
        ("/embed/AAAAAAAA".into(), 404, true),
        ("/embed".into(), 404, false),
        (format!("/r/{room}"), 200, false),
        (format!("/r/{room}/1"), 200, false),
        ("/r/AAAAAAAA".into(), 404, false),
        ("/tv".into(), 200, false),
        ("/".into(), 200, false),
    ] {
        let page = server.get(&path).await;
        let policy = page.header("content-security-policy").unwrap();
        assert!(policy.starts_with("default-src 'none'"), "{path}");
        assert_eq!(page.status, status, "{path}");
        assert_eq!(!policy.contains("frame-ancestors"), may_be_framed, "{path}");
    }
}

pub(crate) async fn an_erased_name_leaves_pictures_previews_and_walls(
    [players, viewers]: [&Server; 2],
) {
    let key = "a-key-of-22-characters";
    let mut host = players.socket().await;
    host.act(json!({"type": "hello", "key": key})).await;
    host.enter(json!({"type": "create", "name": "Rumpelstiltskin"})).await;
    let room = host.room();
    let mut guest = players.enter(json!({"type": "join", "room": room, "name": "Bo"})).await;
    guest.act(json!({"type": "resign"})).await;
    let mut wall = viewers.socket().await;
    wall.send(json!({"type": "wall", "rooms": [room]})).await;
    assert_eq!(wall.expect("wall_state").await["players"][0]["name"], "Rumpelstiltskin");

    let paths =
        ["/r/ROOM", "/r/ROOM/1", "/api/rooms/ROOM/board.svg", "/api/rooms/ROOM/games/1/board.svg"];
    let paths = paths.map(|path| path.replace("ROOM", &room));
    for path in &paths {
        assert!(viewers.get(path).await.text().contains("Rumpelstiltskin"), "{path}");
    }
    let png = format!("/api/rooms/{room}/games/1/board.png");
    let before = viewers.get(&png).await;

    let bearer = format!("Bearer {key}");
    assert_eq!(
        players.request("DELETE", "/api/me", &[("authorization", &bearer)]).await.status,
        204
    );
    for path in &paths {
        assert!(viewers.get(path).await.text().contains("Guest vs Bo"), "{path}");
    }
    assert!(viewers.get(&png).await.body != before.body);
    while wall.expect("wall_state").await["players"][0]["name"] != "Guest" {}
}

#[tokio::test]
async fn one_node_forgets_an_erased_name() {
    an_erased_name_leaves_pictures_previews_and_walls([&Server::start(&[]); 2]).await;
}
