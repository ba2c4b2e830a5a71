//! The heartbeat in PostgreSQL. Dates come from the database's clock, so a node's own is of no account.

use std::time::Duration;

use async_trait::async_trait;

use super::{Postgres, schema};
use crate::domain::time::{ServiceTime, micros};
use crate::store::{Beat, EARLIEST_DATE, HealthStore, LONGEST_STOP, StoreError, from_unix_micros};

#[async_trait]
impl HealthStore for Postgres {
    async fn advance_clock(&self, credit: Duration) -> Result<Beat, StoreError> {
        let (credit, earliest) = (micros(credit), EARLIEST_DATE.as_microsecond());
        let (sql, stop) = (include_str!("heartbeat.sql"), micros(LONGEST_STOP));
        let row = self.upkeep.query_one(sql, &[&credit, &earliest, &stop]).await?;
        schema::check_known(row.try_get("schema")?)?;
        Ok(Beat {
            time: ServiceTime::from_micros(row.try_get("now")?),
            wall_date: from_unix_micros(row.try_get("wall_date")?),
            calendar: from_unix_micros(row.try_get("calendar")?),
        })
    }

    async fn check_space(&self) -> Result<(), StoreError> {
        // About a megabyte. A role that may not make temporary tables goes without the check.
        const SQL: &str = "DO $$ BEGIN
                CREATE TEMPORARY TABLE probe ON COMMIT DROP AS SELECT generate_series(1, 30000);
            EXCEPTION WHEN insufficient_privilege THEN NULL; END $$";
        self.upkeep.query(SQL, &[]).await.map(drop)
    }

    /// A node's own start is not among them, since `presence` outlasts the nodes that wrote it.
    async fn restarts(&self, _apart: Duration) -> Result<Vec<ServiceTime>, StoreError> {
        let row = self.upkeep.query_one("SELECT max(at) FROM connect4.restarts", &[]).await?;
        Ok(row.try_get::<_, Option<i64>>(0)?.map(ServiceTime::from_micros).into_iter().collect())
    }

    async fn close(&self) -> Result<(), StoreError> {
        Ok(())
    }
}
