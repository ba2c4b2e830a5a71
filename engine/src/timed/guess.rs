//! What a position is worth where the timed search ends.

use crate::bits::Word;
use crate::position::Position;
use crate::shape::{Shape, Wide};

/// What is counted for each side, in order:
/// - lines that are begun;
/// - lines that are half made: across its own rows, across the others, diagonal, upright;
/// - threats: on its own rows, on the others, above the opponent's, right above its own;
/// - discs on its own rows, a won zugzwang, and having the move.
const COUNTS: usize = 12;
type Counts = [i32; COUNTS];

/// What each count is worth to the side with the lower rows, and to the side with the upper.
/// They are rounded from a logistic fit to the results of the search against itself.
const WEIGHTS: [Counts; 2] = [
    [9, 22, 10, 13, 12, 55, 40, 0, 20, 6, 190, 40],
    [9, 30, 32, 14, 10, 35, 50, 0, 20, 0, 130, 40],
];
/// A pop is a move to spare, so in PopOut no row belongs to either side.
const POP_OUT_WEIGHTS: [Counts; 2] = [[4, 10, 10, 10, 4, 50, 50, 30, 80, 0, 0, 20]; 2];

/// The value for the side to move.
pub(super) fn guess(shape: &Wide, position: &Position<u128>) -> i32 {
    let (counts, mover) = counts(shape, position);
    let weights = if shape.exits() == 0 { &WEIGHTS } else { &POP_OUT_WEIGHTS };
    let worth = |side: usize| -> i32 {
        counts[side].iter().zip(&weights[side]).map(|(count, weight)| count * weight).sum()
    };
    worth(mover) - worth(1 - mover)
}

/// The counts of the side with the lower rows and of the other, and which of them is to move.
#[inline]
fn counts(shape: &Wide, position: &Position<u128>) -> ([Counts; 2], usize) {
    let mover = usize::from(!position.has_lower_rows(shape));
    let out_of_reach = !(position.occupied() | position.playable(shape));
    let mut discs = [position.mine, position.theirs];
    let mut threats = [position.my_threats, position.their_threats].map(|it| it & out_of_reach);
    if mover == 1 {
        discs.reverse();
        threats.reverse();
    }
    let rows = [shape.lower_rows(), shape.upper_rows()];
    // A threat is of little use above one of the opponent's that falls to them.
    let live = [0, 1]
        .map(|side| threats[side] & !(shape.and_above(threats[1 - side] & rows[1 - side]) << 1));
    let winner = zugzwang(shape, live);
    let counts = [0, 1].map(|side| {
        let (own, room) = (discs[side], shape.all() ^ discs[1 - side]);
        let [across, falling, rising, upright] =
            [u128::STRIDE, u128::STRIDE - 1, u128::STRIDE + 1, 1].map(|it| lines(own, room, it));
        [
            across.begun.count() + falling.begun.count() + rising.begun.count(),
            (across.half_made & rows[side]).count(),
            (across.half_made & rows[1 - side]).count(),
            falling.half_made.count() + rising.half_made.count(),
            few(upright.half_made),
            few(live[side] & rows[side]),
            few(live[side] & rows[1 - side]),
            few(threats[side] ^ live[side]),
            few(live[side] & live[side] >> 1),
            (own & rows[side]).count(),
            i32::from(winner == Some(side)),
            i32::from(mover == side),
        ]
    });
    (counts, mover)
}

/// The lines of four in one direction that the opponent has no disc in, each as its first cell.
struct Lines {
    /// Those with a disc or more.
    begun: u128,
    /// Those with two or more.
    half_made: u128,
}

#[inline]
fn lines(discs: u128, room: u128, step: u32) -> Lines {
    let pairs = room & room >> step;
    let open = pairs & pairs >> (2 * step);
    let (either, both) = (discs | discs >> step, discs & discs >> step);
    Lines {
        begun: open & (either | either >> (2 * step)),
        half_made: open & (both | both >> (2 * step) | either & either >> (2 * step)),
    }
}

/// Who wins if the board fills up with no new threat: 0 for the side with the lower rows.
///
/// Each column with a threat on a lower row leaves an odd number of cells unplayed, and so changes
/// who runs out of moves. Threats on upper rows decide only if those cancel out.
fn zugzwang(shape: &Wide, threats: [u128; 2]) -> Option<usize> {
    if threats == [0; 2] {
        return None;
    }
    let [first, second] = threats.map(|it| shape.feet(it & shape.lower_rows()));
    let (lead, shared) = (few(first & !second) - few(second & !first), few(first & second));
    match lead {
        1.. => Some(0),
        0 if shared % 2 == 1 => Some(0),
        -1 | 0 if shared == 0 && threats[1] & shape.upper_rows() == 0 => None,
        _ => Some(1),
    }
}

/// Counts a set that is mostly empty.
#[inline]
fn few(cells: u128) -> i32 {
    if cells == 0 { 0 } else { cells.count() }
}
