//! Whether what is in memory was read from the history that the store has now.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use connect4_protocol::ErrorReply;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::{Health, ServiceClock};
use crate::cluster::News;
use crate::domain::time::ServiceTime;
use crate::store::{Era, StoreError};
use crate::ws::Outbox;

pub(crate) struct History {
    news: Arc<dyn News>,
    clock: Arc<ServiceClock>,
    health: Arc<Health>,
    /// The latest era in which service time is known to have been read.
    timed_in: AtomicU32,
    timing: tokio::sync::Mutex<()>,
}

impl History {
    pub(super) fn new(news: Arc<dyn News>, clock: Arc<ServiceClock>, health: Arc<Health>) -> Self {
        let (timed_in, timing) = Default::default();
        Self { news, clock, health, timed_in, timing }
    }

    pub(crate) fn is_present(&self, era: Era) -> bool {
        self.news.era() == era
    }

    /// The era to read in. Service time has been read in it first, since it may have gone back
    /// too, and the old time would end games and events early.
    pub(crate) async fn present(&self) -> Result<Era, ErrorReply> {
        let era = self.news.era();
        if self.timed_in.load(Ordering::Acquire) == era.0 {
            return Ok(era);
        }
        Box::pin(self.health.ask(self.read_time())).await
    }

    async fn read_time(&self) -> Result<Era, StoreError> {
        let _only_reader = self.timing.lock().await;
        let era = self.news.era();
        if self.timed_in.load(Ordering::Acquire) != era.0 {
            // A failover too quick to fail a heartbeat is an outage too, and is charged to nobody.
            if self.clock.dropped_since().is_none() {
                self.health.report(&StoreError::Down("the database has changed".into()));
            }
            self.clock.confirm(ServiceTime::from_micros(i64::MAX)).await?;
            self.timed_in.store(era.0, Ordering::Release);
        }
        Ok(era)
    }
}

/// Has a client come back and start afresh, since it was shown something that the store has lost.
pub(crate) fn start_over(outbox: &Arc<Outbox>) {
    outbox.close(CloseCode::Restart, "The database has lost its latest changes. Reconnect.");
}
