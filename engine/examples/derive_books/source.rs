//! Reads `book_12ply_distances.dat` of the PyPI package `bitbully-databases`.

use connect4_protocol::{Board, Column, Seat};

/// The number of discs in each of its positions.
pub(crate) const PLY: usize = 12;

/// Records of five bytes, sorted: a position as a signed big-endian number, and its value.
pub(crate) struct Source(Vec<(i32, i8)>);

impl Source {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        let (records, rest) = bytes.as_chunks::<5>();
        let records: Vec<_> = records
            .iter()
            .map(|&[code @ .., value]| (i32::from_be_bytes(code), value.cast_signed()))
            .collect();
        if records.len() < 4_000_000 || !rest.is_empty() || !records.is_sorted() {
            return Err("this is not book_12ply_distances.dat");
        }
        Ok(Self(records))
    }

    /// The score of a board with twelve discs, unless the file leaves it out.
    pub(crate) fn score(&self, board: Board) -> Option<i8> {
        let columns = || board.size().each_column();
        let index = [encode(board, columns()), encode(board, columns().rev())]
            .iter()
            .find_map(|code| self.0.binary_search_by_key(code, |&(code, _)| code).ok())?;
        // A value is 0 for a draw, else ±(100 − the discs still to be played).
        let value = self.0[index].1;
        let last_ply = PLY as u8 + 100 - value.unsigned_abs();
        Some(value.signum() * (22 - last_ply.div_ceil(2).cast_signed()))
    }
}

/// Each column from the bottom: 10 for the first player, 11 for the second, and 0 to end it.
fn encode(board: Board, columns: impl Iterator<Item = Column>) -> i32 {
    let mut code = 0_u32;
    for column in columns {
        for row in 0..usize::from(board.height(column)) {
            let is_second = board.discs(Seat::Two) >> (7 * column.index() + row) & 1;
            code = code << 2 | 0b10 | is_second as u32;
        }
        code <<= 1;
    }
    (code << 1).cast_signed()
}
