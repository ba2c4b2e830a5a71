//! Everyone against everyone, twice, by Berger's tables.

use super::{Event, Phase, System};
use crate::domain::time::ServiceTime;

pub(super) const MOST_ENTRANTS: usize = 32;

impl Event {
    /// How many games starting it now would commit it to. An arena pairs only those who come.
    pub(crate) fn games_fixed_by_start(&self) -> u32 {
        let is_due =
            self.head.terms.system == System::RoundRobin && self.head.phase == Phase::Waiting;
        let field = if is_due { self.remaining().count() as u32 } else { 0 };
        field * field.saturating_sub(1)
    }

    pub(super) fn rounds(&self) -> u32 {
        2 * (self.head.field.len().next_multiple_of(2).saturating_sub(1)) as u32
    }

    /// `None` while games of the present round are in play.
    pub(super) fn next_round_at(&self) -> Option<ServiceTime> {
        let latest = (0..self.pairings.len()).rev().map(|index| &self.pairings[index]);
        let mut this_round = latest.take_while(|it| it.round == Some(self.head.round));
        this_round.try_fold(ServiceTime::default(), |time, pairing| {
            Some(time.max(pairing.ending.as_ref()?.at + self.head.terms.rest()))
        })
    }

    /// The games of the present round. An entrant who has gone is still paired, and resigns, so that
    /// all of their opponents get the same chance of points.
    pub(super) fn round_pairs(&self) -> Vec<[usize; 2]> {
        let field = &self.head.field;
        let seated = |[first, second]: [usize; 2]| Some([*field.get(first)?, *field.get(second)?]);
        let pairs = berger(field.len().next_multiple_of(2), self.head.round as usize - 1);
        let has_a_player = |pair: &[usize; 2]| pair.iter().any(|&it| !self.entrants[it].has_gone());
        pairs.filter_map(seated).filter(has_a_player).collect()
    }
}

/// One round for an even number of places, all counted from 0. The last place stays put while the
/// others go round a circle. The second cycle repeats the first with the seats swapped.
fn berger(places: usize, round: usize) -> impl Iterator<Item = [usize; 2]> {
    let circle = places - 1;
    let (is_second_cycle, round) = (round >= circle, round % circle);
    let pivot = round * (places / 2) % circle;
    (0..places / 2).map(move |board| {
        let [first, second] = match board {
            0 if round % 2 == 0 => [pivot, circle],
            0 => [circle, pivot],
            _ => [(pivot + board) % circle, (pivot + circle - board) % circle],
        };
        if is_second_cycle { [second, first] } else { [first, second] }
    })
}
