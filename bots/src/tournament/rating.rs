//! The Elo of every entry, from all matches together.
//!
//! It is the fit by greatest likelihood of the model that a match uses, in which a lead of `d` Elo
//! is worth 1 / (1 + 10^(−d/400)) of the points. Each entry is also given one tie against an average
//! opponent, which keeps a perfect score finite.

use std::f64::consts::LN_10;

use crate::contest::Z_95;

/// The fit works with the logarithm of the odds, of which one is worth this much.
const ELO_OF_ONE: f64 = 400.0 / LN_10;
const MOST_STEPS: usize = 100;

/// A match between two entries, by their places.
pub(super) struct Meeting {
    pub(super) entries: [usize; 2],
    /// How many pairs of games had each score for the first, worst first.
    pub(super) pairs: [u32; 5],
}

#[derive(Clone, Copy)]
pub(super) struct Rating {
    /// The mean of all is 0.
    pub(super) elo: f64,
    /// Half the width of the 95% interval.
    pub(super) error: f64,
}

type Matrix = Vec<Vec<f64>>;

/// `None` for an entry that has not finished a pair of games.
pub(super) fn fit(entries: usize, meetings: &[Meeting]) -> Vec<Option<Rating>> {
    let (mut strengths, mut covariance) = (vec![0.0; entries], Matrix::new());
    // Newton's method. A long step is shortened, since the curvature holds only nearby.
    for _ in 0..MOST_STEPS {
        let (slope, curvature) = derivatives(&strengths, meetings);
        covariance = inverse(curvature);
        let step = Vec::from_iter(covariance.iter().map(|row| dot(row, &slope)));
        let longest = step.iter().map(|it| it.abs()).fold(0.0, f64::max);
        strengths.iter_mut().zip(step).for_each(|(it, step)| *it += step / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }

    let mut shares = vec![0.0; entries];
    for entry in meetings.iter().filter(|it| it.games() > 0.0).flat_map(|it| it.entries) {
        shares[entry] = 1.0;
    }
    let rated: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= rated.max(1.0));
    let with_mean = Vec::from_iter(covariance.iter().map(|row| dot(row, &shares)));
    let (mean, of_mean) = (dot(&strengths, &shares), dot(&with_mean, &shares));
    let spread = spread(&strengths, meetings, rated);
    let rating = |entry: usize| {
        let variance = covariance[entry][entry] - 2.0 * with_mean[entry] + of_mean;
        let error = ELO_OF_ONE * Z_95 * (spread * variance).sqrt();
        Rating { elo: ELO_OF_ONE * (strengths[entry] - mean), error }
    };
    (0..entries).map(|entry| (shares[entry] > 0.0).then(|| rating(entry))).collect()
}

/// The first derivatives of the log-likelihood, and the second with their signs turned.
fn derivatives(strengths: &[f64], meetings: &[Meeting]) -> (Vec<f64>, Matrix) {
    let mut slope = Vec::from_iter(strengths.iter().map(|&it| 0.5 - expected(it)));
    let mut curvature = vec![vec![0.0; strengths.len()]; strengths.len()];
    for (entry, &strength) in strengths.iter().enumerate() {
        curvature[entry][entry] = variance(expected(strength));
    }
    for meeting @ &Meeting { entries: [a, b], .. } in meetings {
        let chance = expected(strengths[a] - strengths[b]);
        let surplus = meeting.sum(|points| points - 2.0 * chance);
        let weight = meeting.games() * variance(chance);
        for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
            slope[own] += sign * surplus;
            curvature[own][own] += weight;
            curvature[own][other] -= weight;
        }
    }
    (slope, curvature)
}

/// How much the pairs scatter, beside independent games with no ties. Ties, and openings that favour
/// a seat, make it less. Both sums begin with two even pairs, so that a few games cannot make it 0.
fn spread(strengths: &[f64], meetings: &[Meeting], rated: f64) -> f64 {
    let (mut seen, mut foreseen, mut pairs) = (0.0, 0.0, 0.0);
    for meeting @ &Meeting { entries: [a, b], .. } in meetings {
        let chance = expected(strengths[a] - strengths[b]);
        seen += meeting.sum(|points| (points - 2.0 * chance).powi(2));
        foreseen += meeting.games() * variance(chance);
        pairs += meeting.games() / 2.0;
    }
    // The fit has followed the scatter of one pair for each rating that was free to move.
    let free_share = (1.0 - (rated - 1.0) / pairs).max(0.0);
    (seen + 1.0) / (foreseen * free_share + 1.0)
}

