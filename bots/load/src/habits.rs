//! What `--mix people` assumes of people. Every time is a multiple of `--think`.

use std::f64::consts::TAU;
use std::time::Duration;

use connect4_protocol::{State, TimeControl};
use fastrand::Rng;

use crate::Options;

pub(crate) const QUICK_SHARE: f64 = 0.5;
pub(crate) const REMATCH_SHARE: f64 = 0.5;
/// Of moves, those that a line of chat comes before.
pub(crate) const CHAT_SHARE: f64 = 0.05;
/// The spread of a pause's logarithm. The median is then 0.73 of the mean.
const SPREAD: f64 = 0.8;
const LONGEST_PAUSE_IN_THINKS: u32 = 8;
const VISIT_IN_THINKS: u32 = 10;
/// The page's own choices, each as often as it is to be picked.
const CLOCKS: [(u32, u32); 6] = [(180, 2), (180, 2), (180, 2), (60, 0), (300, 5), (600, 10)];
const UNTIMED_INVITE_SHARE: f64 = 0.25;
const WORDS: [&str; 4] = ["Good luck", "Nice move", "Oops, I did not see that", "Well played 👏"];

pub(crate) struct Habits {
    pub(crate) rng: Rng,
    think: Duration,
}

impl Habits {
    pub(crate) fn new(options: &Options, rng: Rng) -> Self {
        Self { rng, think: options.think }
    }

    pub(crate) fn fork(&mut self) -> Self {
        Self { rng: self.rng.fork(), think: self.think }
    }

    pub(crate) fn does(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    /// Log-normal, with `--think` as its mean: mostly short, and now and then long.
    pub(crate) fn pause(&mut self) -> Duration {
        let radius = (-2.0 * (1.0 - self.rng.f64()).ln()).sqrt();
        let normal = radius * (TAU * self.rng.f64()).cos();
        let pause = self.think.mul_f64((SPREAD * normal - SPREAD * SPREAD / 2.0).exp());
        pause.min(self.longest_pause())
    }

    pub(crate) fn longest_pause(&self) -> Duration {
        self.think * LONGEST_PAUSE_IN_THINKS
    }

    /// A pause that is cut short when time is running out.
    pub(crate) fn pause_in(&mut self, state: &State) -> Duration {
        let on_clock = state.clock.and_then(|it| Some(it.remaining_ms[it.running?.index()] / 10));
        let most = on_clock.or(state.first_move.map(|first_move| first_move.in_ms / 4));
        self.pause().min(most.map_or(Duration::MAX, Duration::from_millis))
    }

    /// How long someone watches a game, or looks at the start page without playing.
    pub(crate) fn visit(&mut self) -> Duration {
        self.pause() * VISIT_IN_THINKS
    }

    pub(crate) fn words(&mut self) -> &'static str {
        WORDS[self.rng.usize(..WORDS.len())]
    }

    pub(crate) fn clock_for_invite(&mut self, options: &Options) -> Option<TimeControl> {
        options.clock.or_else(|| self.clock(0).filter(|_| !self.does(UNTIMED_INVITE_SHARE)))
    }

    /// It is a few seconds off the page's choices, so that real people's searches do not meet it.
    /// The seed says how many, which keeps two runs on one server apart too.
    pub(crate) fn clock_for_quick_match(&mut self, options: &Options) -> Option<TimeControl> {
        options.clock.or_else(|| self.clock(1 + (options.seed % 20) as u32))
    }

    fn clock(&mut self, extra_s: u32) -> Option<TimeControl> {
        let (initial_s, increment_s) = CLOCKS[self.rng.usize(..CLOCKS.len())];
        TimeControl::new(initial_s + extra_s, increment_s).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_vary_around_the_mean_that_was_asked_for() {
        let mut habits = Habits { rng: Rng::with_seed(1), think: Duration::from_secs(3) };
        let mut pauses = Vec::from_iter((0..10_000).map(|_| habits.pause().as_secs_f64()));
        pauses.sort_by(f64::total_cmp);
        let mean = pauses.iter().sum::<f64>() / 10_000.0;
        assert!((2.9..3.1).contains(&mean), "{mean}");
        assert!(pauses[1000] < 1.0 && pauses[9000] > 5.5 && pauses[9999] <= 24.0);
    }
}
