//! An event's games, as a list.

use std::ops::Index;
use std::sync::Arc;

use super::Pairing;

const PER_BLOCK: usize = 256;

/// A list in shared blocks, so that a reader can have a copy for next to nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pairings(Vec<Arc<Vec<Pairing>>>);

impl Pairings {
    pub(crate) fn len(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * PER_BLOCK + last.len())
    }

    pub(crate) fn get(&self, index: usize) -> Option<&Pairing> {
        self.0.get(index / PER_BLOCK)?.get(index % PER_BLOCK)
    }

    /// Replaces a pairing, or adds the next.
    pub(super) fn put(&mut self, index: usize, pairing: Pairing) {
        if index / PER_BLOCK == self.0.len() {
            self.0.push(Arc::default());
        }
        let block = Arc::make_mut(&mut self.0[index / PER_BLOCK]);
        match block.get_mut(index % PER_BLOCK) {
            Some(old) => *old = pairing,
            None => block.push(pairing),
        }
    }

    pub(super) fn pop(&mut self) -> Option<Pairing> {
        let last = Arc::make_mut(self.0.last_mut()?).pop();
        self.0.pop_if(|block| block.is_empty());
        last
    }
}

impl Index<usize> for Pairings {
    type Output = Pairing;

    fn index(&self, index: usize) -> &Pairing {
        &self.0[index / PER_BLOCK][index % PER_BLOCK]
    }
}
