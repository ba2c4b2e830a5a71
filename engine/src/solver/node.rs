//! A position without pops, in which the number of free cells tells all about time.

use connect4_protocol::Board;

use crate::bits::Word;
use crate::position::safe_drops;
use crate::shape::Shape;
use crate::table::Key;

/// With no more free cells than this, a position is soon of no use to the table.
const LATE: i32 = 21;

/// A board as the solver needs it: seen by the side to move, with what is costly to work out again.
#[derive(Clone, Copy, Default)]
pub(super) struct Node<W> {
    pub(super) mine: W,
    pub(super) occupied: W,
    /// The free cells that would give the side to move a four.
    pub(super) my_threats: W,
    pub(super) their_threats: W,
    /// The occupied cells plus those of the side with the lower rows, as a sum; and the same for
    /// the mirror image.
    keys: [W; 2],
    pub(super) free: i32,
}

impl<W: Word> Node<W> {
    pub(super) fn of(shape: &impl Shape<Word = W>, board: Board) -> Self {
        let mine = shape.discs(board, board.turn());
        let theirs = shape.discs(board, board.turn().other());
        let occupied = mine | theirs;
        let free = (shape.all() ^ occupied).count();
        let key = occupied + if free % 2 == 0 { mine } else { theirs };
        Self {
            mine,
            occupied,
            my_threats: shape.threats(mine, occupied) & !occupied,
            their_threats: shape.threats(theirs, occupied) & !occupied,
            keys: [key, shape.mirror(key)],
            free,
        }
    }

    pub(super) fn theirs(&self) -> W {
        self.occupied ^ self.mine
    }

    /// A key that this position shares with its mirror image and with no other.
    pub(super) fn key(&self) -> Key<W> {
        Key { whole: self.keys[0].min(self.keys[1]), is_late: self.free <= LATE }
    }

    pub(super) fn playable(&self, shape: &impl Shape<Word = W>) -> W {
        shape.playable(self.occupied)
    }

    pub(super) fn can_win_now(&self, shape: &impl Shape<Word = W>) -> bool {
        (self.playable(shape) & self.my_threats).any()
    }

    /// The moves after which the opponent cannot win at once.
    pub(super) fn safe_moves(&self, shape: &impl Shape<Word = W>) -> W {
        safe_drops(self.playable(shape), self.their_threats)
    }

    /// The position after a disc lands on `cell`, which is playable.
    #[inline]
    pub(super) fn play(&self, shape: &impl Shape<Word = W>, cell: W) -> Self {
        let (occupied, index) = (self.occupied | cell, cell.column());
        let mirrored = cell >> (W::STRIDE * index) << (W::STRIDE * (shape.columns() - 1 - index));
        let doubled = (!self.free & 1) as u32;
        Self {
            mine: self.theirs(),
            occupied,
            my_threats: self.their_threats & !cell,
            their_threats: shape.threats(self.mine | cell, occupied) & !occupied,
            keys: [self.keys[0] + (cell << doubled), self.keys[1] + (mirrored << doubled)],
            free: self.free - 1,
        }
    }

    /// The score of a win by the side to move with its next disc.
    pub(super) fn win_now(&self) -> i32 {
        (self.free + 1) >> 1
    }

    /// The score of a loss to the opponent's next disc.
    pub(super) fn loss_next(&self) -> i32 {
        -(self.free >> 1)
    }
}
