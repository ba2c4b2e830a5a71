//! The store's health, and service time, which runs only while the store is healthy.
//!
//! Each heartbeat adds the time since the one before to a clock in the store. A heartbeat that
//! follows a failure, a long gap or a restart adds nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use crate::store::{Store, StoreError};
use crate::time::ServiceTime;

pub(super) const HEARTBEAT: Duration = Duration::from_secs(1);
/// A longer gap between heartbeats is an outage, even with no error: a suspended machine, say.
const LONGEST_GAP: Duration = Duration::from_millis(2500);
const FRESH: Duration = Duration::from_secs(2);
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(4);
const SLOW_FAILURE: Duration = Duration::from_millis(500);

pub(super) struct Uptime {
    store: Arc<dyn Store>,
    last: Mutex<Beat>,
    beating: tokio::sync::Mutex<()>,
    /// False while starting and stopping, when the store works but nobody can play.
    is_serving: AtomicBool,
}

#[derive(Clone, Copy)]
struct Beat {
    time: ServiceTime,
    sent_at: Instant,
    health: Health,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Health {
    Up,
    /// Requests fail at once, so they are worth trying: a full disk can still be read.
    Failing,
    /// Requests hang.
    Stalled,
}

impl Uptime {
    pub(super) async fn start(store: Arc<dyn Store>) -> Result<Self, StoreError> {
        let time = store.advance_clock(Duration::ZERO).await?;
        let last = Mutex::new(Beat { time, sent_at: Instant::now(), health: Health::Up });
        Ok(Self {
            store,
            last,
            beating: tokio::sync::Mutex::default(),
            is_serving: AtomicBool::new(false),
        })
    }

    pub(super) fn begin_serving(&self) {
        self.last.lock().sent_at = Instant::now();
        self.is_serving.store(true, Ordering::Relaxed);
    }

    /// Time stands at the last heartbeat from here on.
    pub(super) fn end_serving(&self) {
        self.is_serving.store(false, Ordering::Relaxed);
    }

    /// An estimate. Only [`confirm`](Self::confirm) is good enough to end a game on.
    pub(super) fn now(&self) -> ServiceTime {
        let Beat { time, sent_at, health } = *self.last.lock();
        if self.is_running(health) { time + sent_at.elapsed().min(LONGEST_GAP) } else { time }
    }

    pub(super) fn is_up(&self) -> bool {
        self.last.lock().health == Health::Up
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.last.lock().health == Health::Stalled
    }

    /// Whether [`now`](Self::now) has kept up with a clock that other nodes advance too.
    pub(super) fn is_fresh(&self) -> bool {
        let last = *self.last.lock();
        last.health == Health::Up && last.sent_at.elapsed() < FRESH
    }

    pub(super) async fn freshen(&self) -> Result<(), StoreError> {
        let _only_beat = self.beating.lock().await;
        if self.is_fresh() { Ok(()) } else { self.send_beat().await.map(drop) }
    }

    /// The stored time, brought up to date unless it has passed `wanted` already.
    pub(super) async fn confirm(&self, wanted: ServiceTime) -> Result<ServiceTime, StoreError> {
        let _only_beat = self.beating.lock().await;
        let confirmed = self.last.lock().time;
        if confirmed >= wanted { Ok(confirmed) } else { self.send_beat().await }
    }

    pub(super) async fn beat(&self) -> Result<ServiceTime, StoreError> {
        let _only_beat = self.beating.lock().await;
        self.send_beat().await
    }

    pub(super) fn report(&self, error: &StoreError) {
        match error {
            StoreError::Damaged(_) => tracing::error!(%error, "cannot use a stored record"),
            StoreError::Busy => {}
            StoreError::Down(_) => {
                let last = &mut *self.last.lock();
                if last.health == Health::Up {
                    tracing::error!(%error, "the store is failing; clocks stop until it is back");
                    last.health = Health::Failing;
                }
            }
        }
    }

    fn is_running(&self, health: Health) -> bool {
        health == Health::Up && self.is_serving.load(Ordering::Relaxed)
    }

    async fn send_beat(&self) -> Result<ServiceTime, StoreError> {
        let (last, sent_at) = (*self.last.lock(), Instant::now());
        let gap = sent_at - last.sent_at;
        let unbroken = self.is_running(last.health) && gap <= LONGEST_GAP;
        let advance = async {
            if last.health != Health::Up {
                self.store.check_space().await?;
            }
            self.store.advance_clock(if unbroken { gap } else { Duration::ZERO }).await
        };
        let cause = match timeout(HEARTBEAT_TIMEOUT, advance).await {
            Ok(Ok(time)) => {
                let before = std::mem::replace(
                    &mut *self.last.lock(),
                    Beat { time, sent_at, health: Health::Up },
                );
                if before.health != Health::Up {
                    tracing::info!("the store is answering again");
                }
                return Ok(time);
            }
            Ok(Err(error)) => error.to_string(),
            Err(_) => "it does not answer".into(),
        };
        let error = StoreError::Down(cause);
        self.report(&error);
        let slow = sent_at.elapsed() > SLOW_FAILURE;
        self.last.lock().health = if slow { Health::Stalled } else { Health::Failing };
        Err(error)
    }
}
