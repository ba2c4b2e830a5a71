//! Service time, which runs only while the store is healthy, and the store's dates.
//!
//! Each heartbeat adds the time since the one before to a clock in the store. A heartbeat that
//! follows a failure, a long gap or a restart adds nothing.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::Health;
use crate::domain::time::{ServiceTime, Span};
use crate::store::{Beat, HealthStore, StoreError};

const HEARTBEAT: Duration = Duration::from_secs(1);
const HEARTBEAT_WHILE_DOWN: Duration = Duration::from_millis(200);
/// A longer gap between heartbeats is an outage, even with no error: a suspended machine, say.
const LONGEST_GAP: Duration = Duration::from_millis(2500);
/// A store that is slower than this cannot keep time, since it would cause such gaps.
const SLOWEST_BEAT: Duration = Duration::from_millis(2300);
const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(4);
const SLOW_FAILURE: Duration = Duration::from_millis(500);
/// Sockets that were given up during an outage are found closed within this time after it.
const TIME_TO_NOTICE: Duration = Duration::from_secs(2);
/// A smaller difference between the calendar and the wall's date is ordinary downtime.
const NOTABLE_DISAGREEMENT: Duration = Duration::from_secs(2 * 24 * 60 * 60);

pub(crate) struct ServiceClock {
    store: Arc<dyn HealthStore>,
    health: Arc<Health>,
    reading: Mutex<Reading>,
    /// Held across a heartbeat. It holds the time at which the last one was begun.
    beating: tokio::sync::Mutex<Instant>,
}

#[derive(Clone, Copy)]
struct Reading {
    beat: Beat,
    sent_at: Instant,
    answered_at: Instant,
    /// False while starting and stopping, when the store works but nobody can play.
    is_serving: bool,
    /// The last time that this node could not serve. Other nodes may have kept time running.
    outage: Option<Outage>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Outage {
    pub(super) span: Span,
    ended_at: Instant,
    /// Whether the rooms have written it off.
    is_mended: bool,
}

impl ServiceClock {
    pub(super) async fn start(
        store: Arc<dyn HealthStore>,
        health: Arc<Health>,
    ) -> Result<Arc<Self>, StoreError> {
        let (beat, sent_at) = (store.advance_clock(Duration::ZERO).await?, Instant::now());
        warn_of_disagreement(beat);
        let reading = Mutex::new(Reading {
            beat,
            sent_at,
            answered_at: sent_at,
            is_serving: false,
            outage: None,
        });
        Ok(Arc::new(Self { store, health, reading, beating: sent_at.into() }))
    }

    pub(crate) fn begin_serving(&self) {
        let mut reading = self.reading.lock();
        let now = Instant::now();
        (reading.is_serving, reading.sent_at, reading.answered_at) = (true, now, now);
    }

    /// Time stands at the last heartbeat from here on, and whoever leaves was dropped then.
    pub(crate) fn end_serving(&self) {
        let mut reading = self.reading.lock();
        let time = reading.beat.time;
        reading.note_outage(time);
        reading.is_serving = false;
    }

    /// An estimate. Only [`confirm`](Self::confirm) is good enough to end a game on.
    pub(crate) fn now(&self) -> ServiceTime {
        self.read().0
    }

    /// The estimate of the time, and whether it is running.
    pub(super) fn read(&self) -> (ServiceTime, bool) {
        let reading = self.reading.lock();
        if reading.is_serving && self.health.is_up() {
            (reading.beat.time + reading.sent_at.elapsed().min(LONGEST_GAP), true)
        } else {
            (reading.beat.time, false)
        }
    }

    /// The time that the last heartbeat found in the store.
    pub(crate) fn confirmed(&self) -> ServiceTime {
        self.reading.lock().beat.time
    }

    /// The date to write down. It is the machine's, since the calendar is later only while the
    /// machine's date is impossible.
    pub(crate) fn date(&self) -> Timestamp {
        let Reading { beat, sent_at, .. } = *self.reading.lock();
        let latest = beat.wall_date.max(beat.calendar);
        let estimate = latest.checked_add(sent_at.elapsed()).unwrap_or(Timestamp::MAX);
        // The estimate is off by a heartbeat's delay, which could reorder what two nodes do in
        // turn. So this machine's own date is better, when the estimate bears it out.
        let own = Timestamp::now();
        if own.duration_since(estimate).unsigned_abs() <= LONGEST_GAP { own } else { estimate }
    }

    /// The date to expire things by: one that has come by both readings.
    pub(crate) fn date_surely_past(&self) -> Timestamp {
        let beat = self.reading.lock().beat;
        beat.wall_date.min(beat.calendar)
    }

    /// What the last heartbeat found in the store.
    pub(crate) fn last_beat(&self) -> Beat {
        self.reading.lock().beat
    }

    /// Whether heartbeats are keeping up, so that [`now`](Self::now) is what other nodes have too.
    pub(crate) fn is_fresh(&self) -> bool {
        self.reading.lock().answered_at.elapsed() <= LONGEST_GAP && self.health.is_up()
    }

