//! The limit on wrong keys and secrets. It has the rate of wrong codes and an allowance of its own,
//! since every new player's key is one that the server does not know.

use std::collections::VecDeque;
use std::time::Instant;

use connect4_protocol::ErrorReply;

use super::{Bucket, Limits, Source, rate_limited};
use crate::domain::player::PlayerId;

const REMEMBERED_KEYS: usize = 64;

/// One address's.
pub(super) struct WrongKeys {
    pub(super) bucket: Bucket,
    /// Asking again with the same key is no new guess.
    recent: VecDeque<PlayerId>,
}

impl WrongKeys {
    pub(super) fn new(bucket: Bucket) -> Self {
        Self { bucket, recent: VecDeque::new() }
    }
}

impl Limits {
    /// Charges a secret that was missing or wrong, or the key of a player who has nothing.
    pub(crate) fn count_wrong_key(
        &self,
        source: Source,
        unknown: Option<PlayerId>,
    ) -> Result<(), ErrorReply> {
        let taken = self.with_usage(source, |usage| {
            let WrongKeys { bucket, recent } = &mut usage.wrong_keys;
            if !unknown.is_some_and(|player| recent.contains(&player)) {
                bucket.take(self.options.wrong_code_rate, Instant::now())?;
                unknown.into_iter().for_each(|player| recent.push_front(player));
                recent.truncate(REMEMBERED_KEYS);
            }
            Ok(())
        });
        let refuse = |wait| rate_limited("Your address has tried too many wrong keys.", wait);
        taken.unwrap_or(Ok(())).map_err(refuse)
    }
}
