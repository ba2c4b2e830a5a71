//! The public rooms that have a player in them, for the lobby and for quick matches.

use std::collections::{BTreeSet, HashSet};

use connect4_protocol::{RoomCode, TimeControl};
use jiff::Timestamp;
use parking_lot::Mutex;

use crate::room::{Access, Presence, Room};

/// How many waiting rooms one `quick` tries. The first nearly always does.
pub(crate) const CANDIDATES: usize = 8;

type Seek = (Option<TimeControl>, Timestamp);

#[derive(Default)]
pub(super) struct Directory {
    listed: Mutex<HashSet<RoomCode>>,
    seeking: Mutex<BTreeSet<(Seek, RoomCode)>>,
    /// Held from looking for a room until one is joined or opened, so that two people who
    /// arrive together meet.
    pub(super) matchmaking: tokio::sync::Mutex<()>,
}

/// What the directory holds of one room. The room keeps it, so most changes take no lock here.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Entry {
    listed: bool,
    seek: Option<Seek>,
}

impl Directory {
    pub(super) fn update(
        &self,
        code: RoomCode,
        entry: &mut Entry,
        room: &Room,
        presence: &Presence,
    ) {
        let listed = room.access() != Access::Private && presence.has_player();
        let old = std::mem::replace(entry, Entry { listed, seek: room.seek().filter(|_| listed) });
        if old == *entry {
            return;
        }
        let (mut all, mut seeking) = (self.listed.lock(), self.seeking.lock());
        _ = if listed { all.insert(code) } else { all.remove(&code) };
        if let Some(seek) = old.seek {
            seeking.remove(&(seek, code));
        }
        seeking.extend(entry.seek.map(|seek| (seek, code)));
    }

    pub(super) fn listed(&self) -> Vec<RoomCode> {
        self.listed.lock().iter().copied().collect()
    }

    /// The quick rooms that wait with this clock, oldest first.
    pub(super) fn seeking(&self, clock: Option<TimeControl>) -> Vec<RoomCode> {
        let seeking = self.seeking.lock();
        let from = seeking.range(((clock, Timestamp::MIN), RoomCode::from_random(0))..);
        let same_clock = from.take_while(|((wanted, _), _)| *wanted == clock);
        same_clock.take(CANDIDATES).map(|&(_, code)| code).collect()
    }
}
