//! What the server says about itself over HTTP. A run goes ahead without it.

use std::time::{Duration, Instant};

use connect4_bots_client::{Endpoint, Method};
use connect4_protocol::ServerInfo;
use futures_util::future::join_all;

use crate::Options;

const PATIENCE: Duration = Duration::from_secs(3);
const DEFAULT_MAX_LAG: Duration = Duration::from_millis(500);

pub(crate) struct Profile {
    /// Of all the nodes that told, with commas between if they differ.
    pub(crate) version: Option<String>,
    pub(crate) max_lag: Duration,
    pub(crate) generates_names: bool,
    /// Whether the settings above are the defaults, for want of an answer.
    pub(crate) is_assumed: bool,
}

/// One process's counters at one moment.
pub(crate) struct Reading {
    at: Instant,
    /// It tells processes apart.
    started: f64,
    cpu_s: f64,
    memory_bytes: Option<f64>,
}

/// What all the nodes together used between two readings.
#[derive(Clone, Copy)]
pub(crate) struct Usage {
    pub(crate) cores: f64,
    pub(crate) memory_bytes: Option<f64>,
}

impl Profile {
    pub(crate) async fn ask(options: &Options) -> Self {
        let (info, pages) =
            tokio::join!(get(options, options.url(0), "/api/server"), metrics(options));
        let info = info.and_then(|info| serde_json::from_str::<ServerInfo>(&info).ok());
        let mut versions = Vec::from_iter(pages.iter().flatten().filter_map(|it| version(&it.0)));
        versions.sort_unstable();
        versions.dedup();
        Self {
            version: (!versions.is_empty()).then(|| options.headers.hide_in(&versions.join(", "))),
            max_lag: info
                .as_ref()
                .map_or(DEFAULT_MAX_LAG, |it| Duration::from_millis(it.max_lag_ms)),
            is_assumed: info.is_none(),
            generates_names: info.is_some_and(|info| info.generated_names),
        }
    }
}

/// One for each process. Nothing, unless every node gave its CPU time.
pub(crate) async fn read_counters(options: &Options) -> Option<Vec<Reading>> {
    let read = |page: Option<(String, Instant)>| {
        let (page, at) = page?;
        Some(Reading {
            at,
            started: sample(&page, "process_start_time_seconds")?,
            cpu_s: sample(&page, "process_cpu_seconds_total")?,
            memory_bytes: sample(&page, "process_resident_memory_bytes"),
        })
    };
    let mut readings: Vec<_> =
        metrics(options).await.into_iter().map(read).collect::<Option<_>>()?;
    // Two addresses may lead to one process.
    readings.sort_by(|one, other| one.started.total_cmp(&other.started));
    readings.dedup_by_key(|reading| reading.started);
    Some(readings)
}

impl Usage {
    /// Nothing if a process was replaced in between.
    pub(crate) fn between(before: &[Reading], after: &[Reading]) -> Option<Self> {
        let pairs = || before.iter().zip(after);
        let is_same =
            |(old, new): (&Reading, &Reading)| old.started == new.started && old.at < new.at;
        (before.len() == after.len() && pairs().all(is_same)).then(|| Self {
            cores: pairs()
                .map(|(old, new)| (new.cpu_s - old.cpu_s) / (new.at - old.at).as_secs_f64())
                .sum(),
            memory_bytes: after.iter().map(|reading| reading.memory_bytes).sum(),
        })
    }
}

async fn metrics(options: &Options) -> Vec<Option<(String, Instant)>> {
    let page = async |url| Some((get(options, url, "/metrics").await?, Instant::now()));
    let urls = if options.metrics_urls.is_empty() { &options.urls } else { &options.metrics_urls };
    join_all(urls.iter().map(page)).await
}

async fn get(options: &Options, url: &Endpoint, path: &str) -> Option<String> {
    let request = url.request(Method::GET, path, None);
    let answer = tokio::time::timeout(PATIENCE.min(options.timeout), request).await;
    let (status, body) = answer.ok()?.ok()?;
    status.is_success().then_some(body)
}

fn sample(page: &str, name: &str) -> Option<f64> {
    let value = page.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))?;
    value.parse().ok().filter(|value: &f64| value.is_finite())
}

/// It is printed, so it may have only the characters of a version.
fn version(page: &str) -> Option<&str> {
    let rest = page.lines().find_map(|line| line.strip_prefix("connect4_build_info{version=\""))?;
    let is_plain = |character: char| character.is_ascii_alphanumeric() || ".+-".contains(character);
    rest.split('"').next().filter(|version| version.len() <= 64 && version.chars().all(is_plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_add_up_and_a_restart_gives_no_figure() {
        let start = Instant::now();
        let reading = |seconds, started, cpu_s| Reading {
            at: start + Duration::from_secs(seconds),
            started,
            cpu_s,
            memory_bytes: None,
        };
        let before = [reading(0, 1.0, 5.0), reading(0, 2.0, 7.0)];
        let usage = Usage::between(&before, &[reading(10, 1.0, 10.0), reading(10, 2.0, 9.5)]);
        assert_eq!(usage.unwrap().cores, 0.75);
        assert!(
            Usage::between(&before, &[reading(10, 1.0, 10.0), reading(10, 3.0, 9.5)]).is_none()
        );
    }

    #[test]
    fn a_version_cannot_steer_the_terminal() {
        assert_eq!(version("connect4_build_info{version=\"1.2.0-rc.1\"} 1"), Some("1.2.0-rc.1"));
        assert_eq!(version("connect4_build_info{version=\"\x1b[2J\"} 1"), None);
    }
}
