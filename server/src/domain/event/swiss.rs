//! Pairing a round of a Swiss, as a matching of least cost.

use integer_blossom::min_weight_perfect_matching;

/// A larger field is paired from the top, so many at a time, since the work grows with their cube.
const WINDOW: usize = 128;
/// Only the upper pairs of a window are kept, so that its lower edge does not shape them.
///
/// That leaves over 64 players, of whom each has met 19 at most. By Dirac's theorem any 40 such
/// can be paired, so working from the top never leads to a dead end.
const PAIRS_KEPT: usize = 32;

pub(crate) struct Player {
    pub(crate) entrant: usize,
    pub(crate) points: u32,
    pub(crate) has_had_a_bye: bool,
    pub(crate) opponents: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Draw {
    /// The best first.
    pub(crate) pairs: Vec<[usize; 2]>,
    pub(crate) bye: Option<usize>,
}

/// Pairs a field that is sorted by rank. `None` if someone would have an opponent, or a bye, again.
///
/// The bye goes to the lowest with whom the rest can be paired. The pairs then have the least sum
/// of squared gaps in points and, within that, in rank.
pub(crate) fn pair(field: &[Player]) -> Option<Draw> {
    let without = |bye: Option<usize>| {
        let rest = Vec::from_iter(field.iter().filter(|it| Some(it.entrant) != bye));
        Some(Draw { pairs: pair_from_the_top(rest).filter(|it| !it.is_empty())?, bye })
    };
    if field.len().is_multiple_of(2) {
        return without(None);
    }
    field.iter().rev().filter(|it| !it.has_had_a_bye).find_map(|it| without(Some(it.entrant)))
}

fn pair_from_the_top(mut rest: Vec<&Player>) -> Option<Vec<[usize; 2]>> {
    let mut pairs = Vec::new();
    while rest.len() > WINDOW {
        let kept = &best_pairs(&rest[..WINDOW])?[..PAIRS_KEPT];
        rest.retain(|it| !kept.as_flattened().contains(&it.entrant));
        pairs.extend(kept);
    }
    pairs.extend(best_pairs(&rest)?);
    Some(pairs)
}

/// The exact answer for an even number of players.
fn best_pairs(players: &[&Player]) -> Option<Vec<[usize; 2]>> {
    let count = players.len();
    let have_met = |a: usize, b: usize| players[a].opponents.contains(&players[b].entrant);
    let (least, most) = (players.last().map_or(0, |it| it.points), players.first()?.points);
    // Each weight is more than all of the lesser costs together.
    let per_point = (count * count) as i64;
    let per_repeat = count as i64 * per_point * (i64::from(most.abs_diff(least)).pow(2) + 1);
    let mut costs = vec![0; count * count];
    for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
        let gap = i64::from(players[a].points.abs_diff(players[b].points));
        costs[a * count + b] =
            i64::from(have_met(a, b)) * per_repeat + gap * gap * per_point + (b - a) as i64;
    }
    let mates = min_weight_perfect_matching(&costs, count).into_iter().enumerate();
    let pair = |(a, b)| (!have_met(a, b)).then(|| [players[a].entrant, players[b].entrant]);
    mates.filter(|(a, b)| a < b).map(pair).collect()
}
