//! The times at which rooms must be looked at.

use std::collections::BTreeSet;
use std::time::Duration;

use connect4_protocol::RoomCode;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::domain::time::ServiceTime;

#[derive(Default)]
pub(super) struct Agenda {
    alarms: Mutex<BTreeSet<(ServiceTime, RoomCode)>>,
    has_new_first: Notify,
}

impl Agenda {
    pub(super) fn set(&self, time: ServiceTime, code: RoomCode) {
        let mut alarms = self.alarms.lock();
        if alarms.insert((time, code)) && alarms.first() == Some(&(time, code)) {
            self.has_new_first.notify_one();
        }
    }

    pub(super) fn cancel(&self, time: ServiceTime, code: RoomCode) {
        self.alarms.lock().remove(&(time, code));
    }

    pub(super) fn take_due(&self, now: ServiceTime) -> Option<RoomCode> {
        let mut alarms = self.alarms.lock();
        alarms.first().filter(|&&(time, _)| time <= now)?;
        alarms.pop_first().map(|(_, code)| code)
    }

    /// Waits until an alarm may be due, and no longer than `longest`.
    pub(super) async fn wait(&self, now: ServiceTime, longest: Duration) {
        let first = self.alarms.lock().first().map(|&(time, _)| time.since(now));
        let wait = first.map_or(longest, |wait| wait.min(longest));
        let _ = tokio::time::timeout(wait, self.has_new_first.notified()).await;
    }
}
