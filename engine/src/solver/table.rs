//! What searches have proved so far.

use crate::position::Position;

/// Scores are stored with this added, so that they fit six bits without a sign.
const OFFSET: i32 = 32;
const KEY_SHIFT: u32 = 15;
const WORK_MASK: u64 = 0b111;
/// Positions with this many discs or more are most of a search and are soon of no use. They get a
/// part of the table that fits the processor's cache, since a miss there costs more than they save.
const LATE_PLY: i32 = 21;
const LATE_BUCKETS: usize = 1 << 15;

/// The least and the most that a position can score.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) lower: i32,
    pub(super) upper: i32,
}

/// A transposition table. An entry is 49 bits of key, six for each bound and three for the work it
/// took. Keys are whole, so a hit is never wrong. A bucket holds its costliest entry and its latest.
pub(super) struct Table {
    buckets: Vec<[u64; 2]>,
    /// How many buckets at the front are kept for late positions.
    late: usize,
}

impl Table {
    pub(super) fn new(bytes: usize) -> Self {
        let buckets = (bytes / size_of::<[u64; 2]>()).clamp(2, u32::MAX as usize);
        Self { buckets: vec![[0; 2]; buckets], late: (buckets / 2).min(LATE_BUCKETS) }
    }

    pub(super) fn clear(&mut self) {
        self.buckets.fill([0; 2]);
    }

    /// Has no branch on what it reads, so that the cache misses of several calls overlap.
    pub(super) fn get(&self, position: &Position) -> Bounds {
        const UNKNOWN: u64 = 63 << 3;
        let key = position.key();
        let [costliest, latest] = self.buckets[self.index(position)];
        let pick = |entry: u64, other| {
            std::hint::select_unpredictable(entry >> KEY_SHIFT == tag(key), entry, other)
        };
        let entry = pick(costliest, pick(latest, UNKNOWN));
        let field = |shift: u32| (entry >> shift & 63) as i32 - OFFSET;
        Bounds { lower: field(9), upper: field(3) }
    }

    /// Keeps `bounds`, which took `nodes` positions to prove.
    pub(super) fn put(&mut self, position: &Position, bounds: Bounds, nodes: u64) {
        let key = position.key();
        let work = u64::from((nodes | 1).ilog2() / 2).min(WORK_MASK);
        let field = |score: i32| (score + OFFSET) as u64;
        let entry = tag(key) << KEY_SHIFT | field(bounds.lower) << 9 | field(bounds.upper) << 3;
        let index = self.index(position);
        let bucket = &mut self.buckets[index];
        let costliest = bucket[0];
        if costliest >> KEY_SHIFT == tag(key) {
            bucket[0] = entry | work.max(costliest & WORK_MASK);
        } else if work >= costliest & WORK_MASK {
            *bucket = [entry | work, costliest];
        } else {
            bucket[1] = entry | work;
        }
    }

    fn index(&self, position: &Position) -> usize {
        let (start, len) = if position.ply >= LATE_PLY {
            (0, self.late)
        } else {
            (self.late, self.buckets.len() - self.late)
        };
        let hash = position.key().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        start + ((hash * len as u64) >> 32) as usize
    }
}

/// The empty board's key is 0, which must not match an unused entry.
fn tag(key: u64) -> u64 {
    key + 1
}
