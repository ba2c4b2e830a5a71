//! Sets of cells as bits, laid out as in `Board::discs`: seven bits a column, the top one spare.

const COLUMN: u64 = 0b11_1111;
const BOTTOM: u64 = 0x0408_1020_4081;
/// The distance between neighbours: across, falling diagonal, rising diagonal.
const SIDEWAYS: [u32; 3] = [7, 6, 8];

pub(crate) const ALL: u64 = BOTTOM * COLUMN;
/// Rows 1, 3 and 5.
pub(crate) const ODD_ROWS: u64 = BOTTOM * 0b01_0101;
/// Rows 2, 4 and 6.
pub(crate) const EVEN_ROWS: u64 = BOTTOM * 0b10_1010;

/// The cells of a column, counted from 0.
pub(crate) const fn column(index: usize) -> u64 {
    COLUMN << (7 * index)
}

/// The column of the lowest bit, counted from 0.
pub(crate) fn column_of(cells: u64) -> usize {
    cells.trailing_zeros() as usize / 7
}

/// The lowest bit alone.
pub(crate) fn first(cells: u64) -> u64 {
    cells & cells.wrapping_neg()
}

/// Where a disc would land in each column that has room.
pub(crate) fn playable(occupied: u64) -> u64 {
    (occupied + BOTTOM) & ALL
}

/// These cells and all that are above one of them.
pub(crate) fn from_upward(cells: u64) -> u64 {
    // Subtracting 1 from a column sets every bit below its lowest; the spare bit stops the borrow.
    let guarded = cells | BOTTOM << 6;
    ALL & !((guarded - BOTTOM) & !guarded)
}

/// The same cells with left and right exchanged.
pub(crate) fn mirror(cells: u64) -> u64 {
    (0..7).fold(0, |mirrored, index| mirrored << 7 | (cells >> (7 * index)) & 0x7f)
}

pub(crate) fn has_four(discs: u64) -> bool {
    let starts = |step: u32| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step)
    };
    SIDEWAYS.into_iter().fold(starts(1), |all, step| all | starts(step)) != 0
}

/// The cells, free or not, that would complete a four with these discs.
pub(crate) fn threats(discs: u64) -> u64 {
    SIDEWAYS.into_iter().fold(stacked_threats(discs), |all, step| all | line_threats(discs, step))
}

/// The threats on top of three discs.
pub(crate) fn stacked_threats(discs: u64) -> u64 {
    discs << 1 & discs << 2 & discs << 3 & ALL
}

/// The threats along the lines whose cells are `step` bits apart.
pub(crate) fn line_threats(discs: u64, step: u32) -> u64 {
    let (before, after) = (discs << step, discs >> step);
    let two_before = before & discs << (2 * step);
    let two_after = after & discs >> (2 * step);
    (two_before & (after | discs << (3 * step)) | two_after & (before | discs >> (3 * step))) & ALL
}
