//! The geometry of a board, for searches that are generic over it.

use std::marker::PhantomData;

use connect4_protocol::{Board, Move, Seat, Size};

use crate::bits::Word;

/// What follows from a board's size.
pub(crate) struct Plan {
    size: Size,
    /// The cells of the first column.
    column: u128,
    bottom: u128,
    all: u128,
    upper_rows: u128,
    /// The bottom row in PopOut, else nothing.
    exits: u128,
    /// By bit: the lines of four through a cell, plus a bonus for its height and for an upper row.
    worth: [u8; 128],
}

/// The ordinary board. Its plan is a constant, which the compiler folds into the search.
pub(crate) struct Classic;

/// Any board that fits the word.
pub(crate) struct Fitted<W>(Plan, PhantomData<W>);

/// Any board at all.
pub(crate) type Wide = Fitted<u128>;

pub(crate) trait Shape: Send + Sync + 'static {
    type Word: Word;

    fn plan(&self) -> &Plan;

    fn columns(&self) -> u32 {
        self.plan().size.columns().into()
    }

    fn all(&self) -> Self::Word {
        Word::narrow(self.plan().all)
    }

    fn bottom(&self) -> Self::Word {
        Word::narrow(self.plan().bottom)
    }

    /// The cells from which a disc can be popped.
    fn exits(&self) -> Self::Word {
        Word::narrow(self.plan().exits)
    }

    /// The top row and every second one below it: on 7 × 6, the even rows. When a board fills up,
    /// they fall to the side that plays the last disc.
    fn upper_rows(&self) -> Self::Word {
        Word::narrow(self.plan().upper_rows)
    }

    /// The other rows.
    fn lower_rows(&self) -> Self::Word {
        self.all() ^ self.upper_rows()
    }

    /// The cells of a column, counted from 0.
    fn column(&self, index: u32) -> Self::Word {
        Self::Word::narrow(self.plan().column) << (Self::Word::STRIDE * index)
    }

    /// How many columns lie between this one and the nearer edge.
    fn inset(&self, index: u32) -> u32 {
        index.min(self.columns() - 1 - index)
    }

    fn worth(&self, cell: Self::Word) -> i32 {
        self.plan().worth[cell.place() as usize % 128].into()
    }

    /// Where a disc would land in each column that has room.
    fn playable(&self, occupied: Self::Word) -> Self::Word {
        (occupied + self.bottom()) & self.all()
    }

    /// These cells and all that are above one of them.
    fn and_above(&self, cells: Self::Word) -> Self::Word {
        // Subtracting 1 from a column sets every bit below its lowest; the spare bit stops the borrow.
        let guarded = cells | self.bottom() << (Self::Word::STRIDE - 1);
        self.all() & !((guarded - self.bottom()) & !guarded)
    }

    /// The bottom cell of each column that has any of `cells`.
    fn feet(&self, cells: Self::Word) -> Self::Word {
        let spare = Self::Word::STRIDE - 1;
        (cells + ((self.bottom() << spare) - self.bottom())) >> spare & self.bottom()
    }

    /// The same cells with left and right exchanged.
    fn mirror(&self, cells: Self::Word) -> Self::Word {
        cells.mirror() >> (Self::Word::STRIDE * (Self::Word::WIDEST - self.columns()))
    }

    /// The cells that would complete a four with these discs. Taken ones count, as a pop can refill
    /// them, but not on top of a stack, which would fall too.
    #[inline]
    fn threats(&self, discs: Self::Word, occupied: Self::Word) -> Self::Word {
        let across = discs.completing(Self::Word::STRIDE);
        (discs.completing_stacks() & !occupied | across | discs.completing_diagonals()) & self.all()
    }

    /// The seat's discs, moved from the board's layout to the word's.
    #[inline(never)]
    fn discs(&self, board: Board, seat: Seat) -> Self::Word {
        let stride = u32::from(self.plan().size.rows()) + 1;
        Word::narrow((0..self.columns()).fold(0, |discs, index| {
            let column = board.discs(seat) >> (stride * index) & self.plan().column;
            discs | column << (Self::Word::STRIDE * index)
        }))
    }

    /// The cell that a move fills or empties.
    fn cell(&self, occupied: Self::Word, chosen: Move) -> Self::Word {
        let cells = if chosen.is_pop() { self.bottom() } else { self.playable(occupied) };
        cells & self.column(chosen.column().index() as u32)
    }
}

impl Shape for Classic {
    type Word = u64;

    fn plan(&self) -> &Plan {
        const { &Plan::new(Size::CLASSIC, false, u64::STRIDE) }
    }
}

impl<W: Word> Fitted<W> {
    pub(crate) fn holds(size: Size) -> bool {
        u32::from(size.columns()) <= W::WIDEST && u32::from(size.rows()) < W::STRIDE
    }

    #[inline(never)]
    pub(crate) fn of(board: Board) -> Self {
        Self(Plan::new(board.size(), board.pop_out(), W::STRIDE), PhantomData)
    }
}

impl<W: Word + 'static> Shape for Fitted<W> {
    type Word = W;

    fn plan(&self) -> &Plan {
        &self.0
    }
}

impl Plan {
    const fn new(size: Size, pop_out: bool, stride: u32) -> Self {
        let (columns, rows) = (size.columns() as u32, size.rows() as u32);
        let (mut all, mut bottom, mut upper_rows, mut worth) = (0, 0, 0, [0; 128]);
        let mut cell = 0;
        while cell < columns * rows {
            let (column, row) = (cell / rows, cell % rows);
            let (place, is_upper) = (stride * column + row, (rows - row) % 2);
            all |= 1 << place;
            bottom |= 1 << (stride * column);
            upper_rows |= (is_upper as u128) << place;
            let (across, up) = (starts(column, columns), starts(row, rows));
            let down = starts(rows - 1 - row, rows);
            let straight = across.count_ones() + up.count_ones();
            let diagonal = (across & up).count_ones() + (across & down).count_ones();
            worth[place as usize] = (straight + diagonal + row + 2 * is_upper) as u8;
            cell += 1;
        }
        let exits = if pop_out { bottom } else { 0 };
        Self { size, column: (1 << rows) - 1, bottom, all, upper_rows, exits, worth }
    }
}

/// Bit `n` is set if a run of four among `len` cells can start `n` cells before the one `at`.
const fn starts(at: u32, len: u32) -> u32 {
    ((2 << at) - 1) & 0b1111 << (at + 4).saturating_sub(len) & 0b1111
}
