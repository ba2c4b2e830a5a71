//! Where everything is kept, by compare-and-swap on versions. Each trait in this file is written for
//! SQLite and for PostgreSQL. Those in the files beside it are written once, on [`Queries`].

mod backfill;
pub(crate) mod batch;
mod blocks;
mod dates;
mod era;
mod error;
mod event_rows;
mod floors;
mod game_rows;
mod leaders;
mod location;
mod notices;
pub(crate) mod postgres;
mod queries;
mod ratings;
mod reports;
mod restrictions;
mod rows;
mod secrets;
mod select;
mod series;
mod spacing;
pub(crate) mod sqlite;
#[cfg(test)]
mod tests;

use std::time::Duration;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;

pub(crate) use self::blocks::Blocks;
pub(crate) use self::dates::{DateStore, EARLIEST_DATE, LONGEST_STOP, Redating};
use self::dates::{from_unix, from_unix_micros};
pub(crate) use self::era::Era;
pub(crate) use self::error::StoreError;
pub(crate) use self::event_rows::{EventNews, EventRecord, EventWrite};
pub(crate) use self::floors::Floors;
pub(crate) use self::game_rows::{GameNames, GameRow, Mark, Rewrite, Standings};
pub(crate) use self::leaders::Leaderboards;
pub(crate) use self::location::Location;
pub(crate) use self::notices::{Claimed, Mailbox, SubscriptionRow};
use self::queries::Queries;
pub(crate) use self::ratings::Ratings;
pub(crate) use self::reports::{PlaceRow, ReportRow, Reports};
pub(crate) use self::restrictions::{Reach, RestrictionRow, Restrictions};
pub(crate) use self::rows::{LastSeat, RoomRow, StoredRoom, Write, expiry};
pub(crate) use self::secrets::Secrets;
pub(crate) use self::series::{Series, SeriesEntry};
use crate::domain::keyring::{KeyRow, Keyring};
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;

/// Few enough finished games that a move which waits for their change is not held up.
pub(crate) const GAMES_PER_WRITE: u32 = 20;

/// All parts of a store. Whoever needs only one is given it as that.
pub(crate) trait Store:
    RoomStore + GameStore + KeyStore + EventStore + DateStore + HealthStore
{
}

impl<S: RoomStore + GameStore + KeyStore + EventStore + DateStore + HealthStore> Store for S {}

#[async_trait]
pub(crate) trait RoomStore: Send + Sync {
    /// Stores version 1 under a code that nothing has used, or a later version over the one
    /// before it, and its ratings only over theirs. After an error the write may or may not have happened.
    async fn commit(&self, write: Write) -> Result<Commit, StoreError>;

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError>;

    /// The quick room in which this token last took a seat. If an earlier write can land after
    /// this read, the store must refuse, as `Busy`, a write whose `last_seat` is out of date.
    async fn quick_room_of(&self, token: TokenHash) -> Result<Option<RoomCode>, StoreError>;

    /// The rooms whose game could end by itself by `time`.
    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError>;

    /// Puts a room's expiry off, without changing its version.
    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError>;

    /// Deletes a room with all that is kept with it, if this is still its record.
    async fn discard(&self, code: RoomCode, record: Vec<u8>) -> Result<(), StoreError>;

    /// Deletes the rooms that have expired by `now`, with all that is kept with them, and says how
    /// many remain.
    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError>;

    /// Deletes a player's rooms that have expired by `now`, ahead of the next sweep.
    async fn expire_rooms_of(&self, player: PlayerId, now: Timestamp) -> Result<(), StoreError>;

    /// Deletes a room's chat, up to `most` of its games, and the room if it has expired by `now`.
    /// Says how many games went.
    async fn purge(&self, code: RoomCode, now: Timestamp, most: u32) -> Result<u64, StoreError>;

    /// Stores a room's conversation of version `said` over the version before.
    async fn commit_chat(
        &self,
        code: RoomCode,
        said: u64,
        record: Vec<u8>,
    ) -> Result<Commit, StoreError>;

    async fn chat(&self, code: RoomCode) -> Result<Option<Vec<u8>>, StoreError>;
}

