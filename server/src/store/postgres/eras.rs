//! Keeping a write from a database whose history may differ from the one that it was decided on.

use super::connection::Connection;
use crate::store::Era;

/// A write, with the era in which it was decided.
pub(super) struct Fenced<W> {
    pub(super) write: W,
    era: Option<Era>,
}

impl<W> Fenced<W> {
    pub(super) fn new(write: W) -> Self {
        Self { write, era: Era::relied_on() }
    }

    pub(super) fn may_use(&self, connection: &Connection) -> bool {
        self.era.is_none_or(|era| era == connection.era)
    }
}
