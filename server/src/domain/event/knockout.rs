//! A bracket of matches. Only the seeds are stored, and the rest follows from the games.

use std::collections::HashMap;

use connect4_protocol::event as wire;

use super::{Event, Finisher, System, matches};

impl Event {
    /// Those who were in the last event by their rank there, and then the others as they entered.
    pub(super) fn seeded_by(&self, last_time: &[Finisher]) -> Vec<usize> {
        let places = || last_time.iter().enumerate().rev();
        let by_member = HashMap::<_, _>::from_iter(places().map(|(place, it)| (it.member, place)));
        let by_player = HashMap::<_, _>::from_iter(
            places().filter_map(|(place, it)| Some((it.player?, place))),
        );
        let mut field = Vec::from_iter(self.remaining());
        field.sort_by_key(|&index| {
            let entrant = &self.entrants[index];
            let as_player = entrant.player.and_then(|player| by_player.get(&player));
            as_player.or(by_member.get(&entrant.member(index))).copied().unwrap_or(usize::MAX)
        });
        field
    }

    /// The matches of each round that has begun. Empty for other formats.
    pub(super) fn bracket(&self) -> Vec<Vec<wire::Match>> {
        if self.head.terms.system != System::Knockout || self.head.field.is_empty() {
            return Vec::new();
        }
        let view = |(a, b): (usize, Option<usize>)| match b {
            Some(b) => self.match_between([a, b]).view(),
            None => matches::bye(a, 0, true),
        };
        let mut rounds = vec![Vec::from_iter(first_round(&self.head.field).map(view))];
        for round in 1..self.head.round as usize {
            let next = winners(&rounds[round - 1]).map(|[a, b]| view((a, Some(b)))).collect();
            rounds.push(next);
        }
        rounds
    }

    /// The first games of the next round, by seat.
    pub(super) fn knockout_pairs(&self) -> Vec<[usize; 2]> {
        match self.bracket().last().filter(|_| self.head.round > 0) {
            Some(last) => winners(last).map(|pair| self.by_turns(pair)).collect(),
            None => first_round(&self.head.field).filter_map(|(a, b)| Some([a, b?])).collect(),
        }
    }
}

/// Each seed meets the lowest that is left, and two of them meet as late as they can. Those whose
/// opponent does not exist have byes, and they are the top seeds.
fn first_round(seeds: &[usize]) -> impl Iterator<Item = (usize, Option<usize>)> {
    let mut lines = vec![0];
    while lines.len() < seeds.len() {
        let lowest = 2 * lines.len() - 1;
        lines = lines.into_iter().flat_map(|seed| [seed, lowest - seed]).collect();
    }
    let pairs = lines.as_chunks().0.to_vec();
    pairs.into_iter().map(|[high, low]| (seeds[high], seeds.get(low).copied()))
}

fn winners(round: &[wire::Match]) -> impl Iterator<Item = [usize; 2]> {
    let pairs = round.as_chunks().0.iter();
    pairs.filter_map(|[a, b]| Some([a.winner?, b.winner?].map(|number| number as usize - 1)))
}