/// Finished games. Each is written with the version of its room that concludes it.
#[async_trait]
pub(crate) trait GameStore: Queries {
    /// Changes the names and the players of each game that is still as it was read.
    async fn rewrite_games(&self, rewrites: Vec<Rewrite>) -> Result<(), StoreError>;

    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError>;
}

/// Where keys lead.
#[async_trait]
pub(crate) trait KeyStore: Send + Sync {
    /// Each seat that a player takes waits for this.
    async fn key(&self, hash: PlayerId) -> Result<Option<KeyRow>, StoreError>;

    /// The rows that name one of these ids in any column, all read at one moment.
    async fn keyring(&self, ids: Vec<PlayerId>) -> Result<Keyring, StoreError>;

    /// Replaces the rows that name these ids, if they are still `old`.
    async fn swap_keyring(
        &self,
        ids: Vec<PlayerId>,
        old: Keyring,
        new: Keyring,
    ) -> Result<Commit, StoreError>;

    /// Those of the players who have a seat, a game, an entrant, an event, a device, a block, a rating,
    /// a listing, or a name in a report or a restriction.
    async fn with_anything(&self, players: Vec<PlayerId>) -> Result<Vec<PlayerId>, StoreError>;
}

/// Events. The commit that ends one of their games also leaves a pending result here.
#[async_trait]
pub(crate) trait EventStore: Queries {
    /// Stores version 1 under a code that nothing has used, or a later version over the one before
    /// it. In the same transaction it opens the new rooms, and takes away the pending result of each
    /// pairing that it writes. A room's code that is in use is a conflict too, and so is a place in a
    /// series.
    async fn commit_event(&self, write: EventWrite) -> Result<Commit, StoreError>;

    /// An event's head, the rows written since version `after`, and its pending results.
    async fn event_news(&self, code: RoomCode, after: u64) -> Result<EventNews, StoreError>;

    /// The events that must be looked after at `time`, or are to start by `date`.
    async fn events_due(
        &self,
        time: ServiceTime,
        date: Timestamp,
    ) -> Result<Vec<RoomCode>, StoreError>;

    /// Makes an event unknown at once, and says whether there was one.
    async fn delete_event(&self, code: RoomCode) -> Result<bool, StoreError>;

    /// Deletes the events that have waited, or been over, with no change since before these dates.
    /// A scheduled start counts as a change. Says how many are running, or wait and have changed
    /// since `active_since`.
    async fn expire_events(
        &self,
        waiting_since: Timestamp,
        over_since: Timestamp,
        active_since: Timestamp,
    ) -> Result<u64, StoreError>;

    /// Takes away a few rows of a deleted event, and says whether there were any.
    async fn purge_events(&self) -> Result<bool, StoreError>;
}

/// The heartbeat, which proves that the store takes writes and keeps its time.
#[async_trait]
pub(crate) trait HealthStore: Send + Sync {
    /// Moves service time forward by at most `credit`, and the store's calendar with it.
    async fn advance_clock(&self, credit: Duration) -> Result<Beat, StoreError>;

    /// Fails if the disk is nearly full. A heartbeat cannot show that, since it fits in space that
    /// the store has already.
    async fn check_space(&self) -> Result<(), StoreError>;

    /// Called as the process starts. Gives the last times at which the whole service dropped its
    /// players with no record of who they were, oldest first and each within `apart` of the next.
    async fn restarts(&self, apart: Duration) -> Result<Vec<ServiceTime>, StoreError>;

    /// Makes everything durable before the process ends.
    async fn close(&self) -> Result<(), StoreError>;
}

/// What a heartbeat reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Beat {
    pub(crate) time: ServiceTime,
    /// The date by the clock of the store's machine, which may be wrong.
    pub(crate) wall_date: Timestamp,
    /// The date that the store has seen come. It follows `wall_date` back at once, so that what is
    /// stamped then does not look old afterwards, and forward at most a quarter faster than service
    /// time. A stop of up to [`LONGEST_STOP`] counts too, but only towards the date from before
    /// it, so one jump proves nothing. While `wall_date` is before [`EARLIEST_DATE`], it goes by
    /// service time alone.
    pub(crate) calendar: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Commit {
    Stored,
    /// The store holds another version, or none.
    Conflict,
}

impl Commit {
    fn stored_if(changed_a_row: bool) -> Self {
        if changed_a_row { Self::Stored } else { Self::Conflict }
    }
}
