//! What keeps one visitor from spoiling quick match or the lobby for others.
//!
//! A socket that walks out of matches is refused more for a while. Its address is never refused,
//! since a whole school may be behind it: its people just meet only each other for a while.

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_protocol::ErrorReply;
use parking_lot::Mutex;

use super::{Bucket, Limits, Source, rate_limited};
use crate::domain::room::Conduct;
use crate::live::Standing;

/// How many of an address's rooms the lobby ranks with everyone else's. Its others fill spare places.
const FRONT_PLACES_PER_ADDRESS: usize = 10;

/// One socket's, and through it its address's.
pub(crate) struct Reputation {
    limits: Arc<Limits>,
    source: Source,
    walkouts: Mutex<Bucket>,
}

impl Reputation {
    pub(crate) fn of(source: Source, limits: &Arc<Limits>) -> Option<Arc<Self>> {
        let walkouts = Mutex::default();
        (!source.is_exempt())
            .then(|| Arc::new(Self { limits: Arc::clone(limits), source, walkouts }))
    }

    pub(crate) fn check_may_seek(&self) -> Result<(), ErrorReply> {
        let allowed = self.walkouts.lock().check(self.limits.options.walkout_rate, Instant::now());
        allowed.map_err(|wait| rate_limited("You have walked out of too many matches.", wait))
    }

    /// For how long the address's people meet only each other.
    pub(crate) fn time_apart(&self) -> Option<Duration> {
        let rate = self.limits.options.walkout_rate;
        self.limits.with_usage(self.source, |it| it.walkouts.check(rate, Instant::now()))?.err()
    }
}

impl Standing for Reputation {
    fn take_front_place(&self) -> bool {
        let taken = self.limits.with_usage(self.source, |usage| {
            let is_free = usage.front_places < FRONT_PLACES_PER_ADDRESS;
            usage.front_places += usize::from(is_free);
            is_free
        });
        taken == Some(true)
    }

    fn give_front_place_back(&self) {
        self.limits.with_usage(self.source, |usage| {
            usage.front_places = usage.front_places.saturating_sub(1);
        });
    }

    /// It is the same on every node, and too short to give the address away to the store.
    fn pool(&self) -> Option<u64> {
        let Source::At(address) = self.source else { return None };
        self.time_apart()
            .map(|_| u64::from(crc32fast::hash(address.to_string().as_bytes()) & 0xffff))
    }

    /// Each match that is played makes up for one that was walked out of.
    fn record(&self, conduct: Conduct) {
        let (rate, now) = (self.limits.options.walkout_rate, Instant::now());
        let record = |walkouts: &mut Bucket| match conduct {
            Conduct::WalkedOut => walkouts.overdraw(rate, now),
            Conduct::Played => walkouts.refund(rate, 1, now),
        };
        record(&mut self.walkouts.lock());
        self.limits.with_usage(self.source, |usage| record(&mut usage.walkouts));
    }
}
