//! The games so far, and which entries they have shown to be broken.

use std::collections::BTreeMap;

use crate::contest::{Need, Played, Side};
use crate::engines::Cause;

/// An entry is out after so many forfeits with no legal move, or so many overruns if those are a
/// third of its games. Each overrun keeps a core for all of the entry's time.
const STRIKES: usize = 6;

/// Two entries by their places, the earlier one first. It is side A of their match.
pub(super) type Pairing = [usize; 2];

pub(super) struct Results {
    /// By pairing, and then by the game's index in that match.
    pub(super) games: BTreeMap<Pairing, BTreeMap<usize, Played>>,
    /// By entry.
    pub(super) records: Vec<Record>,
    games_of_each: usize,
}

#[derive(Default)]
pub(super) struct Record {
    pub(super) need: Option<Need>,
    /// Why it is out, as the rest of a sentence that begins with the entry.
    pub(super) fault: Option<String>,
    games: usize,
    forfeits: usize,
    overruns: usize,
    has_moved: bool,
}

impl Results {
    pub(super) fn new(entries: usize, games_a_pair: usize) -> Self {
        let records = Vec::from_iter((0..entries).map(|_| Record::default()));
        Self { games: BTreeMap::new(), records, games_of_each: games_a_pair * (entries - 1) }
    }

    pub(super) fn is_out(&self, entry: usize) -> bool {
        self.records[entry].fault.is_some()
    }

    pub(super) fn needs_empty_board(&self, pairing: Pairing) -> bool {
        pairing.iter().any(|&entry| self.records[entry].need.is_some())
    }

    pub(super) fn add(&mut self, pairing: Pairing, index: usize, played: Played) {
        for side in Side::BOTH {
            let record = &mut self.records[pairing[side as usize]];
            record.games += 1;
            record.has_moved |= played.has_move_by(side);
            let Some((_, failure)) = played.forfeited_by().filter(|it| it.0 == side) else {
                continue;
            };
            record.forfeits += 1;
            record.overruns += usize::from(failure.cause == Cause::Overrun);
            let Record { games, forfeits, overruns, has_moved, .. } = *record;
            let fault = if !has_moved && failure.cause == Cause::Unrunnable {
                failure.to_string()
            } else if !has_moved && forfeits >= STRIKES.min(self.games_of_each) {
                format!("has given no legal answer. It {failure}")
            } else if overruns >= STRIKES && 3 * overruns >= games {
                format!("has run out of time in {overruns} of {games} games. It {failure}")
            } else {
                continue;
            };
            record.fault.get_or_insert(fault);
        }
        self.games.entry(pairing).or_default().insert(index, played);
    }
}
