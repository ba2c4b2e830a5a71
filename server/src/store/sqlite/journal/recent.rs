//! What the journal remembers of recently changed rooms, so that a move need not ask SQLite.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use connect4_protocol::RoomCode;
use jiff::Timestamp;

use crate::store::RoomRow;

#[derive(Default)]
pub(super) struct Recent {
    /// The journal takes a version only if it follows the one here.
    latest: HashMap<RoomCode, Latest>,
    /// The rows that are in the journal and not yet in SQLite, in the order of its table.
    unfolded: BTreeMap<RoomCode, RoomRow>,
    /// The journal takes nothing after this, so it stops by itself when folding does.
    pub(super) open_until: Option<Instant>,
    pub(super) is_suspended: bool,
}

struct Latest {
    version: i64,
    /// In Unix seconds. The store's own date is never earlier.
    expires_at: i64,
    is_in_use: bool,
}

impl Recent {
    pub(super) fn can_take(&self, row: &RoomRow) -> bool {
        self.latest.get(&row.code).is_some_and(|latest| latest.version + 1 == row.version)
            && self.open_until.is_some_and(|end| Instant::now() < end)
            && !self.is_suspended
    }

    /// Notes a version that the journal is about to write, or that SQLite has.
    pub(super) fn note_latest(&mut self, row: &RoomRow) {
        let (version, expires_at) = (row.version, row.expires_at.as_second());
        self.latest.insert(row.code, Latest { version, expires_at, is_in_use: true });
    }

    pub(super) fn note_written(&mut self, row: RoomRow) {
        self.unfolded.insert(row.code, row);
    }

    pub(super) fn note_folded(&mut self, row: &RoomRow) {
        if self.unfolded.get(&row.code).is_some_and(|it| it.version <= row.version) {
            self.unfolded.remove(&row.code);
        }
    }

    /// Leaves `row` to SQLite, unless the journal has taken that version already. Gives the latest
    /// version of the room that SQLite may lack.
    pub(super) fn hand_over(&mut self, row: &RoomRow) -> Option<i64> {
        let latest = self.latest.get(&row.code).map(|it| it.version);
        if latest >= Some(row.version) {
            return latest;
        }
        self.forget(row.code);
        self.unfolded.get(&row.code).map(|it| it.version)
    }

    pub(super) fn unfolded(&self) -> &BTreeMap<RoomCode, RoomRow> {
        &self.unfolded
    }

    pub(super) fn forget(&mut self, code: RoomCode) {
        self.latest.remove(&code);
    }

    pub(super) fn forget_expired(&mut self, now: Timestamp) {
        self.latest.retain(|_, latest| latest.expires_at > now.as_second());
    }

    /// Forgets the rooms that have not changed since the last call.
    pub(super) fn forget_idle(&mut self) {
        self.latest.retain(|_, latest| std::mem::take(&mut latest.is_in_use));
        self.latest.shrink_to_fit();
    }
}
