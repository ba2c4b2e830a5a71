//! The limit on the work that an address's sockets make. Each socket has a little of its own, enough
//! for a person, so that neighbours play on while the address's allowance is spent.

use std::time::Duration;

use super::{Bucket, Limits, Rate, Source};

pub(super) const OWN_WORK: Rate = Rate::per_seconds(20, 10);

impl Limits {
    /// Charges a message, unless both allowances are spent. It then fails with the socket's own wait.
    pub(crate) fn work(
        &self,
        source: Source,
        own: &mut Bucket,
        price: u32,
    ) -> Result<(), Duration> {
        self.judge(source, |usage, now| {
            let shared = usage.work.spend(self.options.work_rate, price, now);
            shared.or_else(|_| own.spend(OWN_WORK, price, now))
        })
    }
}
