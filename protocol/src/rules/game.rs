use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

use crate::{Board, Column, IllegalMove};

/// A legal sequence of moves and the board it leads to. As text it is the columns played: `4453`.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Game {
    board: Board,
    digits: [u8; 42],
}

/// Why a text is not a game. Moves are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseGameError {
    /// A character is not a digit from 1 to 7.
    #[error("move {number} is {found:?}, not a column from 1 to 7")]
    NotAColumn {
        /// Which move.
        number: usize,
        /// The character in its place.
        found: char,
    },
    /// The rules forbid a move.
    #[error("move {number} is illegal: {reason}")]
    Illegal {
        /// Which move.
        number: usize,
        /// The rule it breaks.
        reason: IllegalMove,
    },
}

impl Game {
    /// Drops a disc for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, column: Column) -> Result<(), IllegalMove> {
        self.board = self.board.play(column)?;
        self.digits[self.board.ply() - 1] = b'0' + column.number();
        Ok(())
    }

    /// The current position.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The columns played, in order.
    pub fn moves(&self) -> impl Iterator<Item = Column> + '_ {
        self.as_str().chars().filter_map(column_of)
    }

    /// The columns played, as digits.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.digits[..self.board.ply()]).unwrap_or_default()
    }
}

fn column_of(digit: char) -> Option<Column> {
    Column::new(digit.to_digit(10)?.into())
}

impl Default for Game {
    fn default() -> Self {
        Self { board: Board::default(), digits: [0; 42] }
    }
}

impl FromStr for Game {
    type Err = ParseGameError;

    fn from_str(moves: &str) -> Result<Self, Self::Err> {
        let mut game = Self::default();
        for (number, found) in (1..).zip(moves.chars()) {
            let column = column_of(found).ok_or(ParseGameError::NotAColumn { number, found })?;
            game.play(column).map_err(|reason| ParseGameError::Illegal { number, reason })?;
        }
        Ok(game)
    }
}

impl TryFrom<String> for Game {
    type Error = ParseGameError;

    fn try_from(moves: String) -> Result<Self, Self::Error> {
        moves.parse()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.as_str()).finish()
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl JsonSchema for Game {
    fn schema_name() -> Cow<'static, str> {
        "Moves".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "The columns played, as digits.",
            "type": "string",
            "pattern": "^[1-7]{0,42}$",
        })
    }
}
