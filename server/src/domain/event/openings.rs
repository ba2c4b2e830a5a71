//! Who begins a game, and with which discs. Two entrants play each opening from both sides.

use connect4_protocol::{Game, Start};

use super::{Event, Pairing};

impl Event {
    /// The game with which a pairing's room begins.
    pub(crate) fn game_of(&self, pairing: &Pairing) -> Game {
        // Each pair begins at a place of its own in the list, so the next table shows nothing of use.
        let [a, b] = pairing.entrants.map(|entrant| entrant as u64);
        let first = self.head.began_at.as_micros().unsigned_abs() + 7919 * a.min(b) + 97 * a.max(b);
        Game::begin(self.head.terms.rules, first + u64::from(pairing.earlier_meetings / 2))
    }

    /// How many of an entrant's latest games, up to two, they have begun or, below zero, have not.
    pub(super) fn run_of_starts(&self, entrant: usize) -> i32 {
        let played = self.pairings_of(entrant).rev().filter(|it| it.had_a_room());
        let mut signs = played.map(|it| if it.entrants[0] == entrant { 1 } else { -1 });
        let latest = signs.next().unwrap_or(0);
        if signs.next() == Some(latest) { 2 * latest } else { latest }
    }

    /// The seats for the first game of a match.
    pub(super) fn by_turns(&self, mut pair: [usize; 2]) -> [usize; 2] {
        pair.sort_by_key(|&entrant| self.run_of_starts(entrant));
        pair
    }

    /// The seats of two who are about to play, and their [`Pairing::earlier_meetings`].
    pub(super) fn next_meeting(&self, [first, second]: [usize; 2]) -> ([usize; 2], u32) {
        let last = || self.pairings_of(first).rfind(|it| it.opponent_of(first) == second);
        let terms = self.head.terms;
        let counts = terms.rules.start() == Start::Balanced || terms.system.has_matches();
        let last = counts.then(last).flatten();
        match last.map(|it| (it.entrants, it.earlier_meetings + 1)) {
            Some(([began, answered], meetings)) if meetings % 2 == 1 => {
                ([answered, began], meetings)
            }
            last => ([first, second], last.map_or(0, |(_, meetings)| meetings)),
        }
    }
}
