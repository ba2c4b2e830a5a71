//! The times at which rooms must be looked at.

use std::collections::BTreeSet;
use std::time::Duration;

use connect4_protocol::RoomCode;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::domain::time::ServiceTime;

#[derive(Default)]
pub(super) struct Alarms {
    times: Mutex<BTreeSet<(ServiceTime, RoomCode)>>,
    has_new_first: Notify,
}

impl Alarms {
    pub(super) fn set(&self, time: ServiceTime, code: RoomCode) {
        let mut times = self.times.lock();
        if times.insert((time, code)) && times.first() == Some(&(time, code)) {
            self.has_new_first.notify_one();
        }
    }

    pub(super) fn cancel(&self, time: ServiceTime, code: RoomCode) {
        self.times.lock().remove(&(time, code));
    }

    pub(super) fn take_due(&self, now: ServiceTime) -> Option<RoomCode> {
        let mut times = self.times.lock();
        times.first().filter(|&&(time, _)| time <= now)?;
        times.pop_first().map(|(_, code)| code)
    }

    /// Waits until an alarm may be due, and no longer than `longest`.
    pub(super) async fn wait(&self, now: ServiceTime, longest: Duration) {
        let first = self.times.lock().first().map(|&(time, _)| time.since(now));
        let wait = first.map_or(longest, |wait| wait.min(longest));
        let _ = tokio::time::timeout(wait, self.has_new_first.notified()).await;
    }
}
