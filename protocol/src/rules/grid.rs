use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, Serializer};

use crate::{Cell, Seat, Size};

/// A board as rows of text, top first: `.` for an empty cell, else `1` or `2`.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Grid {
    size: Size,
    marks: [[u8; Size::MOST]; Size::MOST],
}

impl Grid {
    pub(super) fn empty(size: Size) -> Self {
        Self { size, marks: [[b'.'; Size::MOST]; Size::MOST] }
    }

    pub(super) fn mark(&mut self, Cell(column, row): Cell, seat: Seat) {
        let from_top = usize::from(self.size.rows() - row);
        self.marks[from_top][usize::from(column) - 1] = b'0' + u8::from(seat);
    }

    /// Top first.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        let (columns, rows) = (usize::from(self.size.columns()), usize::from(self.size.rows()));
        self.marks[..rows].iter().map(move |row| str::from_utf8(&row[..columns]).unwrap_or(""))
    }
}

impl TryFrom<Vec<String>> for Grid {
    type Error = &'static str;

    fn try_from(rows: Vec<String>) -> Result<Self, Self::Error> {
        const FAULT: &str = "a board has 4 to 9 rows, all of one length from 4 to 9";
        let columns = rows.first().map_or(0, String::len);
        let size = Size::new(columns as i64, rows.len() as i64).map_err(|_| FAULT)?;
        let mut grid = Self::empty(size);
        for (marks, row) in grid.marks.iter_mut().zip(rows) {
            let row = Some(row.as_bytes()).filter(|row| row.len() == columns).ok_or(FAULT)?;
            marks[..columns].copy_from_slice(row);
        }
        Ok(grid)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.rows()).finish()
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

impl JsonSchema for Grid {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Grid".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "string" }, "minItems": 4, "maxItems": 9 })
    }
}
