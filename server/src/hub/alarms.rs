//! Ends games on time, in rooms that are in memory and in those that are not.
//!
//! Deadlines live in the store. Only those within a heartbeat or two get a timer, so the usual
//! move in a timed game sets none.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::RoomCode;
use dashmap::DashSet;

use super::{Hub, in_time};
use crate::time::ServiceTime;

const HORIZON: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Alarms(DashSet<(RoomCode, ServiceTime)>);

impl Hub {
    pub(super) async fn set_due_alarms(self: &Arc<Self>) {
        let due = in_time(self.ask(self.store.due(self.uptime.now() + HORIZON))).await;
        for (code, deadline) in due.unwrap_or_default() {
            self.set_alarm(code, deadline);
        }
    }

    pub(super) fn set_alarm(self: &Arc<Self>, code: RoomCode, deadline: ServiceTime) {
        if deadline > self.uptime.now() + HORIZON || !self.alarms.0.insert((code, deadline)) {
            return;
        }
        let hub = Arc::clone(self);
        tokio::spawn(async move {
            // Service time can stand still, so one sleep may not be enough.
            while let wait = deadline.since(hub.uptime.now())
                && !wait.is_zero()
            {
                tokio::time::sleep(if hub.uptime.is_up() { wait } else { RETRY }).await;
            }
            let settled = in_time(async { hub.open(code).await?.settle().await }).await;
            if settled.is_err() && hub.uptime.is_up() {
                // A damaged room stays due, and would fill the log.
                tokio::time::sleep(10 * RETRY).await;
            }
            hub.alarms.0.remove(&(code, deadline));
        });
    }
}
