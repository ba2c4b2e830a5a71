//! The stopwatch on the player to move. It serves the clock, the first-move time and stalling.

use std::time::Duration;

use crate::domain::time::{ServiceTime, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    /// Time that was spent on this turn before `counted_from`.
    pub(super) used: Duration,
    pub(super) counted_from: ServiceTime,
    /// Whether the mover was still to return from an outage at `counted_from`.
    pub(super) began_in_outage: bool,
    /// How long the turn may take, if it is a first move with a limit.
    pub(super) first_move_limit: Option<Duration>,
}

impl Turn {
    pub(super) fn elapsed(self, now: ServiceTime, excused: Option<Span>) -> Duration {
        self.used + now.since(self.counted_from) - self.excused_part(now, excused)
    }

    /// When [`elapsed`](Self::elapsed) reaches `total`.
    pub(super) fn reaches(self, total: Duration, excused: Option<Span>) -> ServiceTime {
        let unexcused = self.counted_from + total.saturating_sub(self.used);
        match excused {
            Some(span) if span.from < unexcused && total > self.used => {
                unexcused + span.overlap(self.counted_from, span.until)
            }
            _ => unexcused,
        }
    }

    /// The same turn with the excused time written off for good, if there is any.
    pub(super) fn forgiving(self, now: ServiceTime, excused: Option<Span>) -> Option<Self> {
        let used = self.elapsed(now, excused);
        let forgiven = Self { used, counted_from: now, began_in_outage: false, ..self };
        (!self.excused_part(now, excused).is_zero()).then_some(forgiven)
    }

    fn excused_part(self, now: ServiceTime, excused: Option<Span>) -> Duration {
        excused.map_or(Duration::ZERO, |span| span.overlap(self.counted_from, now))
    }
}
