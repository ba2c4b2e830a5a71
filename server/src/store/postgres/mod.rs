//! The store for several nodes. No node owns a room: each commit is a compare-and-swap, and
//! notifications tell the others to reread.

mod cluster;
mod import;
mod link;
mod news;
mod presence;
mod rooms;
mod schema;
mod settings;
mod tls;

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use tokio_postgres::Row;

pub(crate) use self::cluster::{Cluster, Matchmaking};
pub(crate) use self::import::import;
use self::link::{Connection, Link, QUERY_TIMEOUT};
pub(crate) use self::news::News;
pub(crate) use self::presence::Announcement;
use self::presence::Announcer;
pub(crate) use self::settings::Settings;
use super::batch::Batcher;
use super::{Commit, Store, StoreError, StoredRoom, Write};
use crate::metrics::CommitMetrics;
use crate::time::{ServiceTime, micros};

const SWEEP_TIMEOUT: Duration = Duration::from_secs(300);

pub(crate) struct Postgres {
    /// This process's name among the nodes. It is never used again.
    node: i64,
    commits: Batcher<Write, Commit>,
    loads: Batcher<RoomCode, Option<StoredRoom>>,
    renewals: Batcher<(RoomCode, Timestamp), ()>,
    announcer: Arc<Announcer>,
    /// For the heartbeat, and other short requests that are too rare to batch.
    control: Arc<Link>,
    settings: Settings,
}

impl Postgres {
    pub(crate) async fn open(
        settings: &Settings,
        metrics: CommitMetrics,
    ) -> Result<Self, StoreError> {
        schema::migrate(&mut Connection::open(settings, None).await?.client).await?;
        let node = getrandom::u64().map_err(|error| StoreError::down(&error))?.cast_signed();
        let [writer, reader, presence, control] =
            [(); 4].map(|()| Link::new(settings, QUERY_TIMEOUT));
        // Now, so that the first players do not wait for the logins.
        tokio::try_join!(
            writer.connection(),
            reader.connection(),
            presence.connection(),
            control.connection()
        )?;
        let commits = Batcher::start(move |writes: Vec<Write>| {
            let (writer, metrics) = (Arc::clone(&writer), metrics.clone());
            async move {
                let began = Instant::now();
                let outcomes = rooms::commit(&writer, node, &writes).await;
                metrics.observe(writes.len(), began.elapsed());
                outcomes
            }
        });
        let loads = Batcher::start(move |codes: Vec<RoomCode>| {
            let reader = Arc::clone(&reader);
            async move { rooms::load(&reader, node, &codes).await }
        });
        let link = Arc::clone(&presence);
        let renewals = Batcher::start(move |renewals: Vec<(RoomCode, Timestamp)>| {
            let link = Arc::clone(&link);
            async move { rooms::keep_until(&link, &renewals).await }
        });
        let announcer = Announcer::new(node, presence);
        Ok(Self { node, commits, loads, renewals, announcer, control, settings: settings.clone() })
    }
}

#[async_trait]
impl Store for Postgres {
    async fn commit(&self, write: Write) -> Result<Commit, StoreError> {
        self.commits.submit(write).await
    }

    async fn room(&self, code: RoomCode) -> Result<Option<StoredRoom>, StoreError> {
        self.loads.submit(code).await
    }

    async fn game(&self, code: RoomCode, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        const SQL: &str = "SELECT record FROM connect4.games WHERE room = $1 AND number = $2";
        let rows = self.control.query(SQL, &[&code.as_str(), &i64::from(number)]).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    /// Also renews this node's lease. The database's own clock keeps several nodes from adding
    /// the same second twice.
    async fn advance_clock(&self, credit: Duration) -> Result<ServiceTime, StoreError> {
        const SQL: &str = "WITH clock AS (
                UPDATE connect4.service_clock SET beat_at = clock_timestamp(), now = now +
                    least($2, greatest(0, extract(epoch FROM clock_timestamp() - beat_at) * 1e6)::bigint)
                RETURNING now
            ), probe AS (
                -- Takes the lock that a move needs, so time stops while moves are blocked.
                UPDATE connect4.rooms SET version = version WHERE false
            )
            INSERT INTO connect4.nodes SELECT $1, now FROM clock
            ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at
            RETURNING seen_at, xmax = 0 AS is_new";
        let row = self.control.query_one(SQL, &[&self.node, &micros(credit)]).await?;
        if row.try_get("is_new")? {
            tokio::spawn(Arc::clone(&self.announcer).announce_all_again());
        }
        Ok(ServiceTime::from_micros(row.try_get("seen_at")?))
    }

    async fn check_space(&self) -> Result<(), StoreError> {
        // About a megabyte. A role that may not make temporary tables goes without the check.
        const SQL: &str = "DO $$ BEGIN
                CREATE TEMPORARY TABLE probe ON COMMIT DROP AS SELECT generate_series(1, 30000);
            EXCEPTION WHEN insufficient_privilege THEN NULL; END $$";
        self.control.query(SQL, &[]).await.map(drop)
    }

    async fn due(&self, time: ServiceTime) -> Result<Vec<(RoomCode, ServiceTime)>, StoreError> {
        const SQL: &str =
            "SELECT code, deadline FROM connect4.rooms WHERE deadline <= $1 ORDER BY deadline";
        let read =
            |row: &Row| Some((code_in(row)?, ServiceTime::from_micros(row.try_get(1).ok()?)));
        Ok(self.control.query(SQL, &[&time.as_micros()]).await?.iter().filter_map(read).collect())
    }

    async fn keep_until(&self, code: RoomCode, expires_at: Timestamp) -> Result<(), StoreError> {
        self.renewals.submit((code, expires_at)).await
    }

    async fn expire_rooms(&self, now: Timestamp) -> Result<u64, StoreError> {
        const DELETE: &str = "DELETE FROM connect4.rooms WHERE code IN
            (SELECT code FROM connect4.rooms WHERE expires_at <= $1 FOR UPDATE SKIP LOCKED)";
        let link = Link::new(&self.settings, SWEEP_TIMEOUT);
        link.query(DELETE, &[&now.as_second()]).await?;
        let count: i64 =
            link.query_one("SELECT count(*) FROM connect4.rooms", &[]).await?.try_get(0)?;
        Ok(count.cast_unsigned())
    }

    async fn expire_games(&self, ended_before: Timestamp) -> Result<(), StoreError> {
        const DELETE: &str = "DELETE FROM connect4.games WHERE ended_at < $1";
        Link::new(&self.settings, SWEEP_TIMEOUT)
            .query(DELETE, &[&ended_before.as_second()])
            .await
            .map(drop)
    }

    async fn close(&self) -> Result<(), StoreError> {
        self.announcer.retire().await
    }
}

/// One field of each item, as the array that `unnest` turns back into rows.
fn column<'a, T, F>(items: &'a [T], field: impl Fn(&'a T) -> F) -> Vec<F> {
    items.iter().map(field).collect()
}

fn code_in(row: &Row) -> Option<RoomCode> {
    row.try_get::<_, &str>("code").ok()?.parse().ok()
}
