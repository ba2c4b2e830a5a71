//! Principal variation search. Late moves are searched less deeply but none is left out, so a win
//! that it finds is a real one.

use super::guess::guess;
use super::memory::{Finding, Memory};
use crate::bits::Word;
use crate::exact::{Cancelled, Stop};
use crate::order::Ranked;
use crate::position::Position;
use crate::shape::Wide;

/// The value of a game that is won. Each ply on the way there takes one off.
pub(super) const WON: i32 = 30_000;
/// No guess is as high as this, and no win is lower.
pub(super) const DECIDED: i32 = 20_000;
/// Forced moves cost no depth, and in PopOut they could go on for ever.
pub(super) const DEEPEST: i32 = 100;
/// How many positions are searched between two calls of the caller's `stop`.
const NODES_PER_POLL: u64 = 1 << 12;

pub(super) struct Search {
    pub(super) shape: Wide,
    pub(super) memory: Memory,
    /// The keys of the positions that are ties by repetition.
    pub(super) repeated: Vec<u128>,
    /// The game is a tie at this ply.
    pub(super) last_ply: i32,
    pub(super) nodes: u64,
}

/// How much further to search, and how far from the root this is.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) depth: i32,
    pub(super) ply: i32,
}

impl Reach {
    fn less(self, depth: i32) -> Self {
        Self { depth: self.depth - depth, ply: self.ply + 1 }
    }
}

impl Search {
    /// The work since `nodes` was 0, in calls of `stop`.
    pub(super) fn polls(&self) -> u64 {
        self.nodes / NODES_PER_POLL
    }

    /// The value for the side to move if it is inside the window, and else a bound of it.
    pub(super) fn value(
        &mut self,
        position: &Position<u128>,
        reach: Reach,
        [alpha, beta]: [i32; 2],
        stop: Stop,
    ) -> Result<i32, Cancelled> {
        let (shape, Reach { depth, ply }) = (&self.shape, reach);
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_POLL) && stop() {
            return Err(Cancelled);
        }
        if ply >= self.last_ply || self.repeated.contains(&position.key()) {
            return Ok(0);
        }
        if position.winning_moves(shape) != 0 {
            return Ok(WON - ply - 1);
        }
        let can_tie = position.is_full(shape) || ply + 1 == self.last_ply;
        let at_worst = if can_tie { 0 } else { ply + 2 - WON };
        let mut moves = position.candidates(shape);
        if !self.repeated.is_empty() {
            moves |= position.playable(shape);
        }
        if moves == 0 || at_worst >= beta {
            return Ok(at_worst);
        }
        if WON - ply - 3 <= alpha {
            return Ok(WON - ply - 3);
        }
        if moves == moves.first() && ply < DEEPEST {
            let next = position.play(shape, moves);
            return Ok(at_worst.max(-self.value(&next, reach.less(0), [-beta, -alpha], stop)?));
        }
        let is_threatened = position.playable(shape) & position.their_threats != 0;
        if depth <= -i32::from(is_threatened) || ply >= DEEPEST {
            return Ok(guess(shape, position).clamp(1 - DECIDED, DECIDED - 1).max(at_worst));
        }

        let known = self.memory.get(position.key());
        if let Some(known) = known {
            let value = sooner(known.value.into(), -ply);
            let is_deep = i32::from(known.depth) >= depth;
            if known.is_lower_bound && value >= beta && (is_deep || value >= DECIDED)
                || known.is_upper_bound && value <= alpha && (is_deep || value <= -DECIDED)
            {
                return Ok(value);
            }
        }
        let first = known.map_or(0, |known| 1 << known.best & moves);
        let window = [alpha.max(at_worst), beta];
        let (value, best) = self.best_of(position, [first, moves ^ first], reach, window, stop)?;
        let value = value.max(at_worst);
        let found = Finding {
            value: sooner(value, ply) as i16,
            depth: depth as u8,
            best: best.place() as u8,
            is_lower_bound: value > alpha,
            is_upper_bound: value < beta,
        };
        self.memory.put(position.key(), found);
        Ok(value)
    }

    /// The best value and its move. The `rest` are put in order only if `first` is not enough.
    fn best_of(
        &mut self,
        position: &Position<u128>,
        [first, mut rest]: [u128; 2],
        reach: Reach,
        [mut alpha, beta]: [i32; 2],
        stop: Stop,
    ) -> Result<(i32, u128), Cancelled> {
        let mut ranked = Ranked::default();
        let (mut best, mut best_move) = (-WON, first);
        for tried in 0.. {
            let cell = if tried == 0 && first != 0 {
                first
            } else {
                for cell in std::mem::take(&mut rest).each() {
                    let next = position.play(&self.shape, cell);
                    ranked.add(cell, position.promise(&self.shape, cell, &next));
                }
                let Some(cell) = ranked.take() else { break };
                cell
            };
            let next = position.play(&self.shape, cell);
            let mut value = alpha + 1;
            if tried > 0 {
                let is_quiet = next.their_threats & !position.my_threats & !next.occupied() == 0;
                let saving = if is_quiet { saving(reach.depth, tried) } else { 0 };
                let window = [-alpha - 1, -alpha];
                value = -self.value(&next, reach.less(1 + saving), window, stop)?;
                if value > alpha && saving > 0 {
                    value = -self.value(&next, reach.less(1), window, stop)?;
                }
            }
            if tried == 0 || value > alpha && value < beta {
                value = -self.value(&next, reach.less(1), [-beta, -alpha], stop)?;
            }
            // Values below the window are only bounds, which say nothing of the best move.
            if value > alpha || best_move == 0 {
                best_move = cell;
            }
            (best, alpha) = (best.max(value), alpha.max(value));
            if alpha >= beta {
                break;
            }
        }
        Ok((best, best_move))
    }
}

/// By how many plies a quiet move is searched less deeply, after so many others.
fn saving(depth: i32, tried: i32) -> i32 {
    match (depth, tried) {
        (7.., 4..) => 3,
        (4.., 2..) => 2,
        (3.., 2..) => 1,
        _ => 0,
    }
}

/// The value of the same result so many plies sooner. The memory counts from a position itself.
fn sooner(value: i32, plies: i32) -> i32 {
    if value.abs() >= DECIDED { value + value.signum() * plies } else { value }
}
