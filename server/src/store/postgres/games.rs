//! Finished games in PostgreSQL.

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;

use super::link::Link;
use super::{Postgres, SWEEP_TIMEOUT};
use crate::store::{GameStore, StoreError};

#[async_trait]
impl GameStore for Postgres {
    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT record FROM connect4.games WHERE room = $1 AND number = $2";
        let rows = self.archive.query(SQL, &[&code.as_str(), &i64::from(number)]).await;
        // Moves do not wait for this read, so its failure is no reason to stop the clocks.
        let rows = rows.map_err(StoreError::of_one_request)?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError> {
        const DELETE: &str = "DELETE FROM connect4.games WHERE ended_at < $1";
        let link = Link::new(&self.settings, SWEEP_TIMEOUT);
        link.query(DELETE, &[&ended_before.as_second()]).await.map(drop)
    }
}
