use std::fmt::{self, Write};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A column, numbered from 1 on the left. A board has the first four to nine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column(u8);

/// What a player does with their turn. As text a drop is its column's digit, and a pop is a letter:
/// `a` for column 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// A disc falls to the lowest free cell.
    Drop(Column),
    /// In PopOut, the mover's disc leaves the bottom, and those above it fall.
    Pop(Column),
}

/// A place on the board: its column, from 1 on the left, and its row, from 1 at the bottom.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Cell(pub u8, pub u8);

impl Column {
    /// The columns of the widest board, left to right.
    pub const ALL: [Self; 9] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7), Self(8)];

    /// The column with this number, if it is 1 to 9.
    pub const fn new(number: i64) -> Option<Self> {
        match number {
            1..=9 => Some(Self(number as u8 - 1)),
            _ => None,
        }
    }

    /// From 1.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    /// From 0.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Move {
    /// The move that a character stands for.
    pub const fn from_symbol(symbol: char) -> Option<Self> {
        match symbol {
            '1'..='9' => Some(Self::Drop(Column(symbol as u8 - b'1'))),
            'a'..='i' => Some(Self::Pop(Column(symbol as u8 - b'a'))),
            _ => None,
        }
    }

    /// Its character in a game's moves.
    pub const fn symbol(self) -> char {
        (if self.is_pop() { b'a' } else { b'1' } + self.column().0) as char
    }

    /// The column that it changes.
    pub const fn column(self) -> Column {
        let (Self::Drop(column) | Self::Pop(column)) = self;
        column
    }

    /// Whether it takes a disc out.
    pub const fn is_pop(self) -> bool {
        matches!(self, Self::Pop(_))
    }
}

impl From<Column> for Move {
    fn from(column: Column) -> Self {
        Self::Drop(column)
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.symbol())
    }
}
