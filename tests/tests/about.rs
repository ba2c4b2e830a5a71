//! The operator's name, contact and pages.

use std::fs;

use connect4_tests::{Server, run};
use serde_json::json;
use tempfile::TempDir;

const RULES: &str = "# Les règles\n\nBe *kind*. See [more](privacy.md) and [this](rules.md#top).\n\n<script>alert(1)</script>\n\n\
    [a](javascript:alert(1)) [b](<JaVa\tScript:x>) ![c](https://example.org/c.png) <b onclick=x>\n";

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

fn between<'a>(text: &'a str, tag: &str) -> &'a str {
    text.split_once(&format!("<{tag}>")).unwrap().1.split_once(&format!("</{tag}>")).unwrap().0
}

#[tokio::test]
async fn the_name_and_the_contact_are_text_wherever_they_stand() {
    let (name, escaped) = (r#"Ada's "<b>" & Co"#, "Ada&#39;s &quot;&lt;b&gt;&quot; &amp; Co");
    let server = Server::start(&["--site-name", name, "--contact", "<i>Ada</i>, ada@example.org"]);
    let room = server.enter(json!({"type": "create"})).await.room();
    let invite = format!("/r/{room}");
    for path in ["/", "/local", "/puzzles", "/knight", "/about/privacy", "/nowhere", &invite] {
        let page = server.get(path).await;
        assert!(between(page.text(), "title").ends_with(escaped), "{path}");
        assert_eq!(between(page.text(), "span"), escaped, "{path}");
        let footer = between(page.text(), "footer");
        assert!(footer.contains("Contact: &lt;i&gt;Ada&lt;/i&gt;, ada@example.org"), "{path}");
        assert!(!page.text().contains("<b>"), "{path}");
    }
    assert_eq!(server.get("/nowhere").await.status, 404);
    assert!(server.get(&invite).await.text().contains("og:site_name\" content=\"Ada"));
    assert!(server.get(&format!("/api/rooms/{room}/board.svg")).await.text().contains("&amp; Co"));
    assert_eq!(server.get("/api/server").await.json()["name"], name);
    assert_eq!(server.get("/manifest.webmanifest").await.json()["name"], name);
}

#[tokio::test]
async fn a_page_is_the_same_however_it_was_saved_and_only_markdown_is_markup() {
    let windows = format!("\u{feff}{}", RULES.replace('\n', "\r\n"));
    let wide = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let folder = folder_with(&[
        ("rules.md", RULES.as_bytes()),
        ("Notepad #1.MD", windows.as_bytes()),
        ("wide.md", &wide),
        ("mac.md", RULES.replace("# ", "#\u{a0}").as_bytes()),
        ("Privacy.md", b"Our own words."),
        ("._rules.md", b"\0\xff"),
        ("terms.md.txt", b"# Terms"),
    ]);
    let pages = folder.path().to_str().unwrap();
    let server = Server::start(&["--pages", pages, "--contact", "ada@example.org"]);
    let article = async |name| {
        between(server.get(&format!("/about/{name}")).await.text(), "article").replace('\r', "")
    };
    assert_eq!(
        article("rules").await,
        "\n<h1>Les règles</h1>\n<p>Be <em>kind</em>. See <a href=\"privacy\">more</a> and \
        <a href=\"rules#top\">this</a>.</p>\n\
        <p>&lt;script&gt;alert(1)&lt;/script&gt;\n</p>\n<p><a href=\"\">a</a> <a href=\"\">b</a> \
        <a href=\"https://example.org/c.png\">c</a> &lt;b onclick=x&gt;</p>\n"
    );
    assert_eq!(article("notepad%20%231").await, article("rules").await);
    assert_eq!(article("mac").await, article("rules").await);
    assert_eq!(article("wide").await, article("rules").await);
    assert_eq!(article("privacy").await, "\n<h1>Privacy</h1>\n<p>Our own words.</p>\n");
    let home = server.get("/").await;
    let footer = between(home.text(), "footer");
    assert!(footer.contains("<a href=\"/about/notepad%20%231\">Les règles</a>"), "{footer}");
    assert!(footer.contains("<a href=\"mailto:ada@example.org\">"), "{footer}");
    assert_eq!(server.get("/about/terms").await.status, 404);
    assert!(server.log().contains("terms.md.txt"));
}

#[test]
fn what_cannot_be_served_stops_the_start_and_is_named() {
    let refusal = |arguments: &[&str]| {
        let output = run(&[&["--store", "memory", "--listen", "127.0.0.1:0"], arguments].concat());
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    let of_files = |files| refusal(&["--pages", folder_with(files).path().to_str().unwrap()]);
    assert!(of_files(&[("old.md", b"r\xe8gles")]).contains("old.md\": it is not text in UTF-8"));
    assert!(of_files(&[("long.md", &[b'a'; 250_001])]).contains("at most 250 kB"));
    assert!(of_files(&[("a.md", b""), ("A.md", b"")]).contains("differ only in capitals"));
    assert!(refusal(&["--pages", "no-such-folder"]).contains("no-such-folder"));
    assert!(refusal(&["--site-name", "two\nlines"]).contains("one line of at most 60"));
}

#[tokio::test]
async fn the_privacy_notice_follows_the_flags() {
    let notice =
        async |flags: &[&str]| Server::start(flags).get("/about/privacy").await.text().to_owned();
    let usual = notice(&["--site-name", "", "--pages", ""]).await;
    assert!(usual.contains("<title>Privacy · Connect Four</title>"));
    let flags = ["--keep-games-days=30", "--chat=off", "--names=generated", "--push-origins=none"];
    let strict = notice(&flags).await;
    let backups = tempfile::tempdir().unwrap();
    let (folder, token) = (backups.path().to_str().unwrap(), "x".repeat(22));
    let public = notice(&["--backup-to", folder, "--backups=3", "--admin-token", &token]).await;
    for words in ["in backups for up to 3 days", "a hash of your IP address"] {
        assert!(public.contains(words) && !usual.contains(words), "{words}");
    }
    for words in ["with no time limit", "last 50 lines", "name that you type", "push service"] {
        assert!(usual.contains(words) && !strict.contains(words), "{words}");
    }
    assert!(strict.contains("kept for 30 days"));
}

#[tokio::test]
async fn rooms_and_events_are_kept_out_of_search_engines_but_not_out_of_previews() {
    let server = Server::start(&[]);
    let robots = server.get("/robots.txt").await;
    let (previews, others) = robots.text().split_once("User-agent: *").unwrap();
    for path in ["/r/", "/e/", "/embed/", "/api/"] {
        let rule = format!("Disallow: {path}\n");
        assert!(others.contains(&rule) && !previews.contains(&rule), "{path}");
    }
    let room = server.enter(json!({"type": "create"})).await.room();
    assert_eq!(server.get(&format!("/r/{room}")).await.header("x-robots-tag"), Some("noindex"));
    let home = server.get("/").await;
    assert_eq!(home.header("x-robots-tag"), None);
    // Only a page that is served as it was built has a Brotli form.
    let built = server.request("GET", "/", &[("Accept-Encoding", "br")]).await;
    assert_eq!(built.header("content-encoding"), Some("br"));
}
