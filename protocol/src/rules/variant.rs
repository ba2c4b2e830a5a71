use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BadSize, Size};

/// What a game is played by. Four in a row wins under all rules.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(try_from = "Written", into = "Written")]
pub struct Rules {
    size: Size,
    pop_out: bool,
    start: Start,
}

/// How a game begins.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// On an empty board.
    #[default]
    Empty,
    /// On an empty board. After one disc, seat 2 may change seats instead of moving.
    Swap,
    /// From a few discs that are drawn with best play.
    Balanced,
}

/// Why there are no such rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadRules {
    /// There is no such board.
    #[error(transparent)]
    Size(#[from] BadSize),
    /// Drawn openings are known only for the game that is solved.
    #[error("a balanced start needs the 7x6 board, without PopOut")]
    Unbalanced,
}

/// The server stores these by position, so their order and that of `Start` must not change.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Written {
    /// How wide the board is.
    #[schemars(range(min = 4, max = 9))]
    columns: u8,
    /// How high it is.
    #[schemars(range(min = 4, max = 9))]
    rows: u8,
    /// Whether a player may take one of their own discs from the bottom of a column.
    pop_out: bool,
    /// How a game begins.
    start: Start,
}

impl Rules {
    /// Checks that a balanced start has the ordinary board.
    pub fn new(size: Size, pop_out: bool, start: Start) -> Result<Self, BadRules> {
        let rules = Self::on(size, pop_out);
        let is_possible = start != Start::Balanced || rules.is_default();
        is_possible.then_some(Self { start, ..rules }).ok_or(BadRules::Unbalanced)
    }

    /// Rules with the empty start.
    pub const fn on(size: Size, pop_out: bool) -> Self {
        Self { size, pop_out, start: Start::Empty }
    }

    /// How large the board is.
    pub const fn size(self) -> Size {
        self.size
    }

    /// Whether a player may take one of their own discs from the bottom of a column.
    pub const fn pop_out(self) -> bool {
        self.pop_out
    }

    /// How a game begins.
    pub const fn start(self) -> Start {
        self.start
    }

    /// Whether these are the ordinary rules, which the wire leaves out.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for Written {
    fn default() -> Self {
        Rules::default().into()
    }
}

impl From<Rules> for Written {
    fn from(Rules { size, pop_out, start }: Rules) -> Self {
        Self { columns: size.columns(), rows: size.rows(), pop_out, start }
    }
}

impl TryFrom<Written> for Rules {
    type Error = BadRules;

    fn try_from(Written { columns, rows, pop_out, start }: Written) -> Result<Self, BadRules> {
        Self::new(Size::new(columns.into(), rows.into())?, pop_out, start)
    }
}

/// For people: `7 × 6 PopOut`, or `9 × 9, swap rule`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pop_out = if self.pop_out { " PopOut" } else { "" };
        let start = match self.start {
            Start::Empty => "",
            Start::Swap => ", swap rule",
            Start::Balanced => ", balanced start",
        };
        write!(f, "{} × {}{pop_out}{start}", self.size.columns(), self.size.rows())
    }
}

/// As on the wire.
impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
