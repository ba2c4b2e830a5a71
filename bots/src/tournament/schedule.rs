//! The order in which the games begin.

use super::results::Pairing;

/// So many entries stay running while the others come to meet them one by one.
pub(super) const HOSTS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Fixture {
    pub(super) pairing: Pairing,
    /// Of the game in its match.
    pub(super) index: usize,
}

/// Everyone meets everyone twice before the rest is played. That shows early who is broken, and
/// gives a tournament that is cut short a table.
pub(super) fn fixtures(entries: usize, games: usize) -> Vec<Fixture> {
    let pairings = (0..entries).flat_map(|b| (0..b).map(move |a| [a, b]));
    let all = pairings.flat_map(|pairing| (0..games).map(move |index| Fixture { pairing, index }));
    let mut fixtures = Vec::from_iter(all);
    fixtures
        .sort_by_key(|&Fixture { pairing: [a, b], index }| (index >= 2, a / HOSTS, b, index, a));
    fixtures
}
