//! The results of events that do not run, so that the table of a series reads none twice.

use connect4_protocol::RoomCode;
use hashlink::LruCache;

use crate::domain::event::Results;

/// About 20 MB.
pub(super) const MOST_ROWS: usize = 200_000;
/// A head takes as much memory as this many rows.
const ROWS_FOR_A_HEAD: usize = 10;

pub(super) struct Remembered {
    /// Each is of one version. A damaged event has none.
    results: LruCache<RoomCode, (u64, Option<Results>)>,
    rows: usize,
}

impl Remembered {
    pub(super) fn new() -> Self {
        Self { results: LruCache::new_unbounded(), rows: 0 }
    }

    pub(super) fn get(&mut self, code: RoomCode, version: u64) -> Option<Option<Results>> {
        self.results.get(&code).filter(|it| it.0 == version).map(|it| it.1.clone())
    }

    pub(super) fn put(&mut self, code: RoomCode, version: u64, results: Option<Results>) {
        self.rows += rows(results.as_ref());
        self.rows -=
            self.results.insert(code, (version, results)).map_or(0, |old| rows(old.1.as_ref()));
        while self.rows > MOST_ROWS
            && let Some((_, (_, oldest))) = self.results.remove_lru()
        {
            self.rows -= rows(oldest.as_ref());
        }
    }
}

pub(super) fn rows(results: Option<&Results>) -> usize {
    ROWS_FOR_A_HEAD + results.map_or(0, |it| it.finishers.len())
}
