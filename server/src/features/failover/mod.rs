//! One node's trouble must be nobody's loss. A node that can serve says so through its lease, and
//! one that cannot sends its people to those that can.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::cluster::{LEASE, Nodes};
use crate::live::Live;
use crate::store::StoreError;
use crate::supervisor::Supervisor;
use crate::ws::Sockets;

const INTERVAL: Duration = Duration::from_millis(250);
/// A node that has just thawed is behind too, and needs a moment to catch up.
const CHECKS_TO_BE_SURE: u64 = 4;

pub(crate) struct Failover {
    pub(crate) nodes: Arc<dyn Nodes>,
    pub(crate) live: Live,
    pub(crate) sockets: Arc<Sockets>,
}

impl Failover {
    pub(crate) async fn start(self, supervisor: &Supervisor) -> Result<(), StoreError> {
        self.renew().await?;
        let failover = Arc::new(self);
        supervisor.spawn("renews the lease", Arc::clone(&failover).keep_renewing());
        supervisor.spawn("sends people to other nodes", failover.keep_watching());
        Ok(())
    }

    async fn renew(&self) -> Result<(), StoreError> {
        self.nodes.renew_lease(self.live.clock.now(), self.sockets.count()).await
    }

    /// After an outage the lease waits until the rooms have stored the time that is owed, since
    /// the other nodes excuse this one's players only while it is late.
    async fn keep_renewing(self: Arc<Self>) {
        loop {
            sleep(INTERVAL).await;
            if self.live.clock.is_in_step() {
                let _ = self.live.health.ask(self.renew()).await;
            }
        }
    }

    /// While the store is down for all, service time stands on every node, and sockets stay.
    async fn keep_watching(self: Arc<Self>) {
        let mut checks_cut_off = 0;
        loop {
            sleep(INTERVAL).await;
            checks_cut_off = if self.is_cut_off().await { checks_cut_off + 1 } else { 0 };
            if checks_cut_off == CHECKS_TO_BE_SURE {
                tracing::warn!(
                    "other nodes can reach the store, so this one sends its people away"
                );
            }
            self.sockets.set_sending_away(checks_cut_off >= CHECKS_TO_BE_SURE);
        }
    }

    async fn is_cut_off(&self) -> bool {
        if self.live.clock.is_fresh() {
            return false;
        }
        let elsewhere = self.nodes.time_elsewhere().await;
        elsewhere.is_some_and(|time| time.since(self.live.clock.confirmed()) >= LEASE)
    }
}
