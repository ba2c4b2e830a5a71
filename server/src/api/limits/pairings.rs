//! What keeps one address from filling the store with the rooms of its events.

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_protocol::{RoomCode, Rules};

use super::{LimitOptions, Limits, Source};
use crate::features::events::Allowance;

struct Pairings {
    limits: Arc<Limits>,
    source: Source,
}

impl Limits {
    /// Absent for a source that is free of the limits.
    pub(crate) fn allowance_of(self: &Arc<Self>, source: Source) -> Option<Arc<dyn Allowance>> {
        (!source.is_exempt()).then(|| Arc::new(Pairings { limits: Arc::clone(self), source }) as _)
    }
}

impl Allowance for Pairings {
    fn wait(&self) -> Option<Duration> {
        let (LimitOptions { pairing_rate, storage_rate, .. }, now) =
            (&self.limits.options, Instant::now());
        self.limits.with_usage(self.source, |usage| {
            let for_a_game = usage.pairings.check(*pairing_rate, now).err();
            for_a_game.max(usage.storage.check(*storage_rate, now).err())
        })?
    }

    /// A round pairs many at once, so it can take more than was left.
    fn charge_for_game(&self) {
        let rate = self.limits.options.pairing_rate;
        self.limits.with_usage(self.source, |usage| usage.pairings.overdraw(rate, Instant::now()));
    }

    fn charge_for_room(&self, room: RoomCode, rules: Rules) {
        self.limits.charge_for_room(self.source, room, rules);
    }
}
