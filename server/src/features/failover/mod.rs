//! One node's trouble must be nobody's loss. A node that can serve says so through its lease, and
//! one that cannot sends its people to those that can.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::cluster::{LEASE, Nodes};
use crate::live::{Health, ServiceClock};
use crate::store::StoreError;
use crate::supervisor::Supervisor;
use crate::ws::Sockets;

const INTERVAL: Duration = Duration::from_millis(250);

pub(crate) struct Failover {
    pub(crate) nodes: Arc<dyn Nodes>,
    pub(crate) clock: Arc<ServiceClock>,
    pub(crate) health: Arc<Health>,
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
        self.nodes.renew_lease(self.clock.now(), self.sockets.count()).await
    }

    /// After an outage the lease waits until the rooms have stored the time that is owed, since
    /// the other nodes excuse this one's players only while it is late.
    async fn keep_renewing(self: Arc<Self>) {
        loop {
            sleep(INTERVAL).await;
            if self.clock.is_in_step() {
                let _ = self.health.ask(self.renew()).await;
            }
        }
    }

    /// While the store is down for all, service time stands on every node, and sockets stay.
    async fn keep_watching(self: Arc<Self>) {
        let mut was_cut_off = false;
        loop {
            sleep(INTERVAL).await;
            let elsewhere =
                if self.clock.is_fresh() { None } else { self.nodes.time_elsewhere().await };
            let is_cut_off = !self.clock.is_fresh()
                && elsewhere.is_some_and(|time| time.since(self.clock.confirmed()) >= LEASE);
            if is_cut_off && !was_cut_off {
                tracing::warn!(
                    "other nodes can reach the store, so this one sends its people away"
                );
            }
            self.sockets.set_sending_away(is_cut_off);
            was_cut_off = is_cut_off;
        }
    }
}
