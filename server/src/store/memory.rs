//! A store that ends with the process.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::{Commit, GameRow, RoomRow, Store, StoreError, StoredRoom, Write};
use crate::time::ServiceTime;

#[derive(Default)]
pub(crate) struct Memory(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    rooms: HashMap<RoomCode, RoomRow>,
    games: BTreeMap<(RoomCode, u32), GameRow>,
    deadlines: BTreeSet<(ServiceTime, RoomCode)>,
    clock: ServiceTime,
}

#[async_trait]
impl Store for Memory {
    async fn commit(&self, Write { room, game }: Write) -> Result<Commit, StoreError> {
        let Tables { rooms, games, deadlines, .. } = &mut *self.0.lock();
        let (code, deadline) = (room.code, room.deadline);
        let has_games = || games.range((code, 0)..=(code, u32::MAX)).next().is_some();
        match rooms.get_mut(&code) {
            Some(stored) if stored.version + 1 == room.version => {
                if let Some(old) = std::mem::replace(stored, room).deadline {
                    deadlines.remove(&(old, code));
                }
            }
            None if room.version == 1 && !has_games() => _ = rooms.insert(code, room),
            _ => return Ok(Commit::Conflict),
        }
        deadlines.extend(deadline.map(|deadline| (deadline, code)));
        games.extend(game.map(|game| ((game.code, game.number), game)));
        Ok(Commit::Stored)
    }

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        let tables = self.0.lock();
        let row = tables.rooms.get(&code);
        Ok(row.map(|row| StoredRoom {
            expires_at: row.expires_at,
            record: row.record.clone(),
            elsewhere: None,
        }))
    }

    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        Ok(self.0.lock().games.get(&(code, number)).map(|row| row.record.clone()))
    }

    async fn advance_clock(&self, credit: Duration) -> Result<ServiceTime, StoreError> {
        let clock = &mut self.0.lock().clock;
        *clock = *clock + credit;
        Ok(*clock)
    }

    async fn check_space(&self) -> Result<(), StoreError> {
        Ok(())
    }

    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError> {
        let tables = self.0.lock();
        let due = tables.deadlines.iter().take_while(|(deadline, _)| *deadline <= time);
        Ok(due.map(|&(deadline, code)| (code, deadline)).collect())
    }

    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError> {
        if let Some(row) = self.0.lock().rooms.get_mut(&code) {
            row.expires_at = row.expires_at.max(expires_at);
        }
        Ok(())
    }

    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError> {
        let Tables { rooms, deadlines, .. } = &mut *self.0.lock();
        rooms.retain(|_, row| row.expires_at > now);
        deadlines.retain(|(_, code)| rooms.contains_key(code));
        Ok(rooms.len() as u64)
    }

    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError> {
        self.0.lock().games.retain(|_, row| row.ended_at >= ended_before);
        Ok(())
    }

    async fn close(&self) -> Result<(), StoreError> {
        Ok(())
    }
}
