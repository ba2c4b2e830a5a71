//! The easy level. It errs as people do: by not seeing a line, never by ignoring one that it saw.

use connect4_protocol::Column;
use fastrand::Rng;

use crate::bits;
use crate::position::Position;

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

pub(crate) fn choose(position: &Position, columns: &[Column], rng: &mut Rng) -> Option<Column> {
    let wins = OWN_LINES.notice(position.mine, rng);
    let blocks = THEIR_LINES.notice(position.theirs(), rng);
    let blunders = LINES_ABOVE.notice(position.theirs(), rng) >> 1;
    columns.iter().copied().max_by_key(|column| {
        let cell = position.playable() & bits::column(column.index());
        let liking = appeal(position, cell, column.index()) + rng.u32(0..12);
        (cell & wins != 0, cell & blocks != 0, cell & blunders == 0, liking)
    })
}

impl Eye {
    fn notice(&self, discs: u64, rng: &mut Rng) -> u64 {
        let lines = [
            (self.upright, bits::stacked_threats(discs)),
            (self.across, bits::line_threats(discs, 7)),
            (self.diagonal, bits::line_threats(discs, 6) | bits::line_threats(discs, 8)),
        ];
        let noticed = lines.into_iter().filter(|&(chance, _)| rng.u8(0..100) < chance);
        noticed.fold(0, |all, (_, cells)| all | cells)
    }
}

/// Beginners like the middle, and to play beside their own discs.
fn appeal(position: &Position, cell: u64, index: usize) -> u32 {
    let beside = cell >> 1 | cell << 7 | cell >> 7;
    (3 - index.abs_diff(3) as u32) + 2 * (beside & position.mine).count_ones()
}