impl Meeting {
    fn games(&self) -> f64 {
        self.sum(|_| 2.0)
    }

    /// Over its pairs, of which `of` is given the first entry's wins, from 0 to 2.
    fn sum(&self, of: impl Fn(f64) -> f64) -> f64 {
        (0..).zip(self.pairs).map(|(ties, it)| f64::from(it) * of(f64::from(ties) / 2.0)).sum()
    }
}

fn expected(lead: f64) -> f64 {
    1.0 / (1.0 + (-lead).exp())
}

fn variance(chance: f64) -> f64 {
    chance * (1.0 - chance)
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// By Gauss and Jordan, in place. A positive definite matrix needs no choice of pivots.
fn inverse(mut matrix: Matrix) -> Matrix {
    for place in 0..matrix.len() {
        let mut pivot = std::mem::take(&mut matrix[place]);
        let scale = std::mem::replace(&mut pivot[place], 1.0);
        pivot.iter_mut().for_each(|it| *it /= scale);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[place]);
            row.iter_mut().zip(&pivot).for_each(|(it, pivot)| *it -= factor * pivot);
        }
        matrix[place] = pivot;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Players of these strengths, whose games are ties at most so often.
    fn simulate(elos: &[f64], pairs_each: usize, ties: f64, rng: &mut Rng) -> Vec<Rating> {
        let mut meetings = Vec::new();
        for [a, b] in (0..elos.len()).flat_map(|b| (0..b).map(move |a| [a, b])) {
            let score = 1.0 / (1.0 + 10_f64.powf((elos[b] - elos[a]) / 400.0));
            let half_tie = ties * score.min(1.0 - score);
            let mut game = || {
                let luck = rng.f64();
                usize::from(luck < score - half_tie) + usize::from(luck < score + half_tie)
            };
            let mut pairs = [0; 5];
            (0..pairs_each).for_each(|_| pairs[game() + game()] += 1);
            meetings.push(Meeting { entries: [a, b], pairs });
        }
        fit(elos.len(), &meetings).into_iter().flatten().collect()
    }

    #[test]
    fn known_strengths_are_found_and_lie_within_the_error_19_times_in_20() {
        let rng = &mut Rng::with_seed(1);
        for (players, pairs, ties, runs) in
            [(30, 10, 0.1, 40), (8, 10, 0.6, 150), (4, 30, 0.0, 300)]
        {
            let elo = |place| 600.0 * (f64::from(place) / f64::from(players - 1) - 0.5);
            let elos = Vec::from_iter((0..players).map(elo));
            let (mut within, mut best) = (0, 0.0);
            for _ in 0..runs {
                let found = simulate(&elos, pairs, ties, rng);
                within += found
                    .iter()
                    .zip(&elos)
                    .filter(|(it, elo)| (it.elo - *elo).abs() <= it.error)
                    .count();
                best += found[elos.len() - 1].elo / f64::from(runs);
            }
            let share = within as f64 / f64::from(players * runs);
            println!("{players} players: {share:.3} within the error, and the best at {best:.1}");
            assert!((0.93..0.97).contains(&share) && (best - 300.0).abs() < 10.0);
        }
    }

    #[test]
    fn two_entries_are_as_far_apart_as_in_a_match() {
        // A match gives these pairs -8.64 ± 10.33.
        let found = fit(2, &[Meeting { entries: [0, 1], pairs: [332, 433, 498, 333, 334] }]);
        let [Some(a), Some(b)] = found[..] else { panic!("both have played") };
        assert_eq!(format!("{:.1} ± {:.1}", a.elo - b.elo, a.error + b.error), "-8.6 ± 10.3");
    }

    #[test]
    fn a_perfect_score_is_finite_and_unsure_and_no_games_give_no_rating() {
        let wins = |entries| Meeting { entries, pairs: [0, 0, 0, 0, 5000] };
        let none = Meeting { entries: [0, 3], pairs: [0; 5] };
        let found = fit(4, &[wins([0, 1]), wins([0, 2]), wins([1, 2]), none]);
        let [Some(best), Some(middle), Some(worst), None] = found[..] else {
            panic!("one has not")
        };
        assert!(
            best.elo > 1000.0 && middle.elo.abs() < 1e-6 && (best.elo + worst.elo).abs() < 1e-6
        );
        assert!((200.0..1000.0).contains(&best.error), "{}", best.error);
    }
}
