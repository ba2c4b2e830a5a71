//! The store for several nodes. No node owns a room: each commit is a compare-and-swap.

mod backfill;
mod chats;
mod connection;
mod dates;
mod eras;
mod events;
mod games;
mod health;
mod import;
mod keys;
pub(crate) mod link;
mod moderation;
mod players;
mod pooler;
mod rooms;
pub(crate) mod schema;
mod settings;
mod tls;
mod walk;

use std::sync::Arc;
use std::time::Instant;

use connect4_protocol::RoomCode;
use jiff::Timestamp;
use tokio_postgres::Row;

use self::eras::Fenced;
pub(crate) use self::import::import;
use self::link::{Connection, Link, Parameters, Purpose};
pub(crate) use self::settings::Settings;
use super::batch::Batcher;
use super::{Commit, StoreError, StoredRoom, Write, filling};
use crate::domain::keyring::KeyRow;
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::metrics::CommitMetrics;
use crate::supervisor::Supervisor;

/// Moves, the heartbeat and slow reads each have connections of their own, so none waits for another.
pub(crate) struct Postgres {
    commits: Batcher<Fenced<Write>, Commit>,
    chats: Batcher<Fenced<chats::ChatWrite>, Commit>,
    loads: Batcher<RoomCode, Option<StoredRoom>>,
    quick_seats: Batcher<TokenHash, Option<RoomCode>>,
    keys: Batcher<PlayerId, Option<KeyRow>>,
    renewals: Batcher<(RoomCode, Timestamp), ()>,
    reader: Arc<Link>,
    archive: Arc<Link>,
    events: Arc<Link>,
    heartbeat: Arc<Link>,
}

impl Postgres {
    pub(crate) async fn open(
        settings: &Settings,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, StoreError> {
        schema::migrate(&mut Connection::open(settings, None).await?.client).await?;
        link::open_all(settings, supervisor).await?;
        let [writer, reader, archive, sidelines, heartbeat] =
            [Purpose::Moves, Purpose::Reads, Purpose::Archive, Purpose::Sidelines, Purpose::Upkeep]
                .map(|purpose| Link::new(settings, purpose));
        if reader.query_one("SELECT current_setting('fsync')", &[]).await?.try_get::<_, &str>(0)?
            == "off"
        {
            tracing::warn!(
                "PostgreSQL runs with fsync = off, so a power failure can lose any game"
            );
        }
        let commits = Batcher::start(
            supervisor,
            "commits rooms",
            filling::usual,
            move |writes: Vec<Fenced<Write>>| {
                let (writer, metrics) = (Arc::clone(&writer), metrics.clone());
                async move {
                    let began = Instant::now();
                    let outcomes = rooms::commit(&writer, &writes).await;
                    metrics.observe(writes.len(), began.elapsed());
                    outcomes
                }
            },
        );
        Ok(Self {
            commits,
            chats: sidelines.batcher(supervisor, "commits chat", chats::commit),
            loads: reader.batcher(supervisor, "loads rooms", rooms::load),
            quick_seats: reader.batcher(supervisor, "finds quick seats", rooms::find_quick_seats),
            keys: reader.batcher(supervisor, "finds keys", keys::find),
            renewals: archive.batcher(supervisor, "puts expiry off", rooms::keep_until),
            reader,
            archive,
            events: sidelines,
            heartbeat,
        })
    }

    /// Moves do not wait for this request, so its failure is no reason to stop the clocks.
    async fn ask_archive(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        self.archive.query(sql, parameters).await.map_err(StoreError::of_one_request)
    }
}

/// One field of each item, as the array that `unnest` turns back into rows.
pub(crate) fn column<'a, T, F>(items: &'a [T], field: impl Fn(&'a T) -> F) -> Vec<F> {
    items.iter().map(field).collect()
}

/// The room that a row's `code` names.
pub(crate) fn code_in(row: &Row) -> Option<RoomCode> {
    row.try_get::<_, &str>("code").ok()?.parse().ok()
}

/// Like [`code_in`], for a reader that would lose its place if it passed over a row.
fn required_code_in(row: &Row) -> Result<RoomCode, StoreError> {
    code_in(row).ok_or_else(|| StoreError::Damaged("a stored room code is not one".into()))
}

fn game_number_in(row: &Row) -> Result<u32, StoreError> {
    let number = row.try_get::<_, i64>("number")?.try_into();
    number.map_err(|_| StoreError::Damaged("a stored game's number is out of range".into()))
}

/// Names are kept as UTF-8 bytes, since the database's own encoding may not have their letters.
fn name_in(row: &Row, column: &str) -> Result<Option<String>, StoreError> {
    let bytes: Option<&[u8]> = row.try_get(column)?;
    Ok(bytes.map(|bytes| String::from_utf8_lossy(bytes).into_owned()))
}
