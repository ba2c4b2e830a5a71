//! What the games of a trial have in common.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::ErrorCode;
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{Notify, Semaphore, SetOnce, watch};

use crate::Options;
use crate::alarms::Alarms;
use crate::arena::Arena;
use crate::browser::{ANSWER_TIME, SILENCE};
use crate::lobbies::Lobbies;
use crate::run::Run;
use crate::standings::KnownLists;
use crate::tally::{Activity, Outages, Tally};

/// Sockets being set up at once at each node: few enough for the smallest usual listen backlog.
const HANDSHAKES: usize = 100;
/// The pause between a fault and the next attempt.
const BACKOFF: Duration = Duration::from_secs(1);

pub(crate) struct Shared {
    pub(crate) options: Options,
    pub(crate) run: Arc<Run>,
    /// When the trial was launched.
    pub(crate) epoch: Instant,
    pub(crate) window: watch::Sender<Window>,
    pub(crate) alarms: Alarms,
    pub(crate) tally: Mutex<Tally>,
    /// Where spectators run, away from the players.
    pub(crate) spectator_threads: Handle,
    /// Gains a permit for each game that is set up.
    pub(crate) ready: Semaphore,
    /// A game could not be set up.
    pub(crate) set_up_failed: Notify,
    pub(crate) sockets: AtomicU64,
    pub(crate) spectator_states: AtomicU64,
    /// By `--url`, so that a frozen node holds up no socket on its way to another.
    pub(crate) handshakes: Vec<Semaphore>,
    pub(crate) lobbies: Lobbies,
    pub(crate) standings: KnownLists,
    /// With `--mix event`, once it has been made.
    pub(crate) arena: SetOnce<Arena>,
    pub(crate) entrants: AtomicU64,
    pub(crate) ended: SetOnce<()>,
}

/// The measured time, as far as it is known yet.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    pub(crate) start: Option<Instant>,
    pub(crate) end: Option<Instant>,
}

impl Shared {
    pub(crate) fn new(options: Options, run: Arc<Run>, spectator_threads: Handle) -> Self {
        Self {
            handshakes: options.urls.iter().map(|_| Semaphore::new(HANDSHAKES)).collect(),
            options,
            run,
            epoch: Instant::now(),
            window: watch::Sender::default(),
            alarms: Alarms::default(),
            tally: Mutex::default(),
            spectator_threads,
            ready: Semaphore::new(0),
            set_up_failed: Notify::new(),
            sockets: AtomicU64::new(0),
            spectator_states: AtomicU64::new(0),
            lobbies: Lobbies::default(),
            standings: KnownLists::default(),
            arena: SetOnce::new(),
            entrants: AtomicU64::new(0),
            ended: SetOnce::new(),
        }
    }

    pub(crate) fn window(&self) -> Window {
        *self.window.borrow()
    }

    /// Waits until the start of the measured time is known. Nothing if the run has ended first.
    pub(crate) async fn measuring_from(&self) -> Option<Instant> {
        self.window.subscribe().wait_for(|window| window.end.is_some()).await.ok()?.start
    }

    pub(crate) fn is_over(&self) -> bool {
        self.window().end.is_some_and(|end| end <= Instant::now())
    }

    /// Ends every pause, and every wait for the end.
    pub(crate) fn end(&self) {
        self.alarms.release();
        let _ = self.ended.set(());
    }

    /// Counts a fault that ends the run.
    pub(crate) fn fail_set_up(&self, fault: Fault) {
        self.tally.lock().fail(fault);
        self.set_up_failed.notify_one();
    }

    pub(crate) async fn fail_and_rest(&self, fault: Fault) {
        self.tally.lock().fail(fault);
        self.alarms.until(Instant::now() + BACKOFF).await;
    }

    pub(crate) fn count(&self, counter: fn(&mut Activity) -> &mut u64) {
        *counter(&mut self.tally.lock().activity) += 1;
    }

    /// An outage during the set-up ends the run, so that a wrong `--url` is told at once.
    pub(crate) fn resumes(&self) -> bool {
        self.options.resume && self.window().start.is_some()
    }

    /// Whether to play on through a fault, which a server that restarts or its proxy could cause.
    pub(crate) fn outlasts(&self, fault: &Fault) -> bool {
        use Cause::{ConnectionRefused, Disconnected, Timeout, Tls, Unreachable, UpgradeRefused};
        let passing = [ConnectionRefused, Unreachable, Tls, UpgradeRefused, Timeout, Disconnected];
        let is_unavailable = fault.cause == Cause::Refused(ErrorCode::Unavailable);
        self.resumes() && (is_unavailable || passing.contains(&fault.cause))
    }

    pub(crate) fn note_outage(&self, note: impl FnOnce(&mut Outages)) {
        let outages = &mut self.tally.lock().outages;
        outages.latest = Some(Instant::now());
        note(outages);
    }

    /// How long an answer that has been awaited from `since` may take.
    pub(crate) fn patience(&self, since: Instant) -> Duration {
        if !self.options.resume {
            return self.options.timeout;
        }
        let is_disturbed = self.tally.lock().outages.latest >= Some(since);
        let gap = if is_disturbed { self.options.max_gap } else { Duration::ZERO };
        // A frozen node is noticed only by a ping.
        self.options.timeout + SILENCE + ANSWER_TIME + gap
    }

    /// Awaits an answer for `extra` beyond the [`patience`](Self::patience), or gives the time waited.
    pub(crate) async fn in_time<T>(
        &self,
        extra: Duration,
        answer: impl Future<Output = T>,
    ) -> Result<T, Duration> {
        let (since, mut answer) = (Instant::now(), pin!(answer));
        let mut limit = self.options.timeout + extra;
        loop {
            if let Ok(answer) = tokio::time::timeout_at((since + limit).into(), &mut answer).await {
                return Ok(answer);
            }
            let longer = self.patience(since) + extra;
            if longer <= limit {
                return Err(limit);
            }
            limit = longer;
        }
    }
}
