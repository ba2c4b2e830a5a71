//! The order of a book's entries, shared with the tool that writes them.
//!
//! A book stores no positions. After its header come single bytes, one for each position in the
//! order in which a walk from the empty board meets them: ply by ply, then by key.

use connect4_protocol::{Board, Seat};

use crate::bits::Word;

pub(crate) const SCORES_HEADER: &[u8] = b"c4scores1\n";
pub(crate) const MOVES_HEADER: &[u8] = b"c4moves1\n";
const LAST_SCORED_PLY: usize = 8;
const LAST_MOVED_PLY: usize = 11;
const EVERY_COLUMN: u8 = 0x7f;

/// Visits every unfinished position of up to eight discs, but only one of two mirror images.
pub(crate) fn walk_scores(mut visit: impl FnMut(Board)) {
    walk(LAST_SCORED_PLY, |board| {
        visit(board);
        EVERY_COLUMN
    });
}

/// Visits every position of up to eleven discs in which a perfect player can be on move, for one
/// seat and then the other. `best_moves` answers with a bit for each best column.
pub(crate) fn walk_moves(mut best_moves: impl FnMut(Board) -> u8) {
    for seat in Seat::BOTH {
        let last_ply = LAST_MOVED_PLY - 1 + seat.index();
        walk(last_ply, |board| if board.turn() == seat { best_moves(board) } else { EVERY_COLUMN });
    }
}

/// A number that the board shares with its mirror image and with no other board.
pub(crate) fn key(board: Board) -> u64 {
    let own = own_key(board);
    own.min(own.mirror())
}

/// Turns a set of columns from the board's view to the book's, or back.
pub(crate) fn orient(board: Board, columns: u8) -> u8 {
    if key(board) == own_key(board) { columns } else { columns.reverse_bits() >> 1 }
}

fn own_key(board: Board) -> u64 {
    (2 * board.discs(Seat::One) + board.discs(Seat::Two)) as u64
}

/// `visit` answers with the columns to follow.
fn walk(last_ply: usize, mut visit: impl FnMut(Board) -> u8) {
    let mut layer = vec![(0, Board::default())];
    for ply in 0..=last_ply {
        let mut next = Vec::new();
        for (_, board) in layer {
            let follow = visit(board);
            if ply == last_ply {
                continue;
            }
            let columns =
                board.size().each_column().filter(|column| follow >> column.index() & 1 == 1);
            let children = columns.filter_map(|column| board.play(column).ok());
            next.extend(children.filter(|child| !child.is_over()).map(|child| (key(child), child)));
        }
        next.sort_unstable_by_key(|&(key, _)| key);
        next.dedup_by_key(|&mut (key, _)| key);
        layer = next;
    }
}
