//! A position under any rules. A move is one bit: a free cell to drop on, or an own disc to pop.

use connect4_protocol::Board;

use crate::bits::Word;
use crate::order;
use crate::shape::Shape;

/// A board that nobody has won, seen by the side to move.
#[derive(Clone, Copy)]
pub(crate) struct Position<W> {
    pub(crate) mine: W,
    pub(crate) theirs: W,
    /// The cells that would give the side to move a four. Some may be taken.
    pub(crate) my_threats: W,
    pub(crate) their_threats: W,
}

impl<W: Word> Position<W> {
    #[inline(never)]
    pub(crate) fn of(shape: &impl Shape<Word = W>, board: Board) -> Self {
        Self::new(shape, shape.discs(board, board.turn()), shape.discs(board, board.turn().other()))
    }

    pub(crate) fn new(shape: &impl Shape<Word = W>, mine: W, theirs: W) -> Self {
        let threats = |discs| shape.threats(discs, mine | theirs);
        Self { mine, theirs, my_threats: threats(mine), their_threats: threats(theirs) }
    }

    pub(crate) fn occupied(&self) -> W {
        self.mine | self.theirs
    }

    /// A number that no other position has. The count of discs tells whose turn it is.
    pub(crate) fn key(&self) -> W {
        self.occupied() + self.mine
    }

    pub(crate) fn playable(&self, shape: &impl Shape<Word = W>) -> W {
        shape.playable(self.occupied())
    }

    pub(crate) fn is_full(&self, shape: &impl Shape<Word = W>) -> bool {
        self.occupied() == shape.all()
    }

    /// Whether the other side would play the last disc, and so gets the upper rows.
    pub(crate) fn has_lower_rows(&self, shape: &impl Shape<Word = W>) -> bool {
        (shape.all() ^ self.occupied()).count() % 2 == 0
    }

    #[inline]
    pub(crate) fn winning_moves(&self, shape: &impl Shape<Word = W>) -> W {
        self.playable(shape) & self.my_threats | self.pops_onto(shape, self.mine, self.my_threats)
    }

    /// The pops that give the opponent a four, which wins for them unless the mover gets one too.
    #[inline]
    pub(crate) fn losing_pops(&self, shape: &impl Shape<Word = W>) -> W {
        self.pops_onto(shape, self.theirs, self.their_threats)
    }

    /// The pops that let one of `discs` fall onto one of `cells`. A line that is not upright has
    /// one cell in a column, so the rest of it stays where it is.
    #[inline]
    pub(crate) fn pops_onto(&self, shape: &impl Shape<Word = W>, discs: W, cells: W) -> W {
        let pops = self.mine & shape.exits();
        if pops.any() { pops & shape.feet(discs >> 1 & cells) } else { pops }
    }

    /// The moves that do not plainly lose, if none wins. Without PopOut these are exactly the moves
    /// after which the opponent cannot win at once.
    #[inline]
    pub(crate) fn candidates(&self, shape: &impl Shape<Word = W>) -> W {
        let drops = safe_drops(self.playable(shape), self.their_threats);
        drops | self.mine & shape.exits() & !self.losing_pops(shape)
    }

    /// The position after a move that makes no four.
    #[inline]
    pub(crate) fn play(&self, shape: &impl Shape<Word = W>, cell: W) -> Self {
        if (cell & self.mine).any() {
            let column = shape.column(cell.column());
            let fall = |discs: W| discs & !column | (discs & column) >> 1 & column;
            return Self::new(shape, fall(self.theirs), fall(self.mine));
        }
        let theirs = self.mine | cell;
        let their_threats = shape.threats(theirs, theirs | self.theirs);
        Self { mine: self.theirs, theirs, my_threats: self.their_threats, their_threats }
    }

    /// How good the move on `cell` looks, which leads to `next`. More is better.
    #[inline]
    pub(crate) fn promise(&self, shape: &impl Shape<Word = W>, cell: W, next: &Self) -> i32 {
        let threats = [self.my_threats & !self.occupied(), next.their_threats & !next.occupied()];
        let promise = order::promise(shape, cell, threats, next.playable(shape));
        if (cell & self.mine).any() { promise - 2 * shape.worth(cell) } else { promise }
    }
}

/// The playable cells after which the opponent cannot win with a drop.
#[inline]
pub(crate) fn safe_drops<W: Word>(playable: W, their_threats: W) -> W {
    let blocks = playable & their_threats;
    let candidates = match blocks {
        _ if !blocks.any() => playable,
        _ if blocks == blocks.first() => blocks,
        _ => W::NONE,
    };
    candidates & !(their_threats >> 1)
}
