//! Offers of a draw, a new game or a takeback, and the limits that keep them from being a way to pester.

use std::time::Duration;

use connect4_protocol::{Offer, OfferKind, Seat};
use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::domain::time::ServiceTime;

const REST: Duration = Duration::from_secs(10);
const FREE_OFFERS_PER_MOVE: u8 = 3;

/// It starts afresh with each game and with each result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Offers {
    pub(super) open: Option<Offer>,
    /// The latest offer, if it was turned down.
    pub(super) declined: Option<Offer>,
    /// By seat.
    pub(super) history: [History; 2],
}

/// How much one player has offered lately.
/// Stored as it stands, so its order must not change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct History {
    pub(super) since_last_move: u8,
    pub(super) offered_at: Option<ServiceTime>,
    pub(super) refused_at: Option<ServiceTime>,
}

impl Offers {
    /// Whether the opponent of `seat` has offered this and waits for an answer.
    pub(super) fn awaits(&self, seat: Seat, kind: OfferKind) -> bool {
        self.open == Some(Offer { kind, by: seat.other() })
    }

    /// Repeating the offer that is open changes nothing.
    pub(super) fn make(
        &mut self,
        offer: Offer,
        now: ServiceTime,
        is_limited: bool,
    ) -> Result<(), Refusal> {
        if self.open == Some(offer) {
            return Ok(());
        }
        let history = &mut self.history[offer.by.index()];
        let has_offered_enough = history.since_last_move >= FREE_OFFERS_PER_MOVE;
        let rests_from = history.refused_at.max(history.offered_at.filter(|_| has_offered_enough));
        let wait = rests_from.map_or(Duration::ZERO, |time| REST.saturating_sub(now.since(time)));
        if is_limited && !wait.is_zero() {
            return Err(Refusal::OffersTooOften(wait));
        }
        history.since_last_move = history.since_last_move.saturating_add(1);
        history.offered_at = Some(now);
        (self.open, self.declined) = (Some(offer), None);
        Ok(())
    }

    /// `seat` withdraws `offer`, if it is their own, or else turns it down.
    pub(super) fn end(&mut self, offer: Offer, seat: Seat, now: ServiceTime) {
        self.open = None;
        if offer.by != seat {
            self.declined = Some(offer);
            self.history[offer.by.index()].refused_at = Some(now);
        }
    }

    /// An offer outlasts only its maker's move. A takeback outlasts none, since it would mean another move.
    pub(super) fn after_move_by(&mut self, seat: Seat) {
        self.open.take_if(|offer| offer.by != seat || offer.kind == OfferKind::Takeback);
        self.declined = None;
        for history in &mut self.history {
            (history.since_last_move, history.offered_at) = (0, None);
        }
    }
}
