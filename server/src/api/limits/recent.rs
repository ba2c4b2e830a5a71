//! What an address has lately been charged for, so that a repeat is free.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;

/// Two for each pupil of a school.
pub(super) const REMEMBERED: usize = 1024;

/// Nobody outside knows its key, so nobody can pass one thing off as another.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// It keeps hashes alone, the newest first.
#[derive(Default)]
pub(super) struct Recent(VecDeque<u64>);

impl Recent {
    /// Runs `charge`, unless that has succeeded for this item before.
    pub(super) fn once<E>(
        &mut self,
        item: impl Hash,
        charge: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let hash = HASHER.hash_one(item);
        if !self.0.contains(&hash) {
            charge()?;
            self.0.truncate(REMEMBERED - 1);
            self.0.push_front(hash);
        }
        Ok(())
    }
}
