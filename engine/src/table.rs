//! What exact searches have proved so far.

use crate::bits::{self, Word};

const WORK_BITS: u32 = 3;
const WORK_MASK: u64 = (1 << WORK_BITS) - 1;
const LATE_BYTES: usize = 512 << 10;

/// The least and the most that a position can score.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) lower: i32,
    pub(crate) upper: i32,
}

/// Where a position is kept.
#[derive(Clone, Copy)]
pub(crate) struct Key<W> {
    pub(crate) whole: W,
    /// Positions near the end of a search are most of it and are soon of no use. They get a part of
    /// the table that fits the processor's cache, since a miss there costs more than they save.
    pub(crate) is_late: bool,
}

/// A transposition table. An entry is a word: the key, two bounds and the work that they took. Keys
/// are whole, so a hit is never wrong. A bucket holds its costliest entry and its latest.
pub(crate) struct Table<W> {
    buckets: Vec<[W; 2]>,
    /// How many buckets at the front are kept for late positions.
    late: usize,
}

impl<W: Word> Table<W> {
    /// Beside 49 bits of key there is room for the scores of 7 × 6, and beside 90 for any.
    const BOUND_BITS: u32 = if size_of::<W>() == 8 { 6 } else { 9 };
    const BOUND_MASK: u64 = (1 << Self::BOUND_BITS) - 1;
    /// Scores are stored with this added, so that they have no sign.
    const OFFSET: i32 = 1 << (Self::BOUND_BITS - 1);
    const LOWER_SHIFT: u32 = WORK_BITS + Self::BOUND_BITS;
    const KEY_SHIFT: u32 = Self::LOWER_SHIFT + Self::BOUND_BITS;

    pub(crate) fn new(bytes: usize) -> Self {
        let buckets = (bytes / size_of::<[W; 2]>()).clamp(2, u32::MAX as usize);
        let late = (buckets / 2).min(LATE_BYTES / size_of::<[W; 2]>());
        Self { buckets: vec![[W::NONE; 2]; buckets], late }
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill([W::NONE; 2]);
    }

    /// Has no branch on what it reads, so that the cache misses of several calls overlap.
    #[inline]
    pub(crate) fn get(&self, key: Key<W>) -> Bounds {
        let [costliest, latest] = self.buckets[self.index(key)];
        let pick = |entry: W, other| {
            std::hint::select_unpredictable(entry >> Self::KEY_SHIFT == tag(key), low(entry), other)
        };
        let entry = pick(costliest, pick(latest, Self::BOUND_MASK << WORK_BITS));
        let field = |shift: u32| (entry >> shift & Self::BOUND_MASK) as i32 - Self::OFFSET;
        Bounds { lower: field(Self::LOWER_SHIFT), upper: field(WORK_BITS) }
    }

    /// Keeps `bounds`, which took `nodes` positions to prove.
    #[inline]
    pub(crate) fn put(&mut self, key: Key<W>, bounds: Bounds, nodes: u64) {
        let work = u64::from((nodes | 1).ilog2() / 2).min(WORK_MASK);
        let field = |score: i32| (score + Self::OFFSET) as u64;
        let fields = field(bounds.lower) << Self::LOWER_SHIFT | field(bounds.upper) << WORK_BITS;
        let entry = |work: u64| tag(key) << Self::KEY_SHIFT | W::from(fields | work);
        let index = self.index(key);
        let bucket = &mut self.buckets[index];
        let costliest = bucket[0];
        if costliest >> Self::KEY_SHIFT == tag(key) {
            bucket[0] = entry(work.max(low(costliest) & WORK_MASK));
        } else if work >= low(costliest) & WORK_MASK {
            *bucket = [entry(work), costliest];
        } else {
            bucket[1] = entry(work);
        }
    }

    fn index(&self, key: Key<W>) -> usize {
        let (start, len) =
            if key.is_late { (0, self.late) } else { (self.late, self.buckets.len() - self.late) };
        start + bits::slot(key.whole, len)
    }
}

impl Bounds {
    /// The bound that decides whether the score reaches `target`, if either does.
    #[inline]
    pub(crate) fn deciding(self, target: i32) -> Option<i32> {
        if self.lower >= target {
            Some(self.lower)
        } else {
            (self.upper < target).then_some(self.upper)
        }
    }

    /// With what a search for `target` has found.
    #[inline]
    pub(crate) fn narrowed(self, bound: i32, target: i32) -> Self {
        if bound >= target { Self { lower: bound, ..self } } else { Self { upper: bound, ..self } }
    }
}

/// The empty board's key is 0, which must not match an unused entry.
fn tag<W: Word>(key: Key<W>) -> W {
    key.whole + W::ONE
}

fn low(entry: impl Word) -> u64 {
    entry.into() as u64
}
