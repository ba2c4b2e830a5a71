//! Which move to try first. This changes how long an exact search takes, never its result.
//!
//! The weights were fitted to search as few positions as possible from random middle games.

use crate::bits::Word;
use crate::shape::Shape;

/// How good a drop on `cell` looks. It turns the mover's free threats from `before` to `threats`,
/// and leaves `playable` cells. More is better.
#[inline]
pub(crate) fn promise<S: Shape>(
    shape: &S,
    cell: S::Word,
    [before, threats]: [S::Word; 2],
    playable: S::Word,
) -> i32 {
    let forces_reply = (threats & playable).any();
    let stacks_threats = (threats & threats >> 1).any();
    let spoils_threat = (before & cell << 1).any();
    shape.worth(cell)
        + 14 * threats.count()
        + 10 * i32::from(forces_reply)
        + 4 * i32::from(stacks_threats)
        - 8 * i32::from(spoils_threat)
}

/// Up to a drop and a pop for each column, which come out best first.
#[derive(Default)]
pub(crate) struct Ranked {
    /// A move's rank, with its cell's place in the low seven bits.
    moves: [i32; 18],
    len: usize,
}

impl Ranked {
    pub(crate) fn add(&mut self, cell: impl Word, rank: i32) {
        self.moves[self.len] = rank << 7 | cell.place() as i32;
        self.len += 1;
    }

    pub(crate) fn take<W: Word>(&mut self) -> Option<W> {
        let (index, &best) = self.moves[..self.len].iter().enumerate().max_by_key(|it| it.1)?;
        self.len -= 1;
        self.moves[index] = self.moves[self.len];
        Some(W::ONE << (best & 127) as u32)
    }
}
