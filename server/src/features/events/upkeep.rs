//! Looking after the events that nobody is in.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use connect4_protocol::ErrorReply;
use jiff::Timestamp;
use tokio::time::sleep;

use super::{Events, Parts};

const SEARCH_INTERVAL: Duration = Duration::from_secs(1);
const SWEEP_INTERVAL: Duration = Duration::from_secs(10 * 60);
/// How long an event that has not started is kept after its last change, or its scheduled start.
const WAITING_LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// How long after its last change it counts as active. With as long as an arena can last, leaving
/// events to wait takes up no more of the server's limit than starting them does.
const ACTIVE_WHILE_WAITING: Duration = Duration::from_secs(24 * 60 * 60);

impl Events {
    /// An event starts and ends in time even if everyone has gone, or the process has been started again.
    pub(super) async fn keep_finding(self: Arc<Self>) {
        let clock = &self.parts.live.clock;
        loop {
            let due = self.parts.store.events_due(clock.now(), clock.date());
            for code in self.parts.live.ask(due).await.unwrap_or_default() {
                let _ = self.runners.start(code, None);
            }
            sleep(SEARCH_INTERVAL).await;
        }
    }

    pub(super) async fn keep_expiring(self: Arc<Self>) {
        loop {
            if let Err(error) = self.expire().await {
                tracing::warn!(%error, "cannot delete the events that have expired");
            }
            sleep(SWEEP_INTERVAL).await;
        }
    }

    /// An event goes only when it is old by both of the store's dates.
    async fn expire(&self) -> Result<(), ErrorReply> {
        let Parts { store, live, keep, .. } = &*self.parts;
        let today = live.clock.date_surely_past();
        let ago = |age: Option<Duration>| {
            age.and_then(|age| today.checked_sub(age).ok()).unwrap_or(Timestamp::MIN)
        };
        let active_since = ago(Some(ACTIVE_WHILE_WAITING));
        let expiry = store.expire_events(ago(Some(WAITING_LIFETIME)), ago(*keep), active_since);
        self.active.store(self.parts.live.ask(expiry).await?, Ordering::Relaxed);
        self.purge().await
    }
}
