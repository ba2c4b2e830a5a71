//! Requests that read or change much of the store. Only a few from each address are under way, so
//! that one address's flood does not fill the queue in which everyone waits.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::ErrorReply;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::{Limits, Source, rate_limited};
use crate::domain::time::TRY_AGAIN;

const AT_ONCE: usize = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// Held for as long as the work lasts. A source that is free of the limits needs none.
pub(crate) type Turn = Option<OwnedSemaphorePermit>;

impl Limits {
    pub(crate) async fn take_turn(&self, source: Source) -> Result<Turn, ErrorReply> {
        let turns = self.with_usage(source, |usage| {
            let turns = usage.turns.upgrade().unwrap_or_else(|| Arc::new(Semaphore::new(AT_ONCE)));
            usage.turns = Arc::downgrade(&turns);
            turns
        });
        let Some(turns) = turns else { return Ok(None) };
        let busy = |_| rate_limited("Your address has too many requests under way.", TRY_AGAIN);
        Ok(timeout(LONGEST_WAIT, turns.acquire_owned()).await.map_err(busy)?.ok())
    }
}
