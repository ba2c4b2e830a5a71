//! The limit on what an address adds to the store. A game is paid for before it begins, so that
//! none is ever refused its end.

use std::convert::Infallible;
use std::time::{Duration, Instant};

use connect4_protocol::{ErrorReply, RoomCode, Rules};

use super::price::bytes;
use super::{Limits, Prepaid, Source, Usage, rate_limited};
use crate::domain::event::Event;

/// Two lessons. A later refund would let an address save up more than a burst.
const REFUNDED_WITHIN: Duration = Duration::from_secs(2 * 3600);

impl Limits {
    pub(crate) fn check_may_store(&self, source: Source) -> Result<(), ErrorReply> {
        self.judge(source, |usage, now| usage.storage.check(self.options.storage_rate, now))
            .map_err(refuse)
    }

    pub(crate) fn store(&self, source: Source, bytes: u32) -> Result<(), ErrorReply> {
        self.judge(source, |usage, now| usage.storage.spend(self.options.storage_rate, bytes, now))
            .map_err(refuse)
    }

    /// Each address that asks for a game pays for it, since the other side may be a bot that is free
    /// of the limits. Two players at one address pay once.
    pub(crate) fn admit_rematch(
        &self,
        source: Source,
        game: (RoomCode, i64),
        rules: Rules,
    ) -> Result<(), ErrorReply> {
        let rate = self.options.storage_rate;
        let admitted = self.judge(source, |Usage { paid_games, storage, .. }, now| {
            paid_games.once(game, || storage.spend(rate, bytes::game(rules), now))
        });
        admitted.map_err(refuse)
    }

    /// Charges a room with its first game, for a seat that has been taken already.
    pub(crate) fn charge_for_room(&self, source: Source, room: RoomCode, rules: Rules) {
        let Ok(()) = self.judge(source, |Usage { paid_games, storage, .. }, now| {
            paid_games.once((room, 1_i64), || {
                storage.charge(self.options.storage_rate, bytes::room(rules), now);
                Ok::<(), Infallible>(())
            })
        });
    }

    /// A round robin's games take place whoever comes, so whoever starts it pays for them all.
    pub(crate) fn admit_start(
        &self,
        source: Source,
        code: RoomCode,
        event: &Event,
    ) -> Result<(), ErrorReply> {
        let (games, rate) = (event.games_fixed_by_start(), self.options.storage_rate);
        let each = bytes::room(event.head().terms.rules);
        let admitted = self.judge(source, |usage, now| {
            // A start that has lost a race with another node is decided a second time.
            let paid = usage.round_robins.get(&code).map_or(0, |it| it.games);
            if games > paid {
                usage.storage.spend(rate, (games - paid) * each, now)?;
                usage
                    .round_robins
                    .insert(code, Prepaid { games, each, until: now + REFUNDED_WITHIN });
            }
            Ok(())
        });
        admitted.map_err(refuse)
    }

    /// Gives an address back what it paid for the games of a round robin that was ended early.
    pub(crate) fn refund_unpaired(&self, source: Source, code: RoomCode, paired: usize) {
        self.with_usage(source, |usage| {
            let prepaid = usage.round_robins.remove(&code);
            let unused = prepaid.map_or(0, |it| it.games.saturating_sub(paired as u32) * it.each);
            usage.storage.refund(self.options.storage_rate, unused, Instant::now());
        });
    }
}

fn refuse(wait: Duration) -> ErrorReply {
    rate_limited("Your address has stored as many games and messages as it may for now.", wait)
}
