//! The public rooms that have a player in them, for the lobby and for quick matches.

use std::collections::{BTreeSet, HashSet};

use connect4_protocol::{ErrorReply, RoomCode, TimeControl};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::MutexGuard;

use super::Hub;
use crate::room::{Access, Presence, Room, Seek};
use crate::store::postgres;

/// How many waiting rooms one `quick` tries. The first nearly always does.
const CANDIDATES: usize = 8;

#[derive(Default)]
pub(super) struct Directory {
    listed: Mutex<HashSet<RoomCode>>,
    seeking: Mutex<BTreeSet<(Seek, RoomCode)>>,
    /// Held from looking for a room until one is joined or opened, so that two people who
    /// arrive together meet.
    matchmaking: tokio::sync::Mutex<()>,
}

/// What the directory holds of one room. The room keeps it, so most changes take no lock here.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Entry {
    listed: bool,
    seek: Option<Seek>,
}

/// The sole right to pair a quick player, and the rooms to try, oldest first.
pub(super) struct Matchmaking<'a> {
    pub(super) candidates: Vec<RoomCode>,
    _here: MutexGuard<'a, ()>,
    _everywhere: Option<postgres::Matchmaking>,
}

impl Hub {
    pub(super) async fn begin_matchmaking(
        &self,
        clock: Option<TimeControl>,
    ) -> Result<Matchmaking<'_>, ErrorReply> {
        let _here = self.directory.matchmaking.lock().await;
        let Some(cluster) = &self.cluster else {
            return Ok(Matchmaking {
                candidates: self.directory.seeking(clock),
                _here,
                _everywhere: None,
            });
        };
        let (everywhere, candidates) =
            self.ask(cluster.begin_matchmaking(clock, CANDIDATES)).await?;
        Ok(Matchmaking { candidates, _here, _everywhere: Some(everywhere) })
    }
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
    fn seeking(&self, clock: Option<TimeControl>) -> Vec<RoomCode> {
        let seeking = self.seeking.lock();
        let from = seeking.range(((clock, Timestamp::MIN), RoomCode::from_random(0))..);
        let same_clock = from.take_while(|((wanted, _), _)| *wanted == clock);
        same_clock.take(CANDIDATES).map(|&(_, code)| code).collect()
    }
}
