//! What `/metrics` reports.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use connect4_protocol::ErrorCode;
use jiff::Timestamp;
use parking_lot::Mutex;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, text};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub(crate) struct Metrics {
    registry: Registry,
    pub(crate) sockets: Gauge,
    pub(crate) max_sockets: Gauge,
    pub(crate) games_in_play: Gauge,
    /// These three are set as the metrics are read.
    pub(crate) seeking: Gauge,
    pub(crate) store_up: Gauge,
    pub(crate) reports: Gauge,
    pub(crate) rooms: Gauge,
    pub(crate) stored_rooms: Gauge,
    pub(crate) moves: Counter,
    pub(crate) games_finished: Counter,
    pub(crate) events: Gauge,
    pub(crate) events_created: Counter,
    pub(crate) event_games: Counter,
    pub(crate) move_seconds: Histogram,
    pub(crate) commits: CommitMetrics,
    pub(crate) backup_age: BackupAge,
    refusals: Family<[(&'static str, String); 1], Counter>,
    notices: Family<[(&'static str, &'static str); 1], Counter>,
    certificate_start: Family<[(&'static str, &'static str); 1], Gauge>,
    certificate_expiry: Family<[(&'static str, &'static str); 1], Gauge>,
}

/// In Unix time, and 0 while there is no certificate.
#[derive(Debug)]
pub(crate) struct CertificateMetrics {
    pub(crate) start: Gauge,
    pub(crate) expiry: Gauge,
}

#[derive(Clone)]
pub(crate) struct CommitMetrics {
    batch_size: Histogram,
    seconds: Histogram,
}

/// It is absent until it is first set, so a server that makes no backups raises no alert.
#[derive(Clone, Debug, Default)]
pub(crate) struct BackupAge {
    newest: Arc<Mutex<Option<Timestamp>>>,
}

/// The figures that Prometheus expects of any process.
#[derive(Debug)]
struct Process {
    started_at: SystemTime,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let seconds = || Histogram::new(exponential_buckets(25e-6, 2.0, 18));
        let sizes = Histogram::new(exponential_buckets(1.0, 2.0, 11));
        let mut registry = Registry::default();
        registry.register_collector(Box::new(Process { started_at: SystemTime::now() }));
        let backup_age = BackupAge::default();
        registry.register_collector(Box::new(backup_age.clone()));
        let all = registry.sub_registry_with_prefix("connect4");
        let notices = Family::<_, Counter>::default();
        for outcome in ["sent", "gone", "failed", "refused"] {
            notices.get_or_create(&[("outcome", outcome)]).inc_by(0);
        }
        // Prometheus sees no rise in a counter that first appears with its first count.
        let refusals = Family::<_, Counter>::default();
        for code in refusal_codes() {
            refusals.get_or_create(&[("code", code)]).inc_by(0);
        }
        let builds = Family::<_, Gauge>::default();
        builds.get_or_create(&[("version", env!("CARGO_PKG_VERSION"))]).set(1);
        all.register("build_info", "The version that runs", builds);
        Self {
            sockets: add(all, "sockets", "Open WebSockets", Gauge::default()),
            max_sockets: add(all, "max_sockets", "WebSockets allowed", Gauge::default()),
            games_in_play: add(all, "games_in_play", "With a player connected", Gauge::default()),
            seeking: add(all, "seeking", "People who wait for a quick match", Gauge::default()),
            store_up: add(all, "store_up", "1 while the store takes writes", Gauge::default()),
            reports: add(all, "reports_waiting", "Reports not dealt with", Gauge::default()),
            rooms: add(all, "rooms", "Rooms in memory", Gauge::default()),
            stored_rooms: add(all, "stored_rooms", "Rooms in the store", Gauge::default()),
            moves: add(all, "moves", "Moves stored", Counter::default()),
            games_finished: add(all, "games_finished", "Results stored", Counter::default()),
            events: add(all, "events", "Events in memory", Gauge::default()),
            events_created: add(all, "events_made", "Events made", Counter::default()),
            event_games: add(all, "event_games", "Games that events paired", Counter::default()),
            move_seconds: add(all, "move_latency_seconds", "From read to sent", seconds()),
            refusals: add(all, "refusals", "Errors sent, by code", refusals),
            notices: add(all, "notices", "Tries to send a notice, by outcome", notices),
            certificate_start: add(
                all,
                "certificate_start_time_seconds",
                "When it began",
                Family::default(),
            ),
            certificate_expiry: add(
                all,
                "certificate_expiry_time_seconds",
                "When it ends",
                Family::default(),
            ),
            commits: CommitMetrics {
                batch_size: add(all, "commit_batch_size", "Writes in a batch", sizes),
                seconds: add(all, "commit_seconds", "Time to store a batch", seconds()),
            },
            backup_age,
            registry,
        }
    }

    pub(crate) fn count_refusal(&self, code: impl Display) {
        self.refusals.get_or_create(&[("code", code.to_string())]).inc();
    }

    pub(crate) fn count_notice(&self, outcome: &'static str) {
        self.notices.get_or_create(&[("outcome", outcome)]).inc();
    }

    /// They are absent until this is called, so plain HTTP raises no alert.
    pub(crate) fn certificate(&self, source: &'static str) -> CertificateMetrics {
        let [start, expiry] = [&self.certificate_start, &self.certificate_expiry]
            .map(|family| family.get_or_create(&[("source", source)]).clone());
        CertificateMetrics { start, expiry }
    }

    /// In the OpenMetrics format.
    pub(crate) fn render(&self) -> String {
        let mut page = String::new();
        text::encode(&mut page, &self.registry).expect("a string takes any text");
        page
    }

    /// In Prometheus's text format 0.0.4, which declares a counter under its samples' name.
    /// The library's own encoder for it spells the buckets otherwise, which would rename series.
    pub(crate) fn render_in_older_format(&self) -> String {
        let page = self.render();
        let counters =
            page.lines().filter_map(|it| it.strip_prefix("# TYPE ")?.strip_suffix(" counter"));
        counters.fold(page.replace("# EOF\n", ""), |page, name| {
            page.replace(&format!(" {name} "), &format!(" {name}_total "))
        })
    }
}

fn refusal_codes() -> Vec<String> {
    let schema = schemars::schema_for!(ErrorCode);
    let on_sockets = schema.as_value()["oneOf"].as_array().into_iter().flatten();
    let on_sockets = on_sockets.filter_map(|code| code["const"].as_str());
    on_sockets.chain(["bad_origin", "bad_request", "bad_handshake"]).map(String::from).collect()
}

impl CommitMetrics {
    pub(crate) fn observe(&self, writes: usize, took: Duration) {
        self.batch_size.observe(writes as f64);
        self.seconds.observe(took.as_secs_f64());
    }
}

impl BackupAge {
    /// With no backup, the age is counted from 1970.
    pub(crate) fn set(&self, newest: Option<Timestamp>) {
        *self.newest.lock() = Some(newest.unwrap_or(Timestamp::UNIX_EPOCH));
    }
}

impl Collector for BackupAge {
    fn encode(&self, mut page: DescriptorEncoder<'_>) -> fmt::Result {
        let Some(newest) = *self.newest.lock() else { return Ok(()) };
        let age = ConstGauge::new(Timestamp::now().duration_since(newest).as_secs().max(0));
        let (name, help) = ("connect4_backup_age_seconds", "The age of the newest checked backup.");
        age.encode(page.encode_descriptor(name, help, None, age.metric_type())?)
    }
}

impl Collector for Process {
    fn encode(&self, mut page: DescriptorEncoder<'_>) -> fmt::Result {
        let mut add = |name, help, metric: &dyn EncodeMetric| {
            metric.encode(page.encode_descriptor(name, help, None, metric.metric_type())?)
        };
        if let Ok(start) = self.started_at.duration_since(SystemTime::UNIX_EPOCH) {
            let start = ConstGauge::new(start.as_secs_f64());
            add("process_start_time_seconds", "When it started, in Unix time.", &start)?;
        }
        if let Ok(time) = cpu_time::ProcessTime::try_now() {
            let seconds = ConstCounter::new(time.as_duration().as_secs_f64());
            add("process_cpu_seconds", "User and system CPU time.", &seconds)?;
        }
        if let Some(memory) = memory_stats::memory_stats() {
            let bytes = ConstGauge::new(memory.physical_mem as i64);
            add("process_resident_memory_bytes", "Resident memory.", &bytes)?;
        }
        Ok(())
    }
}
