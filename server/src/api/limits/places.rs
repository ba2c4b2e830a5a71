//! The limits that everyone shares: connections, sockets, rooms, events and entrants. No address
//! gets the last of any of them.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use connect4_protocol::{ErrorReply, RoomCode};
use parking_lot::Mutex;

use super::price::bytes;
use super::refusal::server_full;
use super::{Bucket, LimitOptions, Limits, Rate, Source, rate_limited};
use crate::domain::event::Terms;
use crate::domain::time::TRY_AGAIN;

/// A room can last for 90 days, so one address's rooms expire before its shares have added up.
const DAYS_TO_SHARE_OUT: u64 = 100;
const DAILY: Rate = Rate::per_seconds(1, 24 * 60 * 60);

/// What is counted for as long as it is open or under way.
#[derive(Clone, Copy)]
pub(crate) enum Held {
    Connection,
    Socket,
    /// Each holds a connection, and behind a proxy those are not counted by address.
    Request,
}

/// One such thing, counted until this is dropped.
pub(crate) struct Ticket {
    limits: Arc<Limits>,
    source: Source,
    kind: Held,
}

pub(crate) struct ConnectionTicket {
    /// Absent once a socket has taken the connection over.
    ticket: Mutex<Option<Ticket>>,
    source: Source,
    pub(crate) peer: IpAddr,
}

/// The place of a room or an event that is being stored, so that many at once cannot pass the limit.
pub(crate) struct Opening<'a> {
    under_way: &'a AtomicU64,
    is_counted: AtomicBool,
}

impl Ticket {
    pub(crate) fn source(&self) -> Source {
        self.source
    }
}

impl Limits {
    pub(crate) fn admit_connection(
        self: &Arc<Self>,
        peer: IpAddr,
    ) -> Result<ConnectionTicket, ErrorReply> {
        let LimitOptions { trusted_proxy, limit_exempt, .. } = &self.options;
        let uncounted = trusted_proxy.contains(peer) || limit_exempt.contains(peer);
        let source = if uncounted { Source::Exempt } else { Source::at(peer) };
        let ticket = Mutex::new(Some(self.admit(source, Held::Connection)?));
        Ok(ConnectionTicket { ticket, source, peer })
    }

    pub(crate) fn admit(
        self: &Arc<Self>,
        source: Source,
        kind: Held,
    ) -> Result<Ticket, ErrorReply> {
        let connections = self.options.connections_per_address();
        let (things, state, per_address, most) = match kind {
            Held::Connection => ("connections", "open", connections, self.max_connections),
            Held::Socket => ("sockets", "open", self.options.sockets_per_address, self.max_sockets),
            Held::Request => ("requests", "under way", connections, usize::MAX),
        };
        let others = self.held[kind as usize].inc() as usize;
        let held = self.with_usage(source, |usage| {
            let held = &mut usage.held[kind as usize];
            std::mem::replace(held, *held + 1)
        });
        let ticket = Ticket { limits: Arc::clone(self), source, kind };
        if held >= Some(per_address) {
            let cause = format!("Your address has too many {things} {state}.");
            return Err(rate_limited(&cause, TRY_AGAIN));
        }
        match most.saturating_sub(others) {
            0 => Err(full_of(things, "can hold")),
            // The last tenth goes only to addresses that hold fewer than are free.
            free if free <= most.div_ceil(10) && held >= Some(free) => {
                Err(short_of(things, TRY_AGAIN))
            }
            _ => Ok(ticket),
        }
    }

