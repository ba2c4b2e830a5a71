//! The medium and hard levels: a search to a fixed depth, and a guess at what it finds there.

use connect4_protocol::{Board, Move};
use fastrand::Rng;

use crate::bits::Word;
use crate::order::Ranked;
use crate::position::Position;
use crate::root::Root;
use crate::shape::{Shape, Wide};

/// A win that is one ply sooner, in the units of a guess, which never comes near it.
const CERTAIN: i32 = 10_000;
const UNBOUNDED: i32 = 100 * CERTAIN;
/// What a disc is worth, by its column's distance from the edge.
const CENTRALITY: [u32; 5] = [0, 1, 3, 5, 6];

pub(crate) struct Lookahead {
    /// How many moves are tried. The checks for a win and for a safe move see two further.
    depth: i32,
    /// Up to this much is added to each move's value at random.
    whim: i32,
}

pub(crate) const MEDIUM: Lookahead = Lookahead { depth: 2, whim: 12 };
pub(crate) const HARD: Lookahead = Lookahead { depth: 6, whim: 3 };

impl Lookahead {
    /// On a full PopOut board it calls the tie, unless some pop looks better.
    pub(crate) fn choose(&self, root: &Root, moves: &[Move], rng: &mut Rng) -> Option<Move> {
        let judge = Judge::new(root.board);
        let valued = moves.iter().map(|&chosen| (chosen, judge.of_move(root, chosen, self.depth)));
        let liking = |&(_, value): &(Move, i32)| UNBOUNDED.min(value + rng.i32(0..=self.whim));
        let (best, value) = valued.max_by_key(liking)?;
        Some(best).filter(|_| value > 0 || !root.board.is_full())
    }

    /// The first disc that leaves the least to choose between the two sides.
    pub(crate) fn choose_even(&self, board: Board, moves: &[Move], rng: &mut Rng) -> Option<Move> {
        moves.iter().copied().min_by_key(|&chosen| {
            board.play(chosen).map_or(UNBOUNDED, |next| self.outlook(next).abs())
                + rng.i32(0..=self.whim)
        })
    }

    /// How the side to move stands. Whoever moves last in a search looks better than they are, so
    /// each side does so once.
    pub(crate) fn outlook(&self, board: Board) -> i32 {
        let judge = Judge::new(board);
        let position = Position::of(&judge.shape, board);
        let value = |depth| judge.value(&position, depth, -UNBOUNDED, UNBOUNDED);
        value(self.depth) + value(self.depth - 1)
    }
}

struct Judge {
    shape: Wide,
    /// The cells whose [`CENTRALITY`] has each of its three bits.
    central: [u128; 3],
}

impl Judge {
    fn new(board: Board) -> Self {
        let shape = Wide::of(board);
        let central = [0, 1, 2].map(|bit| {
            let has_bit = |&index: &u32| CENTRALITY[shape.inset(index) as usize] >> bit & 1 == 1;
            (0..shape.columns()).filter(has_bit).map(|index| shape.column(index)).sum()
        });
        Self { shape, central }
    }

    fn of_move(&self, root: &Root, chosen: Move, depth: i32) -> i32 {
        let Ok(next) = root.board.play(chosen) else { return -UNBOUNDED };
        match next.winner() {
            Some(winner) if winner == next.turn() => -UNBOUNDED,
            Some(_) => UNBOUNDED,
            None if root.moves_left == 1 || root.repeated.contains(&next) => 0,
            None => -self.value(&Position::of(&self.shape, next), depth - 1, -UNBOUNDED, UNBOUNDED),
        }
    }

    /// Alpha-beta, for the side to move.
    fn value(&self, position: &Position<u128>, depth: i32, mut alpha: i32, beta: i32) -> i32 {
        let shape = &self.shape;
        if position.winning_moves(shape) != 0 {
            return (depth + 2) * CERTAIN;
        }
        let moves = position.candidates(shape);
        let at_worst = if position.is_full(shape) { 0 } else { -(depth + 1) * CERTAIN };
        if moves == 0 {
            return at_worst;
        }
        if depth == 0 {
            return self.guess(position).max(at_worst);
        }
        alpha = alpha.max(at_worst);
        let mut ranked = Ranked::default();
        for cell in moves.each() {
            ranked.add(cell, if cell & position.mine == 0 { shape.worth(cell) } else { 0 });
        }
        while alpha < beta
            && let Some(cell) = ranked.take()
        {
            alpha = alpha.max(-self.value(&position.play(shape, cell), depth - 1, -beta, -alpha));
        }
        alpha
    }

    /// Central discs are good, and so are threats: most of all on the rows that fall to their owner
    /// when the board fills up.
    fn guess(&self, position: &Position<u128>) -> i32 {
        let shape = &self.shape;
        let out_of_reach = !(position.occupied() | position.playable(shape));
        let worth = |discs: u128, threats: u128, rows: u128| {
            let [ones, twos, fours] = self.central.map(|cells| (discs & cells).count());
            let lasting = threats & out_of_reach;
            ones + 2 * twos + 4 * fours + 6 * lasting.count() + 12 * (lasting & rows).count()
        };
        let my_rows =
            if position.has_lower_rows(shape) { shape.lower_rows() } else { shape.upper_rows() };
        worth(position.mine, position.my_threats, my_rows)
            - worth(position.theirs, position.their_threats, !my_rows)
    }
}
