//! The store for several nodes. No node owns a room: each commit is a compare-and-swap.

mod backfill;
mod chats;
mod connection;
mod database;
mod dates;
mod dial;
mod eras;
mod events;
mod export;
mod games;
mod health;
mod import;
mod keys;
pub(crate) mod link;
mod pooler;
mod rooms;
mod rows;
pub(crate) mod schema;
mod settings;
mod store;
mod walk;

use std::sync::Arc;
use std::time::Instant;

pub(crate) use self::database::Database;
use self::eras::Fenced;
pub(crate) use self::export::export;
pub(crate) use self::import::import;
pub(crate) use self::rows::{code_in, column};
pub(crate) use self::settings::Settings;
#[cfg(feature = "fuzzing")]
pub(crate) use self::settings::fuzz;
pub(crate) use self::store::Postgres;
use super::batch::Batcher;
use super::{StoreError, Write};
use crate::metrics::CommitMetrics;
use crate::supervisor::Supervisor;

impl Postgres {
    pub(crate) async fn open(
        settings: &Settings,
        metrics: CommitMetrics,
        supervisor: &Supervisor,
    ) -> Result<Self, StoreError> {
        let database = Database::reach(settings).await?;
        schema::migrate(&mut database.connect(None).await?.client).await?;
        let [writer, reader, upkeep, events, archive, pairing] =
            link::open_all(&database, supervisor).await?;
        if reader.query_one("SELECT current_setting('fsync') = 'off'", &[]).await?.try_get(0)? {
            tracing::warn!(
                "PostgreSQL runs with fsync = off, so a power failure can lose any game"
            );
        }
        let commits =
            Batcher::start(supervisor, "commits rooms", move |writes: Vec<Fenced<Write>>| {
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
            chats: events.batcher(supervisor, "commits chat", chats::commit),
            loads: reader.batcher(supervisor, "loads rooms", rooms::load),
            quick_seats: reader.batcher(supervisor, "finds quick seats", rooms::find_quick_seats),
            keys: reader.batcher(supervisor, "finds keys", keys::find),
            renewals: archive.batcher(supervisor, "puts expiry off", rooms::keep_until),
            reader,
            upkeep,
            events,
            archive,
            pairing,
        })
    }
}
