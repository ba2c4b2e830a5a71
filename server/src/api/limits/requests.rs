//! The limit on an address's HTTP requests. Those past it wait in line, so that a neighbour's flood
//! makes a page slow before it makes it fail.

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_protocol::ErrorReply;
use tokio::time::sleep;

use super::places::{Held, Ticket};
use super::{Limits, Source, rate_limited};

const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// Refusing at once would let a flood go round as fast as it can.
const PAUSE_BEFORE_REFUSAL: Duration = Duration::from_secs(1);

impl Limits {
    pub(crate) async fn admit_request(
        self: &Arc<Self>,
        source: Source,
        price: u32,
    ) -> Result<Ticket, ErrorReply> {
        let ticket = self.admit(source, Held::Request)?;
        let rate = self.options.request_rate;
        let in_line = self.judge(source, |usage, now| {
            let turn = usage.requests.check(rate, now);
            if turn.err().is_none_or(|wait| wait <= LONGEST_WAIT) {
                usage.requests.charge(rate, price, now);
            }
            turn
        });
        match in_line {
            Ok(()) => {}
            Err(wait) if wait <= LONGEST_WAIT => sleep(wait).await,
            Err(wait) => {
                sleep(PAUSE_BEFORE_REFUSAL).await;
                let cause = "Your address has made too many requests.";
                return Err(rate_limited(cause, wait - PAUSE_BEFORE_REFUSAL));
            }
        }
        Ok(ticket)
    }

    /// Charges for what a request has turned out to need.
    pub(crate) fn charge_for_request(&self, source: Source, price: u32) {
        let rate = self.options.request_rate;
        self.with_usage(source, |usage| usage.requests.charge(rate, price, Instant::now()));
    }
}
