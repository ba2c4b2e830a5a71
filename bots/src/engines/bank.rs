//! The extra time that a program has for a whole game.

use std::time::Duration;

/// What the caller allows for one move.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// A program is told that it has this, and a timed level takes it.
    pub(crate) time: Duration,
    /// A program is told of no more of its bank than this.
    pub(crate) most_overage: Duration,
}

pub(super) struct Bank {
    full: Duration,
    pub(super) left: Duration,
}

impl Allowance {
    /// With no clock to mind.
    pub(crate) fn of(time: Duration) -> Self {
        Self { time, most_overage: Duration::MAX }
    }
}

impl Bank {
    pub(super) fn new(full: Duration) -> Self {
        Self { full, left: full }
    }

    pub(super) fn refill(&mut self) {
        self.left = self.full;
    }

    /// What a program is told, if it has a bank at all.
    pub(super) fn shown(&self, allowance: Allowance) -> Option<Duration> {
        (!self.full.is_zero()).then(|| self.left.min(allowance.most_overage))
    }

    /// Pays for what a move took beyond `free`, and says whether there was enough.
    pub(super) fn pay(&mut self, spent: Duration, free: Duration) -> bool {
        let rest = self.left.checked_sub(spent.saturating_sub(free));
        self.left = rest.unwrap_or_default();
        rest.is_some()
    }
}
