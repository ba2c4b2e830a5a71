//! How much each address, and everyone together, may use.

mod options;
pub(crate) mod origin;
mod pairings;
mod rate;
mod reputation;
mod source;
mod turns;
mod wrong_keys;

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use axum::http::HeaderMap;
use connect4_protocol::{ErrorCode, ErrorReply};
use dashmap::DashMap;

pub(crate) use self::options::LimitOptions;
pub(crate) use self::rate::{Bucket, Rate};
pub(crate) use self::reputation::Reputation;
pub(crate) use self::source::{Networks, Source, is_forwarded};
pub(crate) use self::turns::Turn;
use self::turns::Turns;
use self::wrong_keys::WrongKeys;
use crate::domain::time::{TRY_AGAIN, millis};
use crate::metrics::Metrics;

/// For the store, the listener and the standard streams.
const FILES_OF_OUR_OWN: usize = 48;
/// A browser opens up to six connections for a page's files, and closes them soon after.
const CONNECTIONS_PER_SOCKET: usize = 4;

pub(crate) struct Limits {
    pub(crate) options: LimitOptions,
    max_sockets: usize,
    max_connections: usize,
    connections: AtomicUsize,
    sockets: AtomicUsize,
    addresses: DashMap<IpAddr, Usage>,
    metrics: Arc<Metrics>,
}

struct Usage {
    connections: usize,
    sockets: usize,
    new_rooms: Bucket,
    new_events: Bucket,
    pairings: Bucket,
    wrong_codes: Bucket,
    wrong_keys: WrongKeys,
    turns: Turns,
    walkouts: Bucket,
    front_places: usize,
}

/// One TCP connection, counted until this is dropped.
pub(crate) struct ConnectionTicket {
    limits: Arc<Limits>,
    source: Source,
    pub(crate) peer: IpAddr,
}

/// One WebSocket, counted until this is dropped.
pub(crate) struct SocketTicket<'a> {
    limits: &'a Limits,
    source: Source,
}

impl Limits {
    pub(crate) fn new(options: LimitOptions, open_files: usize, metrics: Arc<Metrics>) -> Self {
        let max_connections = open_files.saturating_sub(FILES_OF_OUR_OWN);
        // Leaves room to serve pages, and to tell further sockets why they are refused.
        let max_sockets = options.max_sockets.min(max_connections - (max_connections / 8).min(500));
        if max_sockets < options.max_sockets.min(10_000) {
            tracing::warn!(max_sockets, "a low open-file limit (ulimit -Hn) caps the sockets");
        }
        metrics.max_sockets.set(max_sockets.try_into().unwrap_or(i64::MAX));
        let (connections, sockets, addresses) = Default::default();
        Self { options, max_sockets, max_connections, connections, sockets, addresses, metrics }
    }

    pub(crate) fn identify(&self, peer: IpAddr, headers: &HeaderMap) -> Source {
        Source::identify(peer, headers, &self.options.trusted_proxy, &self.options.limit_exempt)
    }

    pub(crate) fn admit_connection(
        self: &Arc<Self>,
        peer: IpAddr,
    ) -> Result<ConnectionTicket, ErrorReply> {
        let LimitOptions { trusted_proxy, limit_exempt, sockets_per_address, .. } = &self.options;
        let uncounted = trusted_proxy.contains(peer) || limit_exempt.contains(peer);
        let source = if uncounted { Source::Exempt } else { Source::at(peer) };
        let in_all = self.connections.fetch_add(1, Ordering::Relaxed);
        let from_here = self.with_usage(source, |usage| increment(&mut usage.connections));
        let ticket = ConnectionTicket { limits: Arc::clone(self), source, peer };
        if from_here > Some(sockets_per_address.saturating_mul(CONNECTIONS_PER_SOCKET).max(32)) {
            return Err(rate_limited("Your address has too many connections open.", TRY_AGAIN));
        }
        if in_all >= self.max_connections {
            return Err(server_full("The server has as many connections as it can hold."));
        }
        Ok(ticket)
    }

