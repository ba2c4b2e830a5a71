use std::time::Duration;

use connect4_protocol::{ClockState, Seat, TimeControl};

use crate::time::{ServiceTime, millis};

/// Both players' clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Clock {
    pub(super) control: TimeControl,
    /// By seat, not counting the turn in progress.
    pub(super) banked: [Duration; 2],
    /// Whose turn is being timed, and since when.
    pub(super) running: Option<(Seat, ServiceTime)>,
}

impl Clock {
    pub(super) fn full(control: TimeControl) -> Self {
        let initial = Duration::from_secs(control.initial_s().into());
        Self { control, banked: [initial; 2], running: None }
    }

    pub(super) fn deadline(self) -> Option<ServiceTime> {
        self.running.map(|(seat, since)| since + self.banked[seat.index()])
    }

    pub(super) fn start(&mut self, seat: Seat, now: ServiceTime) {
        self.running = Some((seat, now));
    }

    /// Charges the turn in progress, and says whose it was.
    pub(super) fn stop(&mut self, now: ServiceTime) -> Option<Seat> {
        let (seat, since) = self.running.take()?;
        let banked = &mut self.banked[seat.index()];
        *banked = banked.saturating_sub(now.since(since));
        Some(seat)
    }

    /// Stops after a move, which earns the increment if it was timed.
    pub(super) fn press(&mut self, now: ServiceTime) {
        if let Some(seat) = self.stop(now) {
            self.banked[seat.index()] += Duration::from_secs(self.control.increment_s().into());
        }
    }

    pub(super) fn read(mut self, now: ServiceTime) -> ClockState {
        let running = self.stop(now);
        ClockState { control: self.control, remaining_ms: self.banked.map(millis), running }
    }
}
