//! What the timed search has found so far. Unlike the solver's table it holds guesses.

use crate::bits;

const KEY_SHIFT: u32 = 38;

/// What a search of some depth found for a position.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub(super) value: i16,
    pub(super) depth: u8,
    /// The place of the best move's cell.
    pub(super) best: u8,
    pub(super) is_lower_bound: bool,
    pub(super) is_upper_bound: bool,
}

/// An entry is a whole key, four bits of age and a finding. A bucket holds the deepest entry of the
/// present age, and the latest.
pub(super) struct Memory {
    buckets: Vec<[u128; 2]>,
    age: u8,
}

impl Memory {
    pub(super) fn new(bytes: usize) -> Self {
        let buckets = (bytes / size_of::<[u128; 2]>()).clamp(1 << 10, u32::MAX as usize);
        Self { buckets: vec![[0; 2]; buckets], age: 0 }
    }

    /// Lets what was found about earlier positions give way.
    pub(super) fn grow_older(&mut self) {
        self.age = (self.age + 1) % 16;
    }

    pub(super) fn get(&self, key: u128) -> Option<Finding> {
        let bucket = &self.buckets[bits::slot(key, self.buckets.len())];
        let entry = bucket.iter().find(|&entry| entry >> KEY_SHIFT == key + 1)?;
        let [low, high, depth, best, flags, ..] = entry.to_le_bytes();
        let (is_lower_bound, is_upper_bound) = (flags & 1 != 0, flags & 2 != 0);
        let value = i16::from_le_bytes([low, high]);
        Some(Finding { value, depth, best, is_lower_bound, is_upper_bound })
    }

    pub(super) fn put(&mut self, key: u128, found: Finding) {
        let [low, high] = found.value.to_le_bytes();
        let flags = u8::from(found.is_lower_bound) | u8::from(found.is_upper_bound) << 1;
        let fields = [low, high, found.depth, found.best, flags | self.age << 2, 0, 0, 0];
        let entry = (key + 1) << KEY_SHIFT | u128::from(u64::from_le_bytes(fields));
        let index = bits::slot(key, self.buckets.len());
        let bucket = &mut self.buckets[index];
        let [_, _, depth, _, flags, ..] = bucket[0].to_le_bytes();
        if bucket[0] >> KEY_SHIFT == key + 1 {
            bucket[0] = entry;
        } else if found.depth >= depth || flags >> 2 & 15 != self.age {
            *bucket = [entry, bucket[0]];
        } else {
            bucket[1] = entry;
        }
    }
}
