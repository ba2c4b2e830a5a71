//! The pairing of one round of a Swiss, against trying every way.

use fastrand::Rng;

use crate::domain::event::swiss::{Draw, Player, pair};

/// The least sum of squared gaps in points of all pairings without a repeat.
fn least_cost(players: &[&Player]) -> Option<u32> {
    let Some((first, others)) = players.split_first() else { return Some(0) };
    let cost_with = |place: usize| {
        let mut rest = others.to_vec();
        let other = Some(rest.remove(place)).filter(|it| !first.opponents.contains(&it.entrant))?;
        Some(first.points.abs_diff(other.points).pow(2) + least_cost(&rest)?)
    };
    (0..others.len()).filter_map(cost_with).min()
}

/// The bye and the cost of the best pairing.
fn brute_force(field: &[Player]) -> Option<(Option<usize>, u32)> {
    let without = |bye: Option<usize>| {
        let rest = Vec::from_iter(field.iter().filter(|it| Some(it.entrant) != bye));
        Some((bye, least_cost(&rest)?))
    };
    match field.len() {
        0 | 1 => None,
        count if count % 2 == 0 => without(None),
        _ => field
            .iter()
            .rev()
            .filter(|it| !it.has_had_a_bye)
            .find_map(|it| without(Some(it.entrant))),
    }
}

/// Checks that everyone has one place and a new opponent, and gives the cost.
fn cost_of(Draw { pairs, bye }: &Draw, field: &[Player]) -> u32 {
    let mut placed = Vec::from_iter(pairs.as_flattened().iter().chain(bye).copied());
    placed.sort_unstable();
    assert!(placed.into_iter().eq(0..field.len()));
    let cost = |&[a, b]: &[usize; 2]| {
        assert!(!field[a].opponents.contains(&b));
        field[a].points.abs_diff(field[b].points).pow(2)
    };
    pairs.iter().map(cost).sum()
}

/// A field by rank, in which `have_met` is asked once about each two.
fn field(mut points: Vec<u32>, mut have_met: impl FnMut(usize, usize) -> bool) -> Vec<Player> {
    points.sort_unstable_by(|a, b| b.cmp(a));
    let player =
        |(entrant, points)| Player { entrant, points, has_had_a_bye: false, opponents: Vec::new() };
    let mut field = Vec::from_iter(points.into_iter().enumerate().map(player));
    for (a, b) in (0..field.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if have_met(a, b) {
            field[a].opponents.push(b);
            field[b].opponents.push(a);
        }
    }
    field
}

#[test]
fn a_small_field_gets_the_best_pairing_or_has_none() {
    let (mut rng, mut impossible) = (Rng::with_seed(32), 0);
    for case in 0..2000 {
        let points = Vec::from_iter((0..rng.usize(..12)).map(|_| rng.u32(..20)));
        let density = rng.u8(..90);
        let mut field = field(points, |_, _| rng.u8(..100) < density);
        field.iter_mut().for_each(|it| it.has_had_a_bye = rng.u8(..100) < density);
        let found = pair(&field).map(|draw| (draw.bye, cost_of(&draw, &field)));
        assert_eq!(found, brute_force(&field), "case {case}");
        impossible += usize::from(found.is_none());
    }
    assert!((400..1600).contains(&impossible), "both answers are common: {impossible}");
}

/// Each twenty neighbours have all met, which is the most that 19 rounds can do.
#[test]
fn a_large_field_is_paired_however_its_neighbours_have_met() {
    for (count, offset) in [(129, 0), (130, 10), (193, 7), (260, 0)] {
        let points = Vec::from_iter((0..count).map(|it| it / 4));
        let field = field(points, |a, b| (a + offset) / 20 == (b + offset) / 20);
        let draw = pair(&field).unwrap();
        assert_eq!(draw.bye, (count % 2 == 1).then_some(field.len() - 1));
        assert!(cost_of(&draw, &field) <= 36 * draw.pairs.len() as u32, "{count}");
    }
}

#[test]
fn the_largest_field_is_paired_within_its_groups_of_points() {
    let field =
        field(Vec::from_iter((0..1024).map(|it| it / 202)), |a, b| b == a + 1 && a % 2 == 0);
    assert_eq!(cost_of(&pair(&field).unwrap(), &field), 0);
}
