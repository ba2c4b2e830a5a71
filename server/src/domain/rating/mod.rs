//! A player's rating on one ladder: Glicko-2 with each game as a period, and whether it may be ranked.

mod ladder;
mod merge;
mod past;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

use connect4_protocol::HeldBack;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

pub(crate) use self::ladder::{Kind, Ladder};
pub(crate) use self::merge::StoredRating;
pub(crate) use self::past::{Past, Point};
use super::player::PlayerId;

const CONFIG: Glicko2Config = Glicko2Config { tau: 0.5, convergence_tolerance: 1e-6 };
const NEWCOMER: Glicko2Rating = Glicko2Rating { rating: 1500., deviation: 350., volatility: 0.06 };
const PROVISIONAL_ABOVE: f64 = 110.;
/// Glicko-2 counts in units of so many points.
const SCALE: f64 = 173.7178;
/// So much idle time widens a deviation as one empty period does. It takes a year from 60 to 110.
const IDLE_PERIOD_S: f64 = 4.67 * 86_400.;
/// Throwing games on purpose would otherwise raise it, and with it the reward for each later win.
const HIGHEST_VOLATILITY: f64 = 0.1;
/// Between these, no result is so certain that its variance is infinite.
const LOWEST: f64 = 100.;
const HIGHEST: f64 = 4000.;
const OPPONENTS_TO_BE_RANKED: usize = 5;
/// Keys are free, so an opponent who has met hardly anyone may be the player's own.
const MOST_UNPROVEN: f64 = 200.;

/// Points are in thousandths, so that every store and node holds exactly the same value.
/// Stored as it stands, so its order must not change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rating {
    /// It is also the rating's version.
    pub(crate) games: u32,
    /// When the last of them ended, in Unix seconds.
    pub(crate) at_s: i64,
    pub(crate) points: i32,
    pub(crate) deviation: i32,
    /// In billionths.
    pub(crate) volatility: i32,
    /// The part of the points that was won from opponents who had not met five, and not borne out since.
    pub(crate) unproven: i32,
    /// Two bytes of the id of each of the first five opponents: enough to count, too few to name them.
    pub(crate) opponents: Vec<u8>,
}

/// A player's next rating, to be stored only over the one of a game fewer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NewRating {
    pub(crate) player: PlayerId,
    pub(crate) ladder: Ladder,
    pub(crate) rating: Rating,
}

impl Default for Rating {
    fn default() -> Self {
        Self::of(NEWCOMER)
    }
}

impl Rating {
    /// After a game that ended on `date`. An opponent who has erased themselves has no id.
    pub(crate) fn after(
        &self,
        outcome: Outcomes,
        (opponent, id): (&Self, Option<PlayerId>),
        date: Timestamp,
    ) -> Self {
        let before = self.on(date);
        let after = glicko2_rating_period(&before, &[(opponent.on(date), outcome)], &CONFIG);
        let mut next = Self { games: self.games.saturating_add(1), ..Self::of(after) };
        next.at_s = date.as_second();
        next.unproven = if opponent.has_met_enough() {
            // This is the weight that the earlier rating keeps in the new one.
            let kept = (after.deviation / before.deviation.hypot(after.volatility * SCALE)).powi(2);
            (f64::from(self.unproven) * kept) as i32
        } else {
            self.unproven.saturating_add(next.points.saturating_sub(self.points))
        };
        next.opponents.clone_from(&self.opponents);
        if let Some(PlayerId([a, b, ..])) = id.filter(|_| !self.has_met_enough())
            && !self.opponents.chunks(2).any(|it| it == [a, b])
        {
            next.opponents.extend([a, b]);
        }
        next
    }

    pub(crate) fn rounded(&self) -> i32 {
        rounded(self.points)
    }

    pub(crate) fn rounded_deviation(&self, date: Timestamp) -> u32 {
        self.on(date).deviation.round() as u32
    }

    pub(crate) fn is_provisional(&self, date: Timestamp) -> bool {
        self.established_until().is_none_or(|until| until < date.as_second())
    }

    pub(crate) fn held_back(&self, date: Timestamp) -> Option<HeldBack> {
        if self.is_provisional(date) {
            Some(HeldBack::Provisional)
        } else {
            self.lacks_for_a_rank()
        }
    }

    /// The last second in which it is ranked, unless another game comes first.
    pub(crate) fn ranked_until(&self) -> Option<i64> {
        self.established_until().filter(|_| self.lacks_for_a_rank().is_none())
    }

    fn lacks_for_a_rank(&self) -> Option<HeldBack> {
        if !self.has_met_enough() {
            return Some(HeldBack::FewOpponents);
        }
        (whole(self.unproven) > MOST_UNPROVEN).then_some(HeldBack::Unproven)
    }

    fn has_met_enough(&self) -> bool {
        self.opponents.len() >= 2 * OPPONENTS_TO_BE_RANKED
    }

    fn established_until(&self) -> Option<i64> {
        let room_to_grow = PROVISIONAL_ABOVE.powi(2) - whole(self.deviation).powi(2);
        let seconds = room_to_grow / self.variance_per_second();
        (room_to_grow >= 0.).then(|| self.at_s.saturating_add(seconds as i64))
    }

    /// With the deviation that idle time has made of it. The library can only add whole periods.
    fn on(&self, date: Timestamp) -> Glicko2Rating {
        let idle_s = date.as_second().saturating_sub(self.at_s).max(0) as f64;
        let variance = whole(self.deviation).powi(2) + idle_s * self.variance_per_second();
        let deviation = variance.sqrt().min(NEWCOMER.deviation);
        let rating = whole(self.points).clamp(LOWEST, HIGHEST);
        Glicko2Rating { rating, deviation, volatility: self.real_volatility() }
    }

    fn variance_per_second(&self) -> f64 {
        (self.real_volatility() * SCALE).powi(2) / IDLE_PERIOD_S
    }

    fn real_volatility(&self) -> f64 {
        f64::from(self.volatility.max(1)) / 1e9
    }

    fn of(Glicko2Rating { rating, deviation, volatility }: Glicko2Rating) -> Self {
        let thousandths = |points: f64| (points * 1000.).round() as i32;
        Self {
            games: 0,
            at_s: 0,
            points: thousandths(rating.clamp(LOWEST, HIGHEST)),
            deviation: thousandths(deviation.min(NEWCOMER.deviation)),
            volatility: (volatility.min(HIGHEST_VOLATILITY) * 1e9).round() as i32,
            unproven: 0,
            opponents: Vec::new(),
        }
    }
}

pub(crate) fn rounded(thousandths: i32) -> i32 {
    whole(thousandths).round() as i32
}

fn whole(thousandths: i32) -> f64 {
    f64::from(thousandths) / 1000.
}
