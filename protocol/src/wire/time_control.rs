use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each player's time: a starting amount, and a gain after each timed move.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(try_from = "Seconds")]
pub struct TimeControl {
    // The server stores these by position.
    initial_s: u32,
    increment_s: u32,
}

/// A time control that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a clock has `initial_s` from 1 to 10800 and `increment_s` from 0 to 60")]
pub struct BadTimeControl;

#[derive(Deserialize, JsonSchema)]
struct Seconds {
    #[schemars(range(min = 1, max = 10800))]
    initial_s: u32,
    #[schemars(range(min = 0, max = 60))]
    increment_s: u32,
}

impl TimeControl {
    /// Checks that `initial_s` is 1 to 10,800 and `increment_s` is 0 to 60.
    pub fn new(initial_s: u32, increment_s: u32) -> Result<Self, BadTimeControl> {
        let in_range = (1..=10_800).contains(&initial_s) && increment_s <= 60;
        in_range.then_some(Self { initial_s, increment_s }).ok_or(BadTimeControl)
    }

    /// Seconds on each clock at the start.
    pub fn initial_s(self) -> u32 {
        self.initial_s
    }

    /// Seconds gained after each timed move.
    pub fn increment_s(self) -> u32 {
        self.increment_s
    }
}

impl TryFrom<Seconds> for TimeControl {
    type Error = BadTimeControl;

    fn try_from(seconds: Seconds) -> Result<Self, Self::Error> {
        Self::new(seconds.initial_s, seconds.increment_s)
    }
}
