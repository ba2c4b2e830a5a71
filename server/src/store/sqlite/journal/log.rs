//! What the journal's thread owns: the file that takes the batches.

use std::io;
use std::sync::Arc;

use rusqlite::Connection;

use super::frame;
use super::ledger::{Ledger, Verdict};
use super::segment::Segment;
use crate::store::StoreError;
use crate::store::batch::Answers;
use crate::store::sqlite::change::Change;

pub(super) struct Log {
    segment: Segment,
    ledger: Arc<Ledger>,
    /// For the occupancy of a room that has been idle.
    reader: Connection,
    /// Why it takes nothing until SQLite has everything, and it has a fresh file.
    broken: Option<StoreError>,
}

impl Log {
    pub(super) fn new(segment: Segment, ledger: Arc<Ledger>, reader: Connection) -> Self {
        Self { segment, ledger, reader, broken: None }
    }

    /// Stores a batch with one write.
    pub(super) fn append(&mut self, changes: Vec<Change>) -> Answers<Verdict> {
        self.check()?;
        let write = |number, changes: &[&_]| self.segment.append(&frame::write(number, changes));
        self.ledger
            .admit(&self.reader, changes, write)
            .map_err(|error| self.break_off(cannot_write(error)))
    }

    pub(super) fn check(&self) -> Result<(), StoreError> {
        self.broken.clone().map_or(Ok(()), Err)
    }

    pub(super) fn break_off(&mut self, cause: StoreError) -> StoreError {
        if self.broken.replace(cause.clone()).is_none() {
            tracing::error!("no move is taken, since it might not last: {cause}");
        }
        cause
    }

    /// How many bytes the file has taken, and whether it must be replaced at once.
    pub(super) fn wear(&self) -> (u64, bool) {
        (self.segment.used(), self.broken.is_some() || !self.segment.is_in_place())
    }

    /// Goes on in a fresh file, and gives back the one that it has no use for.
    pub(super) fn switch_to(&mut self, fresh: Segment) -> Segment {
        // A replay stops at a batch that is missing, so SQLite must be past one that failed.
        if self.broken.is_some() && !self.ledger.unfolded().is_empty() {
            return fresh;
        }
        self.broken = None;
        std::mem::replace(&mut self.segment, fresh)
    }
}

pub(super) fn cannot_write(error: io::Error) -> StoreError {
    StoreError::Down(format!("cannot write the journal: {error}"))
}
