//! The store for several nodes. No node owns a room: each commit is a compare-and-swap.

mod chats;
mod games;
mod health;
mod import;
pub(crate) mod link;
mod rooms;
pub(crate) mod schema;
mod settings;
mod tls;

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_protocol::RoomCode;
use jiff::Timestamp;
use tokio_postgres::Row;

pub(crate) use self::import::import;
use self::link::{Connection, Link, QUERY_TIMEOUT};
pub(crate) use self::settings::Settings;
use super::batch::Batcher;
use super::{Commit, StoreError, StoredRoom, Write};
use crate::domain::room::TokenHash;
use crate::metrics::CommitMetrics;
use crate::supervisor::Supervisor;

const SWEEP_TIMEOUT: Duration = Duration::from_secs(300);

/// Moves, the heartbeat and slow reads each have connections of their own, so none waits for another.
pub(crate) struct Postgres {
    commits: Batcher<Write, Commit>,
    loads: Batcher<RoomCode, Option<StoredRoom>>,
    quick_seats: Batcher<TokenHash, Option<RoomCode>>,
    renewals: Batcher<(RoomCode, Timestamp), ()>,
    /// For the short reads that play depends on.
    reader: Arc<Link>,
    /// For finished games and other requests that no move waits for.
    archive: Arc<Link>,
    chat_writer: Arc<Link>,
    heartbeat: Arc<Link>,
    settings: Settings,
}

impl Postgres {
    pub(crate) async fn open(
        settings: &Settings,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, StoreError> {
        schema::migrate(&mut Connection::open(settings, None).await?.client).await?;
        let [writer, reader, archive, chat_writer, heartbeat] =
            [(); 5].map(|()| Link::new(settings, QUERY_TIMEOUT));
        // Logging in now spares the first players the wait.
        tokio::try_join!(writer.connection(), reader.connection(), heartbeat.connection())?;
        let commits = Batcher::start(supervisor, "commits rooms", move |writes: Vec<Write>| {
            let (writer, metrics) = (Arc::clone(&writer), metrics.clone());
            async move {
                let began = Instant::now();
                let outcomes = rooms::commit(&writer, &writes).await;
                metrics.observe(writes.len(), began.elapsed());
                outcomes
            }
        });
        Ok(Self {
            commits,
            loads: reader.batcher(supervisor, "loads rooms", rooms::load),
            quick_seats: reader.batcher(supervisor, "finds quick seats", rooms::find_quick_seats),
            renewals: archive.batcher(supervisor, "puts expiry off", rooms::keep_until),
            reader,
            archive,
            chat_writer,
            heartbeat,
            settings: settings.clone(),
        })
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
