//! The hub's recurring work.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::{sleep, timeout};

use super::uptime::HEARTBEAT;
use super::{Hub, in_time};
use crate::store::StoreError;

const HEARTBEAT_WHILE_DOWN: Duration = Duration::from_millis(200);
const SWEEP_INTERVAL: Duration = Duration::from_secs(10 * 60);

impl Hub {
    pub(super) async fn start_upkeep(self: &Arc<Self>) {
        tokio::spawn(Arc::clone(self).keep_beating());
        tokio::spawn(Arc::clone(self).keep_lobby_current());
        let hub = Arc::clone(self);
        let first_sweep = tokio::spawn(async move { hub.sweep().await });
        tokio::spawn(Arc::clone(self).keep_sweeping());
        // It counts the rooms for their limit, but a huge store should not delay a restart.
        let _ = timeout(Duration::from_secs(1), first_sweep).await;
    }

    async fn keep_beating(self: Arc<Self>) {
        for beats in 0_u64.. {
            let was_up = self.uptime.is_up();
            if self.uptime.beat().await.is_ok() {
                self.set_due_alarms().await;
                // A command can also time out on a store that is slow without being down.
                if !was_up || beats % 5 == 0 {
                    self.resolve_doubts();
                    self.forget_old_departures();
                }
            }
            sleep(if self.uptime.is_up() { HEARTBEAT } else { HEARTBEAT_WHILE_DOWN }).await;
        }
    }

    /// A commit that landed after its sender gave up is shown without waiting for the next command.
    fn resolve_doubts(&self) {
        for room in self.rooms.all().filter(|room| room.inner.lock().in_doubt) {
            tokio::spawn(async move { in_time(room.settle()).await });
        }
    }

    fn forget_old_departures(&self) {
        let now = self.uptime.now();
        let within_grace = |since| now.since(since) < self.settings.grace;
        self.departures
            .retain(|_, presence| presence.away_since.into_iter().flatten().any(within_grace));
    }

    async fn keep_sweeping(self: Arc<Self>) {
        loop {
            sleep(SWEEP_INTERVAL).await;
            self.rooms.all().for_each(|room| room.keep_alive());
            self.sweep().await;
        }
    }

    async fn sweep(&self) {
        if let Err(error) = self.delete_expired().await {
            tracing::warn!(%error, "cannot delete what has expired");
        }
    }

    async fn delete_expired(&self) -> Result<(), StoreError> {
        let now = Timestamp::now();
        let remaining = self.store.expire_rooms(now).await?;
        self.metrics.stored_rooms.set(remaining.cast_signed());
        match self.settings.keep_games.and_then(|keep| now.checked_sub(keep).ok()) {
            Some(ended_before) => self.store.expire_games(ended_before).await,
            None => Ok(()),
        }
    }
}
