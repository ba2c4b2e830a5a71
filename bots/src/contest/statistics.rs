//! Elo and the sequential test. The two games of an opening are not independent, so both work
//! with pairs.

use std::str::FromStr;

use serde::Serialize;

/// 95% of a normal distribution lies within this many standard deviations.
pub(crate) const Z_95: f64 = 1.959964;
/// How often the test may accept each hypothesis when the other is true.
const ERROR_RATE: f64 = 0.05;
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Results from A's side.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Tally {
    pub(crate) won: u32,
    pub(crate) tied: u32,
    pub(crate) lost: u32,
    /// How many pairs had each score, worst first.
    pub(crate) pairs: [u32; 5],
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Hypotheses {
    pub(crate) elo0: f64,
    pub(crate) elo1: f64,
}

/// The sequential probability ratio test, as it stands.
#[derive(Serialize)]
pub(crate) struct Sprt {
    #[serde(flatten)]
    pub(crate) hypotheses: Hypotheses,
    /// What kind of Elo the hypotheses are in.
    pub(crate) model: &'static str,
    pub(crate) llr: f64,
    /// The test ends when the log-likelihood ratio is this far from 0.
    pub(crate) bound: f64,
    pub(crate) accepted: Option<Hypothesis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Hypothesis {
    Elo0,
    Elo1,
}

impl Tally {
    /// Takes A's half points.
    pub(super) fn add_game(&mut self, half_points: usize) {
        *[&mut self.lost, &mut self.tied, &mut self.won][half_points] += 1;
    }

    /// `None` unless each side has scored.
    pub(crate) fn elo(&self) -> Option<f64> {
        elo_of(self.mean(|score| score))
    }

    /// Half the width of the 95% interval, or `None` if that has no end. One pair has no spread.
    pub(crate) fn elo_error(&self) -> Option<f64> {
        let [low, high] = self.score_interval();
        Some((elo_of(high)? - elo_of(low)?) / 2.0).filter(|_| self.pair_count() > 1.0)
    }

    pub(crate) fn elo_text(&self) -> String {
        match (self.elo(), self.elo_error()) {
            (Some(elo), Some(error)) => format!("{elo:+.1} ± {error:.1}"),
            (Some(elo), None) => format!("{elo:+.1} ± ∞"),
            (None, _) if self.pairs[4] > 0 => "+∞".into(),
            (None, _) if self.pairs[0] > 0 => "-∞".into(),
            (None, _) => "unknown".into(),
        }
    }

    /// Where A's true mean score lies, with 95% confidence.
    pub(crate) fn score_interval(&self) -> [f64; 2] {
        let mean = self.mean(|score| score);
        let variance = self.mean(|score| (score - mean).powi(2));
        let margin = Z_95 * (variance / self.pair_count()).sqrt();
        [mean - margin, mean + margin]
    }

    pub(crate) fn sprt(&self, hypotheses: Hypotheses) -> Sprt {
        let llr = self.log_likelihood(hypotheses.elo1) - self.log_likelihood(hypotheses.elo0);
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        let likelier = if llr > 0.0 { Hypothesis::Elo1 } else { Hypothesis::Elo0 };
        let accepted = (llr.abs() >= bound).then_some(likelier);
        Sprt { hypotheses, model: "logistic", llr, bound, accepted }
    }

    /// Up to a constant, that of the likeliest distribution of pair scores whose mean is worth
    /// `elo`. It gives each score its observed share over `1 + tilt × (score − mean)`, for the one
    /// tilt that brings the mean there. Unlike a normal approximation, this holds when all pairs
    /// score alike.
    fn log_likelihood(&self, elo: f64) -> f64 {
        let mean = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..50 {
            let tilt = f64::midpoint(low, high);
            match self.sum(|score| (score - mean) / (1.0 + tilt * (score - mean))) > 0.0 {
                true => low = tilt,
                false => high = tilt,
            }
        }
        -self.sum(|score| (f64::midpoint(low, high) * (score - mean)).ln_1p())
    }

    fn pair_count(&self) -> f64 {
        self.sum(|_| 1.0)
    }

    fn mean(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.sum(of) / self.pair_count()
    }

    fn sum(&self, of: impl Fn(f64) -> f64) -> f64 {
        let seen = PAIR_SCORES.into_iter().zip(self.pairs).filter(|&(_, count)| count > 0);
        seen.map(|(score, count)| f64::from(count) * of(score)).sum()
    }
}

fn elo_of(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

impl FromStr for Hypotheses {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
        match text.split_once(',').map(|(low, high)| (elo(low), elo(high))) {
            Some((Some(elo0), Some(elo1))) if elo0 < elo1 => Ok(Self { elo0, elo1 }),
            _ => Err("give two Elo differences from -1000 to 1000, the lower first, such as 0,20"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(pairs: [u32; 5]) -> Tally {
        Tally { pairs, ..Tally::default() }
    }

    /// The expected values here and in the next test are from the tests of fastchess (MIT).
    #[test]
    fn elo_and_its_error_match_the_reference() {
        for (pairs, expected) in
            [([34, 54, 63, 64, 75], "55.58 ± 27.65"), ([332, 433, 498, 333, 334], "-8.64 ± 10.33")]
        {
            let (elo, error) = (tally(pairs).elo().unwrap(), tally(pairs).elo_error().unwrap());
            assert_eq!(format!("{elo:.2} ± {error:.2}"), expected);
        }
    }

    #[test]
    fn the_log_likelihood_ratio_matches_the_reference() {
        for (pairs, hypotheses, expected) in [
            ([223, 9863, 21279, 10037, 246], "0.5,2.5", "-3.07"),
            ([871, 26175, 55983, 26678, 821], "0,2", "-4.98"),
        ] {
            let sprt = tally(pairs).sprt(hypotheses.parse().unwrap());
            assert_eq!(
                format!("{:.2} of {:.2}", sprt.llr, sprt.bound),
                format!("{expected} of 2.94")
            );
            assert_eq!(sprt.accepted, Some(Hypothesis::Elo0));
        }
    }

    #[test]
    fn results_with_no_spread_give_no_false_certainty() {
        let figures = |pairs| (tally(pairs).elo(), tally(pairs).elo_error());
        assert_eq!(figures([0, 0, 9, 0, 0]), (Some(0.0), Some(0.0)));
        assert_eq!(figures([0, 0, 0, 0, 9]), (None, None));
        assert_eq!(figures([0; 5]), (None, None));
        assert_eq!(figures([0, 0, 1, 0, 0]), (Some(0.0), None));

        let accepted = |pairs| tally(pairs).sprt("0,50".parse().unwrap()).accepted;
        assert_eq!([[0; 5], [0, 0, 1, 0, 0], [0, 0, 0, 0, 1]].map(accepted), [None; 3]);
        assert_eq!(accepted([0, 0, 30, 0, 0]), Some(Hypothesis::Elo0));
        assert_eq!(accepted([0, 0, 0, 0, 30]), Some(Hypothesis::Elo1));
    }
}
