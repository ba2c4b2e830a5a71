//! `load --baseline`.

use std::fs;

use connect4_tests::Server;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::tool::{Tool, load};

/// A report as the first release writes it, of a run with the flags of `LOAD`.
const FIRST_RELEASE: &str = include_str!("../../fixtures/load-report-1.json");
const LOAD: &str = "--games 2 --think 20ms --duration 1s";

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

/// The first release's report with figures that no run comes near.
fn with_figures(moves_per_s: f64, latency_ms: f64) -> NamedTempFile {
    let mut report: Value = serde_json::from_str(FIRST_RELEASE).unwrap();
    report["moves_per_s"] = json!(moves_per_s);
    report["latency_ms"] = json!({"p50": latency_ms, "p90": latency_ms, "p99": latency_ms});
    file(report.to_string())
}

fn against(baseline: &NamedTempFile) -> String {
    format!("{LOAD} --baseline {}", baseline.path().display())
}

#[tokio::test]
async fn a_report_of_the_first_release_is_read_however_it_was_saved() {
    let server = Server::start(&["--store", "memory"]);
    let old: Value = serde_json::from_str(FIRST_RELEASE).unwrap();
    let marked = format!("\u{feff}{old:#}").replace('\n', "\r\n");
    let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    let files = [file(FIRST_RELEASE), file(&marked), file(utf16)];
    let runs =
        files.each_ref().map(async |file| load(&server.ws_url(), &against(file)).await.passed());
    for report in futures_util::future::join_all(runs).await {
        let median = &report["baseline"]["figures"][1];
        assert_eq!(
            (&median["name"], &median["baseline"]),
            (&json!("p50_ms"), &old["latency_ms"]["p50"])
        );
        assert_eq!(median["measured"], report["latency_ms"]["p50"]);
        assert!(!report["warnings"].to_string().contains("baseline"), "{}", report["warnings"]);
        let fields = |part: &Value| Vec::from_iter(part.as_object().unwrap().keys().cloned());
        for part in ["", "/settings", "/tool"] {
            let (old, new) =
                (fields(old.pointer(part).unwrap()), fields(report.pointer(part).unwrap()));
            assert!(old.iter().all(|field| new.contains(field)), "a released field is gone");
        }
    }
}

#[tokio::test]
async fn a_regression_fails_the_run_only_when_asked() {
    let server = Server::start(&["--store", "memory"]);
    let (fast, slow, page) = (with_figures(1e6, 0.001), with_figures(0.001, 1e6), file(""));
    let (url, strict) = (server.ws_url(), "--max-regression 20% --timeout 60s");
    let as_text =
        format!("load --url {url} {} {strict} --report {}", against(&fast), page.path().display());
    let (against_fast, against_slow) = (against(&fast), format!("{} {strict}", against(&slow)));
    let (worse, unjudged, better) = tokio::join!(
        Tool::start(&as_text).finish(),
        load(&url, &against_fast),
        load(&url, &against_slow)
    );

    assert_eq!(worse.status, Some(1));
    for words in ["Moves a second regressed from 1,000,000", "Failed: 0 errors, 4 regressions"] {
        assert!(worse.out.contains(words), "{}", worse.out);
    }
    assert!(fs::read_to_string(page).unwrap().contains(r#"<tr class="failed"><td>p99<td>0.00 ms"#));
    unjudged.passed();
    better.passed();
}

#[tokio::test]
async fn a_baseline_of_another_load_is_pointed_out_and_its_words_stay_text() {
    let server = Server::start(&["--store", "memory"]);
    let mut old = load(&server.ws_url(), "--games 1 --think 20ms --duration 1s").await.passed();
    old["versions"]["server"] = json!("<b>\u{1b}[2J");
    let (baseline, page) = (file(old.to_string()), file(""));
    let flags = format!("{} --report {}", against(&baseline), page.path().display());
    let report = load(&server.ws_url(), &flags).await.passed();
    assert!(report["warnings"].to_string().contains("games was 1 and is 2."), "{report}");
    assert_eq!(report["baseline"]["date"], old["date"]);
    assert!(fs::read_to_string(page).unwrap().contains("server &lt;b&gt;[2J"));
}

#[tokio::test]
async fn another_kind_of_file_is_refused_before_the_run() {
    let server = Server::start(&["--store", "memory"]);
    for (content, words) in [
        ("Server     ws://127.0.0.1:8080/ws", "not what `load --json` prints"),
        (&FIRST_RELEASE[..200], "EOF while parsing"),
        (r#"{"won": 3}"#, "no number at `moves_per_s`"),
        (
            &FIRST_RELEASE.replace(r#""p90":"#, r#""p90":"fast","was":"#),
            "no number at `latency_ms.p90`",
        ),
    ] {
        let outcome = load(&server.ws_url(), &against(&file(content))).await;
        assert_eq!((outcome.status, &*outcome.out), (Some(1), ""));
        assert!(outcome.err.contains(words), "{}", outcome.err);
    }
}