    /// It counts for nothing until it is admitted.
    pub(crate) fn room_opening(&self) -> Opening<'_> {
        Opening { under_way: &self.opening_rooms, is_counted: AtomicBool::new(false) }
    }

    /// The room's storage is charged once it has a code.
    pub(crate) fn admit_room(
        &self,
        source: Source,
        opening: &Opening<'_>,
        stored: impl FnOnce() -> u64,
    ) -> Result<(), ErrorReply> {
        let LimitOptions { max_rooms, room_rate, .. } = self.options;
        let taken = opening.count(stored);
        if taken >= max_rooms {
            return Err(full_of("rooms", "may keep"));
        }
        self.check_may_store(source)?;
        self.judge(source, |usage, now| {
            let refuse = |wait| rate_limited("Your address has opened too many rooms.", wait);
            usage.new_rooms.check(room_rate, now).map_err(refuse)?;
            take_share(&mut usage.scarce_rooms, taken, max_rooms, now)
                .map_err(|wait| short_of("rooms", wait))?;
            usage.new_rooms.take(room_rate, now).map_err(refuse)
        })
    }

    pub(crate) fn admit_event(
        &self,
        source: Source,
        active: impl FnOnce() -> u64,
        stored_rooms: u64,
    ) -> Result<Opening<'_>, ErrorReply> {
        let LimitOptions { max_events, event_rate, .. } = self.options;
        let opening = Opening { under_way: &self.opening_events, is_counted: false.into() };
        let taken = opening.count(active);
        if taken >= max_events {
            return Err(full_of("events", "may keep"));
        }
        if stored_rooms >= self.options.max_rooms_for_events() {
            let cause = "The server has too many rooms to take another event.";
            return Err(server_full(cause, TRY_AGAIN));
        }
        self.check_may_store(source)?;
        self.judge(source, |usage, now| {
            let refuse = |wait| rate_limited("Your address has made too many events.", wait);
            usage.new_events.check(event_rate, now).map_err(refuse)?;
            take_share(&mut usage.scarce_events, taken, max_events, now)
                .map_err(|wait| short_of("events", wait))?;
            usage.new_events.take(event_rate, now).map_err(refuse)
        })?;
        self.store(source, bytes::RECORD).map(|()| opening)
    }

    /// Entrants outlast their sockets, so one address could otherwise fill any arena. Each pays now
    /// for the games that will take place whether they come or not.
    pub(crate) fn admit_entrant(
        &self,
        source: Source,
        event: RoomCode,
        terms: &Terms,
    ) -> Result<(), ErrorReply> {
        let LimitOptions { room_rate, sockets_per_address, .. } = self.options;
        let in_one_event = DAILY.with_count(sockets_per_address.try_into().unwrap_or(u32::MAX));
        self.check_may_store(source)?;
        self.judge(source, |usage, now| {
            let refuse = |wait| rate_limited("Your address has entered too many times.", wait);
            usage.new_rooms.check(room_rate, now).map_err(refuse)?;
            let entrants = usage.entrants.entry(event).or_default();
            entrants.take(in_one_event, now).map_err(|wait| {
                rate_limited("Your address has too many entrants in this event.", wait)
            })?;
            usage.new_rooms.take(room_rate, now).map_err(refuse)
        })?;
        self.store(source, bytes::RECORD + terms.games_fixed_by_entry() * bytes::room(terms.rules))
    }
}

impl ConnectionTicket {
    /// Whom the connection itself counts against, before any request has said whose it is.
    pub(crate) fn source(&self) -> Source {
        self.source
    }

    /// If a socket kept all of this instead, it would pin the memory that handshakes use around it.
    pub(crate) fn take_over(&self) -> Option<Ticket> {
        self.ticket.lock().take()
    }
}

impl Opening<'_> {
    /// Gives how many other places are taken. The store's count is read last, so an opening that
    /// ends meanwhile is in one count or in both.
    fn count(&self, stored: impl FnOnce() -> u64) -> u64 {
        let is_new = !self.is_counted.swap(true, Relaxed);
        let others = self.under_way.fetch_add(is_new.into(), SeqCst) - u64::from(!is_new);
        others + stored()
    }
}

impl Drop for Opening<'_> {
    fn drop(&mut self) {
        self.under_way.fetch_sub(u64::from(*self.is_counted.get_mut()), SeqCst);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.limits.held[self.kind as usize].dec();
        self.limits.with_usage(self.source, |usage| usage.held[self.kind as usize] -= 1);
    }
}

/// The store does not know whose its rooms and events are. So once half are taken, an address gets
/// only a small part of the rest each day.
pub(super) fn take_share(
    share: &mut Bucket,
    taken: u64,
    most: u64,
    now: Instant,
) -> Result<(), Duration> {
    let free = most.saturating_sub(taken);
    if free > taken {
        return Ok(());
    }
    let count = (free / DAYS_TO_SHARE_OUT).try_into().unwrap_or(u32::MAX);
    share.take(DAILY.with_count(count), now)
}

fn full_of(things: &str, limit: &str) -> ErrorReply {
    server_full(&format!("The server has as many {things} as it {limit}."), TRY_AGAIN)
}

fn short_of(things: &str, wait: Duration) -> ErrorReply {
    let cause = format!("The server is short of {things}, and your address has had its share.");
    server_full(&cause, wait)
}
