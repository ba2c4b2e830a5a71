//! Sets of cells as bits: column after column, each from the bottom, with a spare bit on top.
//!
//! The word alone fixes how far apart the columns are, so no line needs a shift by a variable.

use std::hash::Hash;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

/// A `u64` holds any board that fits inside 7 × 6, and a `u128` any that fits inside 9 × 9.
pub(crate) trait Word:
    Copy
    + Default
    + Ord
    + Hash
    + Send
    + Sync
    + From<u64>
    + Into<u128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The distance between neighbours in a row.
    const STRIDE: u32;
    /// The most columns.
    const WIDEST: u32;
    const NONE: Self;
    const ONE: Self;

    /// The low bits of `bits`.
    fn narrow(bits: u128) -> Self;

    fn count(self) -> i32;

    /// The lowest bit alone.
    fn first(self) -> Self;

    /// The number of the lowest bit.
    fn place(self) -> u32;

    fn any(self) -> bool {
        self != Self::NONE
    }

    /// The column of the lowest bit, counted from 0.
    fn column(self) -> u32 {
        self.place() / Self::STRIDE
    }

    /// Each bit alone, lowest first.
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = self.first();
            self = self ^ cell;
            cell.any().then_some(cell)
        })
    }

    /// 64 bits that depend on all of them. A number that fits stays as it is.
    fn fold(self) -> u64 {
        let bits: u128 = self.into();
        bits as u64 ^ ((bits >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    }

    /// The same cells with left and right exchanged, on the widest board.
    fn mirror(self) -> Self {
        let column = (Self::ONE << Self::STRIDE) - Self::ONE;
        (0..Self::WIDEST).fold(Self::NONE, |mirrored, index| {
            mirrored << Self::STRIDE | self >> (Self::STRIDE * index) & column
        })
    }

    #[inline]
    fn has_four(self) -> bool {
        let starts = |step: u32| {
            let pairs = self & self >> step;
            pairs & pairs >> (2 * step)
        };
        let across = Self::STRIDE;
        (starts(1) | starts(across) | starts(across - 1) | starts(across + 1)).any()
    }

    /// The bits on top of three discs, which may be off the board.
    #[inline]
    fn completing_stacks(self) -> Self {
        self << 1 & self << 2 & self << 3
    }

    /// The bits that would complete a line whose cells are `step` apart. Some may be off the board.
    #[inline]
    fn completing(self, step: u32) -> Self {
        let (before, after) = (self << step, self >> step);
        let two_before = before & self << (2 * step);
        let two_after = after & self >> (2 * step);
        two_before & (after | self << (3 * step)) | two_after & (before | self >> (3 * step))
    }

    #[inline]
    fn completing_diagonals(self) -> Self {
        self.completing(Self::STRIDE - 1) | self.completing(Self::STRIDE + 1)
    }
}

macro_rules! word {
    ($word:ty, $columns:literal x $rows:literal) => {
        impl Word for $word {
            const STRIDE: u32 = $rows + 1;
            const WIDEST: u32 = $columns;
            const NONE: Self = 0;
            const ONE: Self = 1;

            fn narrow(bits: u128) -> Self {
                bits as Self
            }

            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            fn first(self) -> Self {
                self & self.wrapping_neg()
            }

            fn place(self) -> u32 {
                self.trailing_zeros()
            }
        }
    };
}

word!(u64, 7 x 6);
word!(u128, 9 x 9);

/// One of `len` slots for a key.
pub(crate) fn slot(key: impl Word, len: usize) -> usize {
    let hash = key.fold().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    ((hash * len as u64) >> 32) as usize
}
