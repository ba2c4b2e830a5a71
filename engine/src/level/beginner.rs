//! The easy level. It errs as people do: by not seeing a line, never by ignoring one that it saw.

use connect4_protocol::{Board, Move};
use fastrand::Rng;

use crate::bits::Word;
use crate::position::Position;
use crate::shape::{Shape, Wide};

/// The chances, in percent, of noticing a line that lacks one disc.
struct Eye {
    upright: u8,
    across: u8,
    diagonal: u8,
}

const OWN_LINES: Eye = Eye { upright: 100, across: 90, diagonal: 60 };
const THEIR_LINES: Eye = Eye { upright: 85, across: 60, diagonal: 25 };
/// The cell that a move opens up is easy to forget.
const LINES_ABOVE: Eye = Eye { upright: 0, across: 30, diagonal: 10 };

/// On a full PopOut board it calls the tie, unless it sees a pop that wins.
pub(crate) fn choose(board: Board, moves: &[Move], rng: &mut Rng) -> Option<Move> {
    let shape = &Wide::of(board);
    let position = Position::of(shape, board);
    let Position { mine, theirs, .. } = position;
    let playable = position.playable(shape);
    let my_lines = OWN_LINES.notice(mine, playable, rng) & shape.all();
    let their_lines = THEIR_LINES.notice(theirs, playable, rng) & shape.all();
    let wins = playable & my_lines | position.pops_onto(shape, mine, my_lines);
    let blocks = playable & their_lines;
    let blunders = playable & (LINES_ABOVE.notice(theirs, playable, rng) & shape.all()) >> 1
        | position.pops_onto(shape, theirs, their_lines);
    let best = moves.iter().copied().max_by_key(|&chosen| {
        let cell = shape.cell(position.occupied(), chosen);
        let liking = appeal(shape, mine, cell) + rng.u32(0..12);
        (cell & wins != 0, cell & blocks != 0, cell & blunders == 0, liking)
    });
    best.filter(|_| playable != 0 || wins != 0)
}

/// A beginner takes over a first disc that is in the middle.
pub(crate) fn wants_swap(board: Board) -> bool {
    let shape = Wide::of(board);
    let disc = shape.discs(board, board.turn().other());
    shape.inset(disc.column()) == (shape.columns() - 1) / 2
}

impl Eye {
    fn notice(&self, discs: u128, playable: u128, rng: &mut Rng) -> u128 {
        let lines = [
            (self.upright, discs.completing_stacks() & playable),
            (self.across, discs.completing(u128::STRIDE)),
            (self.diagonal, discs.completing_diagonals()),
        ];
        let noticed = lines.into_iter().filter(|&(chance, _)| rng.u8(0..100) < chance);
        noticed.fold(0, |all, (_, cells)| all | cells)
    }
}

/// Beginners like the middle, and to play beside their own discs. They seldom give one up.
fn appeal(shape: &Wide, mine: u128, cell: u128) -> u32 {
    let beside = cell >> 1 | cell << u128::STRIDE | cell >> u128::STRIDE;
    if cell & mine != 0 { 0 } else { shape.inset(cell.column()) + 2 * (beside & mine).count_ones() }
}
