use crate::{Cell, Column, Grid, Move, Rules, Seat, Size};

/// A position that legal play can reach. The default is the empty 7 × 6 board.
///
/// It knows nothing of how it came about. Ties by repetition or length are a [`Game`](crate::Game)'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    discs: [u128; 2],
    size: Size,
    pop_out: bool,
    turn: Seat,
}

/// Why a move cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// The game is won or tied.
    #[error("the game is already over")]
    GameOver,
    /// The board is not that wide.
    #[error("a {1} board has no column {0}")]
    NoSuchColumn(Column, Size),
    /// The column has no free cell.
    #[error("column {0} is full")]
    ColumnFull(Column),
    /// The rules have no pops.
    #[error("a disc can be popped only in PopOut")]
    NotPopOut,
    /// The bottom of the column is empty, or has the opponent's disc.
    #[error("the mover has no disc at the bottom of column {0}")]
    NotOwnDisc(Column),
}

impl Board {
    /// The empty board of these rules.
    pub const fn new(rules: Rules) -> Self {
        Self { discs: [0; 2], size: rules.size(), pop_out: rules.pop_out(), turn: Seat::One }
    }

    /// The position after a move of the side to move.
    pub fn play(self, chosen: impl Into<Move>) -> Result<Self, IllegalMove> {
        if self.is_over() { Err(IllegalMove::GameOver) } else { self.after(chosen.into()) }
    }

    /// The moves that [`play`](Self::play) accepts: the drops from left to right, then the pops.
    pub fn legal_moves(self) -> impl Iterator<Item = Move> {
        let (size, goes_on) = (self.size, !self.is_over());
        let moves = size.each_column().map(Move::Drop).chain(size.each_column().map(Move::Pop));
        moves.filter(move |&chosen| goes_on && self.after(chosen).is_ok())
    }

    /// How large it is.
    pub fn size(self) -> Size {
        self.size
    }

    /// Whether discs can be popped.
    pub fn pop_out(self) -> bool {
        self.pop_out
    }

    /// How many discs are on it. After a pop, that is fewer than the moves made.
    pub fn disc_count(self) -> usize {
        self.occupied().count_ones() as usize
    }

    /// The seat whose move would be next.
    pub fn turn(self) -> Seat {
        self.turn
    }

    /// How many discs are in `column`.
    pub fn height(self, column: Column) -> u8 {
        (self.occupied() >> self.bottom_bit(column)).trailing_ones() as u8
    }

    /// The seat's discs as a bitboard: bit `(rows + 1) × (column − 1) + (row − 1)` stands for a
    /// cell. The spare bit above each column keeps lines from wrapping into the next.
    pub fn discs(self, seat: Seat) -> u128 {
        self.discs[seat.index()]
    }

    /// The seat that has four in a row. If a pop has made four for both, it is the one who popped.
    pub fn winner(self) -> Option<Seat> {
        let has_four = |&seat: &Seat| {
            self.directions().iter().any(|&step| line_starts(self.discs(seat), step) != 0)
        };
        let by_their_pop = || Some(self.turn).filter(|seat| self.pop_out && has_four(seat));
        Some(self.turn.other()).filter(has_four).or_else(by_their_pop)
    }

    /// Whether no disc can be dropped.
    pub fn is_full(self) -> bool {
        self.disc_count() == self.size.cells()
    }

    /// Whether the game is won, or the side to move has no move.
    pub fn is_over(self) -> bool {
        // A full PopOut board always has a pop, since a bottom row of one colour is four in a row.
        self.winner().is_some() || self.is_full() && !self.pop_out
    }

    /// Every cell that is part of a line of the winner's, once, ordered by column and then row.
    pub fn winning_cells(self) -> Vec<Cell> {
        let discs = self.winner().map_or(0, |seat| self.discs(seat));
        let lines = self.directions().iter().fold(0, |lines, &step| {
            let starts = line_starts(discs, step);
            lines | starts | starts << step | starts << (2 * step) | starts << (3 * step)
        });
        self.cells(lines).collect()
    }

    /// The board as rows of text.
    pub fn grid(self) -> Grid {
        let mut grid = Grid::empty(self.size);
        for seat in Seat::BOTH {
            self.cells(self.discs(seat)).for_each(|cell| grid.mark(cell, seat));
        }
        grid
    }

    /// The position that `last` was played in, to give this one.
    pub(super) fn before(mut self, last: Move) -> Self {
        self.turn = self.turn.other();
        let (bottom, cells) = (1 << self.bottom_bit(last.column()), self.cells_of(last.column()));
        if last.is_pop() {
            self.discs = self.discs.map(|discs| discs & !cells | (discs & cells) << 1);
            self.discs[self.turn.index()] |= bottom;
        } else {
            self.discs[self.turn.index()] ^= bottom << (self.height(last.column()) - 1);
        }
        self
    }

    fn after(mut self, chosen: Move) -> Result<Self, IllegalMove> {
        let column = chosen.column();
        let bottom = 1 << self.bottom_bit(column);
        match chosen {
            Move::Pop(_) if !self.pop_out => return Err(IllegalMove::NotPopOut),
            _ if column.number() > self.size.columns() => {
                return Err(IllegalMove::NoSuchColumn(column, self.size));
            }
            Move::Drop(_) if self.height(column) == self.size.rows() => {
                return Err(IllegalMove::ColumnFull(column));
            }
            Move::Pop(_) if self.discs(self.turn) & bottom == 0 => {
                return Err(IllegalMove::NotOwnDisc(column));
            }
            Move::Drop(_) => self.discs[self.turn.index()] |= bottom << self.height(column),
            Move::Pop(_) => {
                let cells = self.cells_of(column);
                self.discs = self.discs.map(|discs| discs & !cells | (discs & cells) >> 1 & cells);
            }
        }
        Ok(Self { turn: self.turn.other(), ..self })
    }

    fn occupied(self) -> u128 {
        self.discs[0] | self.discs[1]
    }

    fn bits_per_column(self) -> u32 {
        u32::from(self.size.rows()) + 1
    }

    /// The distance in bits between neighbours: up, falling diagonal, across, rising diagonal.
    fn directions(self) -> [u32; 4] {
        let across = self.bits_per_column();
        [1, across - 1, across, across + 1]
    }

    fn bottom_bit(self, column: Column) -> u32 {
        column.index() as u32 * self.bits_per_column()
    }

    fn cells_of(self, column: Column) -> u128 {
        ((1 << self.size.rows()) - 1) << self.bottom_bit(column)
    }

    fn cells(self, bits: u128) -> impl Iterator<Item = Cell> {
        self.size.each_column().flat_map(move |column| {
            let mut rows = ((bits & self.cells_of(column)) >> self.bottom_bit(column)) as u16;
            std::iter::from_fn(move || {
                let row = rows.trailing_zeros() as u8 + 1;
                rows &= rows.checked_sub(1)?;
                Some(Cell(column.number(), row))
            })
        })
    }
}

impl Default for Board {
    fn default() -> Self {
        Self::new(Rules::default())
    }
}

/// The lowest bit of each run of four in one direction.
fn line_starts(discs: u128, step: u32) -> u128 {
    let pairs = discs & (discs >> step);
    pairs & (pairs >> (2 * step))
}
