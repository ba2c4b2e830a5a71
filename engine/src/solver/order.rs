//! Which move to try first. This changes how long a search takes, never its result.
//!
//! The weights were fitted to search as few positions as possible from random middle games.

use crate::position::Position;

/// By column, then from the bottom: the lines of four through a cell, plus a bonus for its height
/// and for an even row.
const CELL_WORTH: [[u8; 7]; 7] = [
    [3, 7, 7, 10, 8, 10, 0],
    [4, 9, 10, 13, 10, 11, 0],
    [5, 11, 13, 16, 12, 12, 0],
    [7, 13, 15, 18, 14, 14, 0],
    [5, 11, 13, 16, 12, 12, 0],
    [4, 9, 10, 13, 10, 11, 0],
    [3, 7, 7, 10, 8, 10, 0],
];

/// How good the move to `cell` looks, which leads from `position` to `next`. More is better.
pub(super) fn promise(position: &Position, cell: u64, next: &Position) -> i32 {
    let threats = next.their_threats;
    let forces_reply = threats & next.playable() != 0;
    let stacks_threats = threats & threats >> 1 != 0;
    let spoils_threat = position.my_threats & cell << 1 != 0;
    i32::from(CELL_WORTH.as_flattened()[cell.trailing_zeros() as usize])
        + 14 * threats.count_ones() as i32
        + 10 * i32::from(forces_reply)
        + 4 * i32::from(stacks_threats)
        - 8 * i32::from(spoils_threat)
}