    pub(crate) fn admit_socket(&self, source: Source) -> Result<SocketTicket<'_>, ErrorReply> {
        let in_all = self.sockets.fetch_add(1, Ordering::Relaxed);
        self.metrics.sockets.inc();
        let from_here = self.with_usage(source, |usage| increment(&mut usage.sockets));
        let ticket = SocketTicket { limits: self, source };
        if from_here > Some(self.options.sockets_per_address) {
            return Err(rate_limited("Your address has too many sockets open.", TRY_AGAIN));
        }
        if in_all >= self.max_sockets {
            return Err(server_full("The server has as many sockets as it can hold."));
        }
        Ok(ticket)
    }

    pub(crate) fn admit_room(&self, source: Source, stored: u64) -> Result<(), ErrorReply> {
        if stored >= self.options.max_rooms {
            return Err(server_full("The server has as many rooms as it may keep."));
        }
        let take = |usage: &mut Usage| usage.new_rooms.take(self.options.room_rate, Instant::now());
        let refuse = |wait| rate_limited("Your address has opened too many rooms.", wait);
        self.with_usage(source, take).unwrap_or(Ok(())).map_err(refuse)
    }

    pub(crate) fn admit_event(
        &self,
        source: Source,
        active: u64,
        stored_rooms: u64,
    ) -> Result<(), ErrorReply> {
        if active >= self.options.max_events {
            return Err(server_full("The server has as many events as it may keep."));
        }
        if stored_rooms >= self.options.max_rooms_for_events() {
            return Err(server_full("The server has too many rooms to take another event."));
        }
        let take =
            |usage: &mut Usage| usage.new_events.take(self.options.event_rate, Instant::now());
        let refuse = |wait| rate_limited("Your address has made too many events.", wait);
        self.with_usage(source, take).unwrap_or(Ok(())).map_err(refuse)
    }

    pub(crate) fn admit_entrant(&self, source: Source) -> Result<(), ErrorReply> {
        let take = |usage: &mut Usage| usage.new_rooms.take(self.options.room_rate, Instant::now());
        let refuse = |wait| rate_limited("Your address has entered too many times.", wait);
        self.with_usage(source, take).unwrap_or(Ok(())).map_err(refuse)
    }

    /// Runs a lookup by room code, unless the address has guessed wrong too often. Right codes
    /// are refused then too, or the answer would still tell a guesser which are right.
    pub(crate) async fn look_up<T>(
        &self,
        source: Source,
        lookup: impl Future<Output = Result<T, ErrorReply>>,
    ) -> Result<T, ErrorReply> {
        self.check_may_guess(source)?;
        self.count_lookup(source, lookup.await)
    }

    pub(crate) fn check_may_guess(&self, source: Source) -> Result<(), ErrorReply> {
        let rate = self.options.wrong_code_rate;
        let check = |usage: &mut Usage| usage.wrong_codes.check(rate, Instant::now());
        self.with_usage(source, check).unwrap_or(Ok(())).map_err(too_many_guesses)
    }

    /// Charges a lookup that named a wrong code or token.
    pub(crate) fn count_lookup<T>(
        &self,
        source: Source,
        outcome: Result<T, ErrorReply>,
    ) -> Result<T, ErrorReply> {
        if let Err(ErrorReply {
            code: ErrorCode::NoRoom | ErrorCode::NoEvent | ErrorCode::BadToken,
            ..
        }) = outcome
        {
            let rate = self.options.wrong_code_rate;
            let take = |usage: &mut Usage| usage.wrong_codes.take(rate, Instant::now());
            self.with_usage(source, take).unwrap_or(Ok(())).map_err(too_many_guesses)?;
        }
        outcome
    }

    pub(crate) async fn keep_forgetting_idle_addresses(self: Arc<Self>) {
        loop {
            tokio::time::sleep(Duration::from_secs(10)).await;
            let now = Instant::now();
            self.addresses.retain(|_, usage| {
                let buckets = [
                    usage.new_rooms,
                    usage.new_events,
                    usage.pairings,
                    usage.wrong_codes,
                    usage.wrong_keys.bucket,
                    usage.walkouts,
                ];
                let rested = buckets.iter().all(|bucket| bucket.is_full(now));
                usage.connections + usage.sockets > 0 || usage.turns.are_in_use() || !rested
            });
        }
    }

    fn with_usage<T>(&self, source: Source, change: impl FnOnce(&mut Usage) -> T) -> Option<T> {
        let Source::At(address) = source else { return None };
        let mut usage = self.addresses.entry(address).or_insert_with(|| {
            let full = Bucket::full(Instant::now());
            Usage {
                connections: 0,
                sockets: 0,
                new_rooms: full,
                new_events: full,
                pairings: full,
                wrong_codes: full,
                wrong_keys: WrongKeys::new(full),
                turns: Turns::new(),
                walkouts: full,
                front_places: 0,
            }
        });
        Some(change(&mut usage))
    }
}

impl Drop for ConnectionTicket {
    fn drop(&mut self) {
        self.limits.connections.fetch_sub(1, Ordering::Relaxed);
        self.limits.with_usage(self.source, |usage| usage.connections -= 1);
    }
}

impl Drop for SocketTicket<'_> {
    fn drop(&mut self) {
        self.limits.sockets.fetch_sub(1, Ordering::Relaxed);
        self.limits.metrics.sockets.dec();
        self.limits.with_usage(self.source, |usage| usage.sockets -= 1);
    }
}

fn increment(count: &mut usize) -> usize {
    *count += 1;
    *count
}

pub(crate) fn rate_limited(message: &'static str, wait: Duration) -> ErrorReply {
    retry_after(ErrorReply::new(ErrorCode::RateLimited, message), wait)
}

fn too_many_guesses(wait: Duration) -> ErrorReply {
    rate_limited("Your address has tried too many wrong room codes.", wait)
}

fn server_full(message: &'static str) -> ErrorReply {
    retry_after(ErrorReply::new(ErrorCode::ServerFull, message), TRY_AGAIN)
}

fn retry_after(mut error: ErrorReply, wait: Duration) -> ErrorReply {
    error.retry_after_ms = Some(millis(wait));
    error
}
