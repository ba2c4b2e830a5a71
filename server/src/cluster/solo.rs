//! A cluster of one process. It has nobody to tell, and its directory is in memory.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use connect4_protocol::{ChatLine, RoomCode};
use jiff::Timestamp;
use parking_lot::Mutex;

use super::{
    Announcement, Census, Change, Crowds, Directory, Elsewhere, Entry, Item, News, Nodes, Pairing,
    Place, Seek, Want,
};
use crate::domain::event::Crowd;
use crate::domain::time::ServiceTime;
use crate::store::{Era, StoreError};

#[derive(Default)]
pub(crate) struct Solo(Mutex<Index>);

#[derive(Default)]
struct Index {
    entries: HashMap<RoomCode, Entry>,
    by_place: BTreeSet<(Place, RoomCode)>,
    by_seek: BTreeSet<(Seek, RoomCode)>,
}

#[async_trait]
impl News for Solo {
    fn send(&self, _: RoomCode, _: Change) {}

    async fn relay(&self, _: RoomCode, _: &ChatLine) -> Result<(), StoreError> {
        Ok(())
    }

    async fn receive(&self) -> Item {
        std::future::pending().await
    }

    fn announce(&self, code: RoomCode, Announcement { entry, .. }: Announcement) {
        let Index { entries, by_place, by_seek } = &mut *self.0.lock();
        let is_listed = entry != Entry::default();
        let old = if is_listed { entries.insert(code, entry) } else { entries.remove(&code) };
        let old = old.unwrap_or_default();
        if let Some(place) = old.place {
            by_place.remove(&(place, code));
        }
        if let Some(seek) = old.seek {
            by_seek.remove(&(seek, code));
        }
        by_place.extend(entry.place.map(|place| (place, code)));
        by_seek.extend(entry.seek.map(|seek| (seek, code)));
    }

    async fn flush(&self) -> Result<(), StoreError> {
        Ok(())
    }

    async fn elsewhere(
        &self,
        _: RoomCode,
        _: ServiceTime,
    ) -> Result<Option<Elsewhere>, StoreError> {
        Ok(None)
    }

    /// No other file can take the place of one that is open.
    fn era(&self) -> Era {
        Era::default()
    }
}

#[async_trait]
impl Directory for Solo {
    async fn listed(&self, is_waiting: bool, most: usize) -> Result<Vec<RoomCode>, StoreError> {
        let index = self.0.lock();
        let from = index.by_place.range((Place { is_waiting, rank: i64::MIN }, first_code())..);
        let part = from.take_while(|(place, _)| place.is_waiting == is_waiting);
        Ok(part.take(most).map(|&(_, code)| code).collect())
    }

    /// The process has one matchmaker, so there is no lock to take.
    async fn begin_pairing(&self, wants: &[(Want, usize)]) -> Result<Pairing, StoreError> {
        let index = self.0.lock();
        let oldest = |&(want, most): &(Want, usize)| {
            let from = index.by_seek.range((Seek { want, since: Timestamp::MIN }, first_code())..);
            let alike = from.take_while(|(seek, _)| seek.want == want);
            alike.take(most).map(|&(_, code)| code).collect()
        };
        Ok(Pairing { waiting: wants.iter().map(oldest).collect(), _lock: Box::new(()) })
    }
}

#[async_trait]
impl Crowds for Solo {
    async fn exchange(&self, _: RoomCode, _: &Crowd, _: ServiceTime) -> Result<Crowd, StoreError> {
        Ok(Crowd::default())
    }
}

#[async_trait]
impl Nodes for Solo {
    async fn renew_lease(&self, _: ServiceTime, _: usize) -> Result<(), StoreError> {
        Ok(())
    }

    fn census(&self, sockets: usize) -> Census {
        Census { sockets, seeking: self.0.lock().by_seek.len() }
    }

    async fn time_elsewhere(&self) -> Option<ServiceTime> {
        None
    }

    async fn retire(&self) -> Result<(), StoreError> {
        Ok(())
    }
}

fn first_code() -> RoomCode {
    RoomCode::from_random(0)
}
