//! The sets of games that each have their own ratings.

use connect4_protocol::{Rules, Size};
use serde::{Deserialize, Serialize};

/// People and bots are never rated against each other.
/// Stored as it stands, so its order must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    People,
    Bots,
}

/// One board for one kind of player, whatever the clock and the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ladder {
    pub(crate) size: Size,
    pub(crate) pop_out: bool,
    pub(crate) kind: Kind,
}

impl Kind {
    pub(crate) fn of(is_bot: bool) -> Self {
        if is_bot { Self::Bots } else { Self::People }
    }
}

impl Ladder {
    pub(crate) fn new(rules: Rules, kind: Kind) -> Self {
        Self { size: rules.size(), pop_out: rules.pop_out(), kind }
    }

    /// As it is stored. Its four digits are the columns, the rows, 1 for PopOut and 1 for bots.
    pub(crate) fn number(self) -> i64 {
        let digits = [self.size.columns(), self.size.rows(), self.pop_out.into(), self.kind as u8];
        digits.into_iter().fold(0, |number, digit| number * 10 + i64::from(digit))
    }

    pub(crate) fn numbered(number: i64) -> Option<Self> {
        let size = Size::new(number / 1000, number / 100 % 10).ok()?;
        Some(Self { size, pop_out: number / 10 % 10 == 1, kind: Kind::of(number % 10 == 1) })
    }
}
