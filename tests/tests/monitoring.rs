//! The alert rules and the dashboard in `deploy/`, tried with Prometheus itself.

use std::fs::{self, File};
use std::process::{Child, Command};

use connect4_tests::{Server, WIN, eventually};
use serde_json::{Value, json};

const RULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../deploy/alerts.yml");

/// Dropping it kills it.
struct Prometheus(Child);

impl Drop for Prometheus {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn promtool(arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("promtool").args(arguments).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(said) } else { Err(said) }
}

#[test]
fn every_alert_is_quiet_in_health_and_fires_in_trouble() {
    let trial = concat!(env!("CARGO_MANIFEST_DIR"), "/alerts.yml");
    promtool(&["check", "rules", RULES]).unwrap();
    promtool(&["test", "rules", trial]).unwrap();
    let (rules, trial) = (fs::read_to_string(RULES).unwrap(), fs::read_to_string(trial).unwrap());
    for (_, alert) in rules.lines().filter_map(|line| line.split_once("- alert: ")) {
        assert!(trial.contains(alert), "{alert} is not tried");
    }
}

#[tokio::test]
async fn every_query_of_the_dashboard_and_every_metric_of_the_rules_has_data() {
    let folder = tempfile::tempdir().unwrap();
    let site = crate::https::Site::new();
    let secure = site.server(&["--store", "memory"]);
    let file = |name| folder.path().join(name);
    let mut server = Server::start(&["--backup-to", file("backups").to_str().unwrap()]);
    for code in ["server_full", "rate_limited", "bad_origin", "bad_handshake"] {
        let zero = format!("connect4_refusals_total{{code=\"{code}\"}} 0\n");
        assert!(server.get("/metrics").await.text().contains(&zero), "{code}");
    }
    let settings = json!({
        "global": {"scrape_interval": "1s"},
        "scrape_configs": [{"job_name": "connect4", "static_configs": [{"targets": [server.address, secure.address]}]}],
    });
    fs::write(file("prometheus.yml"), settings.to_string()).unwrap();
    let mut prometheus = Command::new("prometheus");
    prometheus.current_dir(&folder).stderr(File::create(file("log")).unwrap()).args([
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=data",
        "--web.listen-address=127.0.0.1:0",
    ]);
    let _prometheus = Prometheus(prometheus.spawn().unwrap());
    let url = || {
        let log = fs::read_to_string(file("log")).unwrap();
        let (_, after) = log.split_once("msg=\"Listening on\"")?;
        Some(format!(
            "http://{}",
            after.split_once("address=")?.1.split_once(char::is_whitespace)?.0
        ))
    };
    eventually("Prometheus listens", async || url().is_some()).await;

    let dashboard: Value =
        serde_json::from_str(include_str!("../../deploy/dashboard.json")).unwrap();
    let panels = dashboard["panels"].as_array().unwrap();
    let targets = panels.iter().flat_map(|panel| panel["targets"].as_array().unwrap());
    let queries = targets.map(|it| it["expr"].as_str().unwrap().replace("$__rate_interval", "1m"));
    let queries = queries.map(|it| it.replace(" or vector(0)", ""));
    let rules = fs::read_to_string(RULES).unwrap();
    let words = rules.split(|character: char| !character.is_alphanumeric() && character != '_');
    let metrics = words.filter(|it| it.starts_with("connect4_") || it.starts_with("process_"));
    for query in queries.chain(metrics.map(String::from)) {
        eventually(&format!("{query} has data"), async || {
            let answer = promtool(&["query", "instant", &url().unwrap(), &query]);
            let has_data = answer.is_ok_and(|it| it.contains("=>") && !it.contains("NaN"));
            if !has_data {
                let mut table = server.table(json!({})).await;
                table.play(WIN).await;
                table.host.refusal(json!({"type": "resign"})).await;
            }
            has_data
        })
        .await;
    }

    // A single figure that is read over a range would show its last value for hours.
    server.kill();
    drop(secure);
    let figures = Vec::from_iter(panels.iter().filter(|panel| panel["type"] == "stat"));
    assert_eq!(figures.len(), 3);
    for target in figures.iter().map(|panel| &panel["targets"][0]) {
        assert_eq!(target["instant"], true);
        let query = target["expr"].as_str().unwrap();
        eventually(&format!("{query} is 0"), async || {
            promtool(&["query", "instant", &url().unwrap(), query]).unwrap().contains("=> 0 @")
        })
        .await;
    }
}
