//! The limit on the work that an address's sockets make. Each socket has a little of its own, enough
//! for a person, so that neighbours play on while the address's allowance is spent.

use std::time::Duration;

use connect4_protocol::ErrorReply;

use super::{Bucket, Limits, Rate, Source, rate_limited};

pub(super) const OWN_WORK: Rate = Rate::per_seconds(20, 10);
const LONGEST_HOLD: Duration = Duration::from_secs(1);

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

    /// Holds a message that could not be paid for, and tries once more. A refusal at once would be
    /// work too, of which a flood could then make any amount.
    pub(crate) async fn work_after(
        &self,
        wait: Duration,
        source: Source,
        own: &mut Bucket,
        price: u32,
    ) -> Result<(), ErrorReply> {
        tokio::time::sleep(wait.min(LONGEST_HOLD)).await;
        let refuse = |wait| rate_limited("Your address is asking too much of the server.", wait);
        self.work(source, own, price).map_err(refuse)
    }
}
