//! Where rooms and finished games are kept. Each store offers compare-and-swap on a room's
//! version, and knows nothing else about what a record means.

mod batch;
mod location;
mod memory;
pub(crate) mod postgres;
pub(crate) mod sqlite;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::time::Duration;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;

pub(crate) use self::location::Location;
pub(crate) use self::memory::Memory;
use crate::room::{Presence, Room, record};
use crate::time::ServiceTime;

#[async_trait]
pub(crate) trait Store: Send + Sync {
    /// Stores version 1 under a code that nothing has used, or a later version over the one
    /// before it. After an error the write may or may not have happened.
    async fn commit(&self, write: Write) -> Result<Commit, StoreError>;

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError>;

    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError>;

    /// Moves service time forward by at most `credit`, and returns it.
    async fn advance_clock(&self, credit: Duration) -> Result<ServiceTime, StoreError>;

    /// Fails if the disk is nearly full. A heartbeat cannot show that, since it fits in space that
    /// the store has already.
    async fn check_space(&self) -> Result<(), StoreError>;

    /// The rooms whose running clock ends by `time`.
    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError>;

    /// Puts a room's expiry off, without changing its version.
    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError>;

    /// Deletes the rooms that have expired by `now`, and says how many remain.
    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError>;

    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError>;

    /// Makes everything durable before the process ends.
    async fn close(&self) -> Result<(), StoreError>;
}

/// A room's next version, with the game that it concludes.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub(crate) room: RoomRow,
    pub(crate) game: Option<GameRow>,
}

#[derive(Clone, Debug)]
pub(crate) struct RoomRow {
    pub(crate) code: RoomCode,
    pub(crate) version: i64,
    pub(crate) deadline: Option<ServiceTime>,
    pub(crate) expires_at: Timestamp,
    pub(crate) record: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct GameRow {
    pub(crate) code: RoomCode,
    pub(crate) number: u32,
    pub(crate) ended_at: Timestamp,
    pub(crate) record: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StoredRoom {
    pub(crate) expires_at: Timestamp,
    pub(crate) record: Vec<u8>,
    /// Who is in it on other nodes.
    pub(crate) elsewhere: Option<Presence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Commit {
    Stored,
    /// The store holds another version, or none.
    Conflict,
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// The store as a whole is not working.
    #[error("{0}")]
    Down(String),
    /// This piece of data is unreadable, and the rest may be fine.
    #[error("{0}")]
    Damaged(String),
    /// Another node is in the way, and the store itself is fine.
    #[error("another node holds a lock")]
    Busy,
}

impl Write {
    pub(crate) fn new(code: RoomCode, before: Option<&Room>, room: &Room, now: Timestamp) -> Self {
        let concludes = before.is_some_and(|before| room.concludes(before));
        let game = concludes.then(|| record::encode_game(room, now)).flatten();
        Self {
            room: RoomRow::new(code, room, expiry(room, now)),
            game: game.map(|(number, record)| GameRow { code, number, ended_at: now, record }),
        }
    }
}

impl RoomRow {
    pub(crate) fn new(code: RoomCode, room: &Room, expires_at: Timestamp) -> Self {
        let version = room.version().cast_signed();
        let (deadline, record) = (room.deadline(), record::encode_room(room));
        Self { code, version, deadline, expires_at, record }
    }
}

impl StoreError {
    /// Keeps the whole chain of causes, since database drivers put the useful part last.
    pub(crate) fn down(error: &dyn Error) -> Self {
        let causes = std::iter::successors(Some(error), |&error| error.source());
        Self::Down(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }

    pub(crate) fn damaged(code: RoomCode, damage: record::Damaged) -> Self {
        Self::Damaged(format!("room {code}: {damage}"))
    }

    fn stopped() -> Self {
        Self::Down("the store has stopped".into())
    }
}

/// When a room expires if `now` is the last that happens in it.
pub(crate) fn expiry(room: &Room, now: Timestamp) -> Timestamp {
    now.checked_add(room.lifetime()).unwrap_or(Timestamp::MAX)
}

/// A stored date. An impossible one reads as the far future, so that nothing is lost over it.
fn from_unix(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX)
}
