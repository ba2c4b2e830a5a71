use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The time for each move of a slow game: 1 to 14 days.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "u8", into = "u8")]
#[schemars(inline, extend("minimum" = 1, "maximum" = 14))]
pub struct Days(u8);

impl Days {
    /// As a length of time.
    pub fn duration(self) -> std::time::Duration {
        std::time::Duration::from_secs(u64::from(self.0) * 24 * 60 * 60)
    }
}

impl TryFrom<u8> for Days {
    type Error = &'static str;

    fn try_from(count: u8) -> Result<Self, Self::Error> {
        (1..=14).contains(&count).then_some(Self(count)).ok_or("a move has 1 to 14 days")
    }
}

impl From<Days> for u8 {
    fn from(days: Days) -> Self {
        days.0
    }
}
