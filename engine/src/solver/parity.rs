//! Bounds that need no search, because the opponent can answer every move by rote.
//!
//! Pair the free cells of each column from the top down. Whenever the side to move takes the lower
//! cell of a pair, the opponent takes the upper, so one gets the lower rows and the other the upper.
//! Playable cells that are left over are paired with each other. If the side to move has no four
//! even with every cell that this can give it, it cannot win.
//!
//! Rows are counted from the top and turns from the end, so this holds on a board of any size. It
//! does not hold in PopOut.

use super::node::Node;
use crate::bits::Word;
use crate::shape::Shape;

/// The most that the side to move can score, if pairing shows that it cannot win.
/// Neither side may have a playable threat.
#[inline]
pub(super) fn ceiling<S: Shape>(shape: &S, node: &Node<S::Word>) -> Option<i32> {
    // A pair whose upper cell wins for the opponent ends the game: nothing above is ever played.
    let fatal = shape.and_above((node.their_threats & shape.upper_rows()) >> 1);
    if node.free % 2 == 0 {
        with_even_cells(shape, node, fatal)
    } else {
        with_odd_cells(shape, node, fatal)
    }
}

fn with_even_cells<S: Shape>(shape: &S, node: &Node<S::Word>, fatal: S::Word) -> Option<i32> {
    let free = !node.occupied;
    let leftovers = node.playable(shape) & shape.upper_rows();
    if can_win(node.mine | free & shape.lower_rows() & !above_lowest(fatal), leftovers) {
        return None;
    }
    if fatal.any() {
        return Some(loss_with_unplayed(fatal));
    }
    Some(-i32::from((node.theirs() | free & shape.upper_rows() & !leftovers).has_four()))
}

/// An odd number of cells is free, so pairing works only if the opponent has a threat on a lower
/// row. That column is paired from the threat down, which gives the side to move its upper rows.
fn with_odd_cells<S: Shape>(shape: &S, node: &Node<S::Word>, fatal: S::Word) -> Option<i32> {
    let mut threats = node.their_threats & shape.lower_rows();
    while threats.any() {
        let column = shape.column(threats.column());
        let fatal = fatal & !column | shape.and_above(threats.first() >> 1);
        let my_rows = shape.lower_rows() ^ column;
        let share = my_rows & !node.occupied & !above_lowest(fatal);
        if !can_win(node.mine | share, node.playable(shape) & !my_rows) {
            return Some(loss_with_unplayed(fatal));
        }
        threats = threats & !column;
    }
    None
}

/// Whether `cells` and one of each pair of `leftovers` can hold a four.
fn can_win<W: Word>(cells: W, leftovers: W) -> bool {
    if cells.has_four() {
        return true;
    }
    let one = leftovers.first();
    let other = (leftovers ^ one).first();
    (cells | leftovers ^ one).has_four() || (cells | leftovers ^ other).has_four()
}

/// The tops of columns, each without its lowest cell.
fn above_lowest<W: Word>(tops: W) -> W {
    tops & tops << 1
}

/// The score of holding out until only `fatal` cells are free, and losing on the second of them.
fn loss_with_unplayed(fatal: impl Word) -> i32 {
    -(fatal.count() / 2)
}
