use std::fmt;
use std::str::FromStr;

use crate::Column;

/// How large a board is. As text its columns come first: `9x7`. The default is 7 × 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    columns: u8,
    rows: u8,
}

/// Why there is no such board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadSize {
    /// The text is not two numbers with an `x` between them.
    #[error("a board is written as its columns and then its rows, such as 9x7")]
    Unreadable,
    /// It is too narrow or too wide.
    #[error("a board has 4 to 9 columns, not {0}")]
    Columns(i64),
    /// It is too low or too high.
    #[error("a board has 4 to 9 rows, not {0}")]
    Rows(i64),
}

impl Size {
    /// Seven columns of six.
    pub const CLASSIC: Self = Self { columns: 7, rows: 6 };
    /// The most columns, and the most rows. With more, a move would not be one character.
    pub const MOST: usize = 9;

    /// Checks that each is 4 to 9.
    pub const fn new(columns: i64, rows: i64) -> Result<Self, BadSize> {
        match (columns, rows) {
            (4..=9, 4..=9) => Ok(Self { columns: columns as u8, rows: rows as u8 }),
            (4..=9, _) => Err(BadSize::Rows(rows)),
            _ => Err(BadSize::Columns(columns)),
        }
    }

    /// How many columns it has.
    pub const fn columns(self) -> u8 {
        self.columns
    }

    /// How many rows it has.
    pub const fn rows(self) -> u8 {
        self.rows
    }

    /// How many discs it holds.
    pub const fn cells(self) -> usize {
        self.columns as usize * self.rows as usize
    }

    /// Its columns, left to right.
    pub fn each_column(self) -> impl DoubleEndedIterator<Item = Column> + ExactSizeIterator {
        Column::ALL.into_iter().take(self.columns.into())
    }
}

impl Default for Size {
    fn default() -> Self {
        Self::CLASSIC
    }
}

impl FromStr for Size {
    type Err = BadSize;

    fn from_str(text: &str) -> Result<Self, BadSize> {
        let (columns, rows) = text.split_once(['x', 'X', '×']).ok_or(BadSize::Unreadable)?;
        let number = |text: &str| text.trim().parse().map_err(|_| BadSize::Unreadable);
        Self::new(number(columns)?, number(rows)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}
