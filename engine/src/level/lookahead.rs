//! The medium and hard levels: a search to a fixed depth, and a guess at what it finds there.

use connect4_protocol::Column;
use fastrand::Rng;

use crate::bits::{self, EVEN_ROWS, ODD_ROWS};
use crate::position::Position;

/// One point of an exact score, in the units of a guess, which never comes near it.
const CERTAIN: i32 = 10_000;
const UNBOUNDED: i32 = 100 * CERTAIN;
const CENTRE_FIRST: [usize; 7] = [3, 2, 4, 1, 5, 0, 6];

pub(crate) struct Lookahead {
    /// How many discs are tried. The checks for a win and for a safe move see two further.
    depth: u32,
    /// Up to this much is added to each move's value at random.
    whim: i32,
}

pub(crate) const MEDIUM: Lookahead = Lookahead { depth: 2, whim: 12 };
pub(crate) const HARD: Lookahead = Lookahead { depth: 6, whim: 3 };

impl Lookahead {
    pub(crate) fn choose(
        &self,
        position: &Position,
        columns: &[Column],
        rng: &mut Rng,
    ) -> Option<Column> {
        columns.iter().copied().max_by_key(|column| {
            let cell = position.playable() & bits::column(column.index());
            if cell & position.my_threats != 0 {
                return UNBOUNDED;
            }
            let next = position.play(cell, column.index());
            rng.i32(0..=self.whim) - value(&next, self.depth - 1, -UNBOUNDED, UNBOUNDED)
        })
    }
}

/// Alpha-beta, for the side to move.
fn value(position: &Position, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    if position.winning_moves() != 0 {
        return position.win_now() * CERTAIN;
    }
    let moves = position.safe_moves();
    if moves == 0 {
        return position.loss_next() * CERTAIN;
    }
    if depth == 0 {
        return guess(position);
    }
    for index in CENTRE_FIRST {
        let cell = moves & bits::column(index);
        if cell != 0 && alpha < beta {
            alpha = alpha.max(-value(&position.play(cell, index), depth - 1, -beta, -alpha));
        }
    }
    alpha
}

/// Central discs are good, and so are threats: most of all on the rows that fall to their owner
/// when the board fills up.
fn guess(position: &Position) -> i32 {
    let worth = |discs: u64, threats: u64, rows: u64| {
        let central = |index: usize| (discs & bits::column(index)).count_ones();
        let centrality = 5 * central(3) + 3 * (central(2) + central(4)) + central(1) + central(5);
        let lasting = threats & !position.playable();
        (centrality + 6 * lasting.count_ones() + 12 * (lasting & rows).count_ones()) as i32
    };
    let (my_rows, their_rows) =
        if position.ply % 2 == 0 { (ODD_ROWS, EVEN_ROWS) } else { (EVEN_ROWS, ODD_ROWS) };
    worth(position.mine, position.my_threats, my_rows)
        - worth(position.theirs(), position.their_threats, their_rows)
}
