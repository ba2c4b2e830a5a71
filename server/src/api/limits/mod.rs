//! How much each address, and everyone together, may use.

mod guesses;
mod options;
pub(crate) mod origin;
mod pairings;
mod places;
pub(crate) mod price;
mod rate;
mod recent;
mod refusal;
mod reports;
mod reputation;
mod requests;
#[cfg(test)]
mod school;
mod source;
mod storage;
mod turns;
mod work;
mod wrong_keys;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use axum::http::HeaderMap;
use connect4_protocol::RoomCode;
use dashmap::DashMap;
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::Semaphore;

pub(crate) use self::guesses::Guess;
pub(crate) use self::options::LimitOptions;
pub(crate) use self::places::{ConnectionTicket, Held, Ticket};
pub(crate) use self::rate::{Bucket, Rate};
use self::recent::Recent;
pub(crate) use self::refusal::rate_limited;
pub(crate) use self::reputation::Reputation;
pub(crate) use self::source::{Networks, Source, is_forwarded};
pub(crate) use self::turns::Turn;
use crate::metrics::Metrics;

/// For the store, the listener and the standard streams.
const FILES_OF_OUR_OWN: usize = 48;

pub(crate) struct Limits {
    pub(crate) options: LimitOptions,
    max_sockets: usize,
    max_connections: usize,
    /// By [`Held`], here and for each address.
    held: [Gauge; 3],
    /// Those that have been admitted, and may not be in the store's count yet.
    opening_rooms: AtomicU64,
    opening_events: AtomicU64,
    addresses: DashMap<IpAddr, Usage>,
}

#[derive(Default)]
struct Usage {
    held: [usize; 3],
    /// It lasts while any request holds a turn or waits for one.
    turns: Weak<Semaphore>,
    front_places: usize,
    requests: Bucket,
    work: Bucket,
    storage: Bucket,
    new_rooms: Bucket,
    scarce_rooms: Bucket,
    new_events: Bucket,
    scarce_events: Bucket,
    pairings: Bucket,
    wrong_codes: Bucket,
    wrong_keys: Bucket,
    walkouts: Bucket,
    reports: Bucket,
    /// By event.
    entrants: HashMap<RoomCode, Bucket>,
    round_robins: HashMap<RoomCode, Prepaid>,
    tried_codes: Recent,
    tried_keys: Recent,
    paid_games: Recent,
}

/// The games of a round robin that an address has started, and how long they can be refunded.
struct Prepaid {
    games: u32,
    /// The price of one.
    each: u32,
    until: Instant,
}

impl Limits {
    pub(crate) fn new(options: LimitOptions, open_files: usize, metrics: &Metrics) -> Self {
        let max_connections = open_files.saturating_sub(FILES_OF_OUR_OWN);
        // Leaves room to serve pages, and to tell further sockets why they are refused.
        let max_sockets = options.max_sockets.min(max_connections - (max_connections / 8).min(500));
        if max_sockets < options.max_sockets.min(10_000) {
            tracing::warn!(max_sockets, "a low open-file limit (ulimit -Hn) caps the sockets");
        }
        metrics.max_sockets.set(max_sockets.try_into().unwrap_or(i64::MAX));
        let held = [Gauge::default(), metrics.sockets.clone(), Gauge::default()];
        let (opening_rooms, opening_events, addresses) = Default::default();
        Self {
            options,
            max_sockets,
            max_connections,
            held,
            opening_rooms,
            opening_events,
            addresses,
        }
    }

    pub(crate) fn identify(&self, peer: IpAddr, headers: &HeaderMap) -> Source {
        Source::identify(peer, headers, &self.options.trusted_proxy, &self.options.limit_exempt)
    }

    pub(crate) fn may_read_metrics(&self, peer: IpAddr, headers: &HeaderMap) -> bool {
        let LimitOptions { trusted_proxy, metrics_from, .. } = &self.options;
        source::Client::of(peer, headers, trusted_proxy).is_surely_in(metrics_from)
    }

    pub(crate) async fn keep_forgetting_idle_addresses(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(10)).await;
            let now = Instant::now();
            self.addresses.retain(|_, usage| {
                usage.entrants.retain(|_, bucket| !bucket.is_full(now));
                usage.round_robins.retain(|_, prepaid| prepaid.until > now);
                !usage.is_idle(now)
            });
        }
    }

    /// Absent for a source that is free of the limits.
    fn with_usage<T>(&self, source: Source, change: impl FnOnce(&mut Usage) -> T) -> Option<T> {
        let Source::At(address) = source else { return None };
        Some(change(&mut self.addresses.entry(address).or_default()))
    }

    /// Lets `check` refuse a source, unless that is free of the limits.
    fn judge<E>(
        &self,
        source: Source,
        check: impl FnOnce(&mut Usage, Instant) -> Result<(), E>,
    ) -> Result<(), E> {
        self.with_usage(source, |usage| check(usage, Instant::now())).unwrap_or(Ok(()))
    }
}

impl Usage {
    fn is_idle(&self, now: Instant) -> bool {
        let buckets = [
            self.requests,
            self.work,
            self.storage,
            self.new_rooms,
            self.scarce_rooms,
            self.new_events,
            self.scarce_events,
            self.pairings,
            self.wrong_codes,
            self.wrong_keys,
            self.walkouts,
            self.reports,
        ];
        self.held == [0; 3]
            && self.entrants.is_empty()
            && self.turns.strong_count() == 0
            && buckets.iter().all(|bucket| bucket.is_full(now))
    }
}
