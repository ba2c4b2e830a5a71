//! The heartbeat in SQLite.

use std::time::Duration;

use async_trait::async_trait;

use super::{Sqlite, clock, file};
use crate::domain::time::ServiceTime;
use crate::store::{Beat, HealthStore, StoreError};

#[async_trait]
impl HealthStore for Sqlite {
    async fn advance_clock(&self, credit: Duration) -> Result<Beat, StoreError> {
        let write = self.writer.run(move |connection| clock::advance(connection, credit));
        match &self.keeper {
            Some(keeper) => keeper.journal.beat(write).await,
            None => write.await,
        }
    }

    async fn check_space(&self) -> Result<(), StoreError> {
        let Some(path) = self.keeper.as_ref().map(|it| it.path.clone()) else { return Ok(()) };
        let outcome = self.writer.worker.run(move |_| file::check_space(&path)).await?;
        outcome.map_err(|error| StoreError::down(&error))
    }

    async fn restarts(&self, apart: Duration) -> Result<Vec<ServiceTime>, StoreError> {
        self.writer.run(move |connection| clock::note_restart(connection, apart)).await
    }

    async fn close(&self) -> Result<(), StoreError> {
        let Some(keeper) = &self.keeper else { return Ok(()) };
        keeper.close().await
    }
}
