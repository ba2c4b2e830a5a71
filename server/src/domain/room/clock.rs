//! Both players' clocks, between turns.

use std::time::Duration;

use connect4_protocol::{ClockState, Seat, TimeControl};

use crate::domain::time::millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Clock {
    pub(super) control: TimeControl,
    /// By seat, not counting the turn in progress.
    pub(super) banked: [Duration; 2],
}

impl Clock {
    pub(super) fn full(control: TimeControl) -> Self {
        Self { control, banked: [Duration::from_secs(control.initial_s().into()); 2] }
    }

    pub(super) fn charge(&mut self, seat: Seat, time: Duration) {
        self.banked[seat.index()] = self.banked[seat.index()].saturating_sub(time);
    }

    pub(super) fn add_increment(&mut self, seat: Seat) {
        self.banked[seat.index()] += Duration::from_secs(self.control.increment_s().into());
    }

    /// `running` is the seat whose turn is being timed, and how long it has taken so far.
    pub(super) fn read(mut self, running: Option<(Seat, Duration)>) -> ClockState {
        if let Some((seat, elapsed)) = running {
            self.charge(seat, elapsed);
        }
        let (remaining_ms, running) = (self.banked.map(millis), running.map(|(seat, _)| seat));
        ClockState { control: self.control, remaining_ms, running }
    }
}
