//! Everyone against everyone, twice, by Berger's tables.

use super::{Event, Phase, System};

impl Event {
    /// How many games whoever starts it now must pay for.
    pub(crate) fn games_fixed_by_start(&self) -> u32 {
        let terms = self.head.terms;
        let is_due = terms.system == System::RoundRobin
            && terms.games_fixed_by_entry() == 0
            && self.head.phase == Phase::Waiting;
        let field = if is_due { self.remaining().count() as u32 } else { 0 };
        field * field.saturating_sub(1)
    }

    /// The games of a round, from 1. Someone who has left after half of their games is still paired,
    /// and forfeits, so that all of their opponents get the same chance of points.
    pub(super) fn round_robin_pairs(&self, round: u32) -> impl Iterator<Item = [usize; 2]> {
        let field = &self.head.field;
        let (places, mut round) = (field.len().next_multiple_of(2), round as usize - 1);
        // The last two rounds of the first cycle change places, as FIDE advises. Otherwise some would
        // have one seat three times running where the cycles meet.
        if !self.head.course.has_first_rules
            && places > 2
            && (places - 3..places - 1).contains(&round)
        {
            round = 2 * places - 5 - round;
        }
        let seated = |[first, second]: [usize; 2]| Some([*field.get(first)?, *field.get(second)?]);
        let counts = |pair: &[usize; 2]| {
            let pair = pair.map(|index| &self.entrants[index]);
            pair.iter().any(|it| !it.is_out()) && pair.iter().all(|it| !it.career.is_annulled)
        };
        berger(places, round).filter_map(seated).filter(counts)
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
