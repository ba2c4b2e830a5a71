//! Bounds that need no search, because the opponent can answer every move by rote.
//!
//! Pair the free cells of each column from the top down. Whenever the side to move takes the lower
//! cell of a pair, the opponent takes the upper, so one gets the odd rows and the other the even.
//! Playable cells that are left over are paired with each other. If the side to move has no four
//! even with every cell that this can give it, it cannot win.

use crate::bits::{self, EVEN_ROWS, ODD_ROWS};
use crate::position::Position;

/// The most that the side to move can score, if pairing shows that it cannot win.
/// Neither side may have a playable threat.
pub(super) fn ceiling(position: &Position) -> Option<i32> {
    // A pair whose upper cell wins for the opponent ends the game: nothing above is ever played.
    let fatal = bits::from_upward((position.their_threats & EVEN_ROWS) >> 1);
    if position.ply % 2 == 0 {
        against_first_player(position, fatal)
    } else {
        against_second_player(position, fatal)
    }
}

fn against_first_player(position: &Position, fatal: u64) -> Option<i32> {
    let free = !position.occupied;
    let leftovers = position.playable() & EVEN_ROWS;
    if can_win(position.mine | free & ODD_ROWS & !above_lowest(fatal), leftovers) {
        return None;
    }
    if fatal != 0 {
        return Some(loss_with_unplayed(fatal));
    }
    Some(-i32::from(bits::has_four(position.theirs() | free & EVEN_ROWS & !leftovers)))
}

/// An odd number of cells is free, so pairing works only if the first player has a threat on an odd
/// row. That column is paired from the threat down, which gives the second player its even rows.
fn against_second_player(position: &Position, fatal: u64) -> Option<i32> {
    let mut threats = position.their_threats & ODD_ROWS;
    while threats != 0 {
        let column = bits::column(bits::column_of(threats));
        let fatal = fatal & !column | bits::from_upward(bits::first(threats) >> 1);
        let my_rows = ODD_ROWS ^ column;
        let share = my_rows & !position.occupied & !above_lowest(fatal);
        if !can_win(position.mine | share, position.playable() & !my_rows) {
            return Some(loss_with_unplayed(fatal));
        }
        threats &= !column;
    }
    None
}

/// Whether `cells` and one of each pair of `leftovers` can hold a four.
fn can_win(cells: u64, leftovers: u64) -> bool {
    if bits::has_four(cells) {
        return true;
    }
    let one = bits::first(leftovers);
    let other = bits::first(leftovers ^ one);
    bits::has_four(cells | leftovers ^ one) || bits::has_four(cells | leftovers ^ other)
}

/// The tops of columns, each without its lowest cell.
fn above_lowest(tops: u64) -> u64 {
    tops & tops << 1
}

/// The score of holding out until only `fatal` cells are free, and losing on the second of them.
fn loss_with_unplayed(fatal: u64) -> i32 {
    -(fatal.count_ones() as i32 / 2)
}
