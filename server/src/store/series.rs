//! The reads of a series of events, written once for both stores.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use connect4_protocol::event::EventStatus;

use super::queries::each;
use super::select::Parameter::{Code, Player};
use super::select::Sql::Shared;
use super::{Queries, StoreError};
use crate::domain::player::PlayerId;

/// An event of a series.
#[derive(Clone, Copy)]
pub(crate) struct SeriesEntry {
    pub(crate) code: RoomCode,
    pub(crate) place: u32,
    pub(crate) version: u64,
    pub(crate) status: EventStatus,
}

#[async_trait]
pub(crate) trait Series: Queries {
    /// The events of the series that this code is part of or has begun, oldest first.
    async fn series_events(&self, code: RoomCode) -> Result<Vec<SeriesEntry>, StoreError> {
        const SQL: &str = "SELECT code, place, version, status FROM connect4.events
            WHERE series = coalesce((SELECT series FROM connect4.events
                WHERE code = $1 AND status <> 'deleted'), $1) AND status <> 'deleted'
            ORDER BY place";
        each(&self.look_up(Shared(SQL), &[Code(Some(code))]).await?, |row| {
            let status = match row.text(3)?.as_deref() {
                Some("waiting") => EventStatus::Waiting,
                Some("running") => EventStatus::Running,
                _ => EventStatus::Over,
            };
            let version = row.get::<i64>(2)?.cast_unsigned();
            Ok(SeriesEntry { code: row.code()?, place: row.get(1)?, version, status })
        })
    }

    /// The index and the record of a player's entrant in the latest event of a series that has one.
    async fn latest_entrant(
        &self,
        first: RoomCode,
        player: PlayerId,
    ) -> Result<Option<(usize, Vec<u8>)>, StoreError> {
        const SQL: &str = "SELECT number - 1, entrants.record
            FROM connect4.entrants JOIN connect4.events ON code = event
            WHERE player = $1 AND series = $2 AND status <> 'deleted'
            ORDER BY place DESC, number LIMIT 1";
        let rows = self.look_up(Shared(SQL), &[Player(player), Code(Some(first))]).await?;
        Ok(each(&rows, |row| Ok((row.get::<u32>(0)? as usize, row.get(1)?)))?.pop())
    }
}

impl<S: Queries + ?Sized> Series for S {}
