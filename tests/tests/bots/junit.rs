//! `load --junit`, as a strict parser of XML reads it.

use std::path::Path;
use std::process::Command;

use connect4_tests::{Server, eventually};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::front::Mock;
use super::tool::{Tool, load};

const READER: &str = r#"
import json, sys, xml.etree.ElementTree as tree
suite = tree.parse(sys.argv[1]).find("testsuite")
cases = {case.get("name"): case.findtext("failure") for case in suite.iter("testcase")}
assert suite.get("tests") == str(len(cases))
assert suite.get("failures") == str(len(suite.findall("*/failure")))
print(json.dumps(cases))
"#;

/// Each case's failure, or `null`.
fn cases(path: &Path) -> Value {
    let read = Command::new("python3").args(["-c", READER]).arg(path).output().unwrap();
    serde_json::from_slice(&read.stdout).unwrap_or_else(|_| panic!("{read:?}"))
}

async fn run(url: &str, flags: &str) -> (Option<i32>, Value) {
    let file = NamedTempFile::new().unwrap();
    let outcome = load(url, &format!("{flags} --junit {}", file.path().display())).await;
    (outcome.status, cases(file.path()))
}

#[tokio::test]
async fn a_case_fails_for_each_cause_of_the_exit_status() {
    let server = Server::start(&["--store", "memory"]);
    let refuse = |_: &_, _| {
        vec![json!({"type": "error", "code": "unavailable", "message": "]]>\"<&\u{ffff}"})]
    };
    let (url, mock) = (server.ws_url(), Mock::start(&server, refuse).await);
    let (passed, slow, refused, unread) = tokio::join!(
        run(&url, "--stages 1s:1 --think 20ms --max-p99 1h"),
        run(&url, "--games 1 --think 20ms --duration 1s --max-p50 1h --max-p99 1us"),
        run(&mock.url, "--games 1"),
        run(&url, "--scripts none.txt"),
    );
    let all =
        json!({"complete": null, "no errors": null, "stage 1, 1s:1": null, "--max-p99": null});
    assert_eq!(passed, (Some(0), all));
    assert!(slow.1["--max-p50"].is_null());
    for ((status, cases), name, words) in [
        (slow, "--max-p99", "missed with"),
        (refused, "no errors", "unavailable: ]]>\"<&\n"),
        (unread, "complete", "none.txt: No such file"),
    ] {
        assert!(status == Some(1) && cases[name].as_str().unwrap().contains(words), "{cases}");
    }
}

#[tokio::test]
async fn a_run_that_is_interrupted_or_killed_leaves_a_failure() {
    for (signal, words) in [("TERM", "was interrupted"), ("KILL", "did not get as far")] {
        let (server, file) = (Server::start(&["--store", "memory"]), NamedTempFile::new().unwrap());
        let flags =
            format!("--games 1 --think 20ms --duration 1h --junit {}", file.path().display());
        let tool = Tool::load(&server.ws_url(), &flags);
        eventually("play begins", async || server.metric("connect4_moves_total").await > 0.0).await;
        tool.signal(signal);
        tool.finish().await;
        assert!(cases(file.path())["complete"].as_str().unwrap().contains(words));
    }
}
