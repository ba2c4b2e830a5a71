use crate::{Cell, Column, Seat};

const ROWS: u32 = 6;
const CELLS: usize = 42;
/// A spare bit above each column keeps lines from wrapping into the next.
const BITS_PER_COLUMN: u32 = ROWS + 1;
/// The distance in bits between neighbours: up, falling diagonal, across, rising diagonal.
const DIRECTIONS: [u32; 4] = [1, BITS_PER_COLUMN - 1, BITS_PER_COLUMN, BITS_PER_COLUMN + 1];

/// A position that legal play can reach. The default is the empty board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    discs: [u64; 2],
}

/// Why a disc cannot be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// Someone has four in a row, or the board is full.
    #[error("the game is already over")]
    GameOver,
    /// The column holds six discs.
    #[error("column {0} is full")]
    ColumnFull(Column),
}

impl Board {
    /// The position after the side to move drops a disc in `column`.
    pub fn play(mut self, column: Column) -> Result<Self, IllegalMove> {
        if self.is_over() {
            return Err(IllegalMove::GameOver);
        }
        let height = u32::from(self.height(column));
        if height == ROWS {
            return Err(IllegalMove::ColumnFull(column));
        }
        self.discs[self.turn().index()] |= 1 << (bottom_bit(column) + height);
        Ok(self)
    }

    /// The columns that [`play`](Self::play) accepts, left to right.
    pub fn legal_moves(self) -> impl Iterator<Item = Column> {
        Column::ALL.into_iter().filter(move |&column| self.play(column).is_ok())
    }

    /// How many discs are on the board.
    pub fn ply(self) -> usize {
        self.occupied().count_ones() as usize
    }

    /// The seat whose disc would be next.
    pub fn turn(self) -> Seat {
        Seat::BOTH[self.ply() % 2]
    }

    /// How many discs are in `column`.
    pub fn height(self, column: Column) -> u8 {
        (self.occupied() >> bottom_bit(column)).trailing_ones() as u8
    }

    /// The seat's discs as a bitboard: bit `7 × (column − 1) + (row − 1)` stands for a cell.
    pub fn discs(self, seat: Seat) -> u64 {
        self.discs[seat.index()]
    }

    /// The seat that has four in a row.
    pub fn winner(self) -> Option<Seat> {
        let mover = self.turn().other();
        DIRECTIONS.iter().any(|&step| line_starts(self.discs(mover), step) != 0).then_some(mover)
    }

    /// Whether the game is won or the board is full.
    pub fn is_over(self) -> bool {
        self.ply() == CELLS || self.winner().is_some()
    }

    /// Every cell that is part of a winning line, once, ordered by column and then row.
    pub fn winning_cells(self) -> Vec<Cell> {
        let discs = self.discs(self.turn().other());
        let lines = DIRECTIONS.iter().fold(0, |lines, &step| {
            let starts = line_starts(discs, step);
            lines | starts | starts << step | starts << (2 * step) | starts << (3 * step)
        });
        cells(lines).collect()
    }

    /// The rows as ASCII, top first: `.` for an empty cell, else `1` or `2`.
    pub fn rows(self) -> [[u8; 7]; 6] {
        let mut rows = [[b'.'; 7]; 6];
        for (discs, mark) in self.discs.into_iter().zip(*b"12") {
            for Cell(column, row) in cells(discs) {
                rows[ROWS as usize - usize::from(row)][usize::from(column) - 1] = mark;
            }
        }
        rows
    }

    fn occupied(self) -> u64 {
        self.discs[0] | self.discs[1]
    }
}

fn bottom_bit(column: Column) -> u32 {
    column.index() as u32 * BITS_PER_COLUMN
}

/// The lowest bit of each run of four in one direction.
fn line_starts(discs: u64, step: u32) -> u64 {
    let pairs = discs & (discs >> step);
    pairs & (pairs >> (2 * step))
}

fn cells(mut bits: u64) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let bit = bits.trailing_zeros();
        bits &= bits.checked_sub(1)?;
        Some(Cell((bit / BITS_PER_COLUMN) as u8 + 1, (bit % BITS_PER_COLUMN) as u8 + 1))
    })
}
