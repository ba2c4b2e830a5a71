use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One of the seven columns, numbered from 1 on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column(u8);

impl Column {
    /// Every column, left to right.
    pub const ALL: [Self; 7] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6)];

    /// The column with this number, if it is 1 to 7.
    pub const fn new(number: i64) -> Option<Self> {
        match number {
            1..=7 => Some(Self(number as u8 - 1)),
            _ => None,
        }
    }

    /// 1 to 7.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    /// 0 to 6.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// A place on the board: its column (1 to 7, from the left) and row (1 to 6, from the bottom).
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Cell(pub u8, pub u8);
