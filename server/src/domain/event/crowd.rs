//! The entrants who are connected. It is no part of what is stored.

const CONNECTED: u8 = 1;
/// They are connected from an address that may have another game.
const MAY_PLAY: u8 = 2;

/// Two bits for each entrant.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Crowd(pub(crate) Vec<u8>);

impl Crowd {
    pub(crate) fn has(&self, entrant: usize) -> bool {
        self.bits(entrant) & CONNECTED != 0
    }

    pub(super) fn may_play(&self, entrant: usize) -> bool {
        self.bits(entrant) & MAY_PLAY != 0
    }

    pub(crate) fn add(&mut self, entrant: usize, may_play: bool) {
        self.0.resize(self.0.len().max(entrant / 4 + 1), 0);
        let bits = if may_play { CONNECTED | MAY_PLAY } else { CONNECTED };
        self.0[entrant / 4] |= bits << (2 * (entrant % 4));
    }

    pub(crate) fn with(mut self, other: &Self) -> Self {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(bits, more)| *bits |= more);
        self
    }

    fn bits(&self, entrant: usize) -> u8 {
        self.0.get(entrant / 4).map_or(0, |bits| bits >> (2 * (entrant % 4)))
    }
}
