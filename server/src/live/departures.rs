//! When and why the players left the rooms that are no longer in memory.

use std::time::Duration;

use connect4_protocol::RoomCode;
use dashmap::DashMap;
use jiff::Timestamp;

use crate::domain::room::{Attendance, Room};
use crate::domain::time::{ServiceTime, Span};

pub(super) struct Departures {
    /// It outlasts a room's stay in memory, so that a reload does not restart the wait for a claim.
    recent: DashMap<RoomCode, [Attendance; 2]>,
    /// Oldest first. Whoever has not been seen since counts as dropped by the last of them.
    restarts: Vec<ServiceTime>,
    /// When this process started.
    started_on: Timestamp,
    return_time: Duration,
}

impl Departures {
    pub(super) fn new(
        restarts: Vec<ServiceTime>,
        started_on: Timestamp,
        return_time: Duration,
    ) -> Self {
        Self { recent: DashMap::new(), restarts, started_on, return_time }
    }

    pub(super) fn note(&self, code: RoomCode, people: [Attendance; 2]) {
        self.recent.insert(code, people);
    }

    /// How the players of a room that is being loaded came to be away from this node.
    pub(super) fn of(&self, code: RoomCode, room: &Room) -> [Attendance; 2] {
        self.recent.get(&code).map_or_else(|| [self.dropped_by_restart(room); 2], |people| *people)
    }

    /// Forgets the players who are past their grace time.
    pub(super) fn forget_old(&self, now: ServiceTime, grace: Duration) {
        let still_matters = |since: ServiceTime| now.since(since) < grace + self.return_time;
        self.recent.retain(|_, people| {
            people.iter().filter_map(|person| person.unexcused_since()).any(still_matters)
        });
    }

    fn dropped_by_restart(&self, room: &Room) -> Attendance {
        let last = self.restarts.last().copied().unwrap_or_default();
        // An event opens rooms with nobody in them, and an earlier restart did not empty those.
        // The date is asked too, since a restart takes service time back by up to a second.
        let is_newer = |&time: &ServiceTime| time > last && room.opened_at() > self.started_on;
        if let Some(paired_at) = room.awaits_entrants_since().filter(is_newer) {
            return Attendance::left_at(paired_at);
        }
        let mut attendance = Attendance::dropped_at(last, self.return_time);
        // A server that fails again before the mover is back owes them the time in between too.
        let served_at = room.mover_was_served_at();
        let first_missed = self.restarts.iter().find(|&&time| Some(time) >= served_at);
        if let (Some(Span { from, .. }), Some(&time)) = (&mut attendance.excused, first_missed) {
            *from = time;
        }
        attendance
    }
}
