//! The limit on wrong keys and secrets. It has the rate of wrong codes and an allowance of its own,
//! since every new player's key is one that the server does not know.

use connect4_protocol::ErrorReply;

use super::{Limits, Source, rate_limited};
use crate::domain::player::PlayerId;

impl Limits {
    /// Charges a secret that was missing or wrong, or the key of a player who has nothing.
    pub(crate) fn count_wrong_key(
        &self,
        source: Source,
        unknown: Option<PlayerId>,
    ) -> Result<(), ErrorReply> {
        let taken = self.judge(source, |usage, now| {
            let mut take = || usage.wrong_keys.take(self.options.wrong_code_rate, now);
            match unknown {
                Some(player) => usage.tried_keys.once(player.0, take),
                None => take(),
            }
        });
        taken.map_err(|wait| rate_limited("Your address has tried too many wrong keys.", wait))
    }
}