    /// Whether this node's players are being served, and none is owed time that is not yet stored.
    pub(crate) fn is_in_step(&self) -> bool {
        self.is_fresh() && self.read().1 && self.unmended_outage().is_none()
    }

    /// When the outage began, if someone who leaves now is doing so because of one.
    pub(super) fn dropped_since(&self) -> Option<ServiceTime> {
        let is_fresh = self.is_fresh();
        let reading = self.reading.lock();
        let is_recent = |it: &Outage| !reading.is_serving || it.ended_at.elapsed() < TIME_TO_NOTICE;
        let recent = reading.outage.filter(is_recent).map(|outage| outage.span.from);
        recent.or((!is_fresh).then_some(reading.beat.time))
    }

    pub(super) fn unmended_outage(&self) -> Option<Outage> {
        self.reading.lock().outage.filter(|outage| !outage.is_mended)
    }

    pub(super) fn mark_mended(&self, mended: Outage) {
        if let Some(outage) = self.reading.lock().outage.as_mut().filter(|it| **it == mended) {
            outage.is_mended = true;
        }
    }

    /// Sends a heartbeat now, unless another caller's has just done as well.
    pub(super) async fn freshen(&self) -> Result<(), StoreError> {
        let asked_at = Instant::now();
        let mut begun_at = self.beating.lock().await;
        match (self.is_fresh(), *begun_at > asked_at) {
            (true, _) => Ok(()),
            (false, true) => Err(StoreError::Busy),
            (false, false) => self.beat(&mut begun_at).await.map(drop),
        }
    }

    /// The stored time, brought up to date unless it has passed `wanted` already.
    pub(super) async fn confirm(&self, wanted: ServiceTime) -> Result<ServiceTime, StoreError> {
        let mut begun_at = self.beating.lock().await;
        let confirmed = self.confirmed();
        if confirmed >= wanted { Ok(confirmed) } else { self.beat(&mut begun_at).await }
    }

    pub(super) async fn keep_beating(self: Arc<Self>) {
        loop {
            let began = Instant::now();
            let outcome = self.beat(&mut *self.beating.lock().await).await;
            match outcome {
                Ok(_) => sleep_until(began + HEARTBEAT).await,
                Err(_) => sleep(HEARTBEAT_WHILE_DOWN).await,
            }
        }
    }

    async fn beat(&self, begun_at: &mut Instant) -> Result<ServiceTime, StoreError> {
        *begun_at = Instant::now();
        match timeout(HEARTBEAT_TIMEOUT, self.advance()).await {
            Ok(Ok(time)) => {
                self.health.heartbeat_succeeded();
                Ok(time)
            }
            failure => {
                let error = failure.ok().and_then(Result::err);
                let error = error.unwrap_or(StoreError::Down("it does not answer".into()));
                self.health.heartbeat_failed(&error, begun_at.elapsed() > SLOW_FAILURE);
                Err(StoreError::Busy)
            }
        }
    }

    async fn advance(&self) -> Result<ServiceTime, StoreError> {
        let was_up = self.health.is_up();
        if !was_up {
            self.store.check_space().await?;
        }
        let (sent_at, Reading { sent_at: last_sent_at, is_serving, .. }) =
            (Instant::now(), *self.reading.lock());
        let gap = sent_at - last_sent_at;
        let is_unbroken = is_serving && was_up && gap <= LONGEST_GAP;
        let beat = self.store.advance_clock(if is_unbroken { gap } else { Duration::ZERO }).await?;
        if sent_at.elapsed() > SLOWEST_BEAT {
            return Err(StoreError::Down(format!("it takes over {SLOWEST_BEAT:?} to answer")));
        }
        let mut reading = self.reading.lock();
        if is_serving && !is_unbroken {
            reading.note_outage(beat.time);
        }
        if !disagrees(reading.beat) {
            warn_of_disagreement(beat);
        }
        (reading.beat, reading.sent_at) = (beat, sent_at.max(reading.sent_at));
        reading.answered_at = Instant::now();
        Ok(beat.time)
    }
}

impl Reading {
    /// An outage that follows an unmended one extends it.
    fn note_outage(&mut self, until: ServiceTime) {
        let unmended = self.outage.filter(|outage| !outage.is_mended);
        let from = unmended.map_or(self.beat.time, |outage| outage.span.from);
        // A failover can take service time back.
        let span = Span { from: from.min(until), until };
        self.outage = Some(Outage { span, ended_at: Instant::now(), is_mended: false });
    }
}

fn disagrees(beat: Beat) -> bool {
    beat.wall_date.duration_since(beat.calendar).unsigned_abs() > NOTABLE_DISAGREEMENT
}

fn warn_of_disagreement(beat: Beat) {
    if disagrees(beat) {
        tracing::warn!(
            machine = %format_args!("{:.0}", beat.wall_date),
            store = %format_args!("{:.0}", beat.calendar),
            "the machine's date and the store's calendar differ, as after a long stop or with a \
             wrong date; rooms and games expire by the earlier"
        );
    }
}
