//! A node's connections to the database, which are replaced when they break or hang.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::sync::{Mutex, OnceCell};
use tokio::time::sleep;
use tokio_postgres::Row;

use super::Settings;
pub(crate) use super::connection::{Connection, Parameters};
use super::eras::Eras;
use crate::store::batch::{Answers, Batcher};
use crate::store::{Era, StoreError, filling};
use crate::supervisor::Supervisor;

/// One for each purpose, and one that listens.
pub(super) const CONNECTIONS: usize = Purpose::ALL.len() + 1;
const REOPEN_INTERVAL: Duration = Duration::from_secs(1);

/// Requests share a connection only if they may wait for each other, and fail together.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// The commits of rooms.
    Moves,
    /// What play depends on and what does not wait for the disk: short reads, news and the lease.
    Reads,
    /// The other writes that a node cannot serve without: the heartbeat and presence.
    Upkeep,
    /// Chat and events, whose trouble must not stop the clocks.
    Sidelines,
    /// Finished games, sweeps and other slow requests that no move waits for.
    Archive,
    /// The transaction that holds the lock for quick matches.
    Pairing,
}

/// What all users of one node's [`Settings`] have in common.
#[derive(Default)]
pub(super) struct Shared {
    /// Set once a connection is known to keep its session.
    pub(super) has_sessions: OnceCell<()>,
    pub(super) eras: Eras,
    connections: [Mutex<Option<Arc<Connection>>>; Purpose::ALL.len()],
}

/// The node's one connection for a purpose. Requests on it are pipelined.
pub(crate) struct Link {
    settings: Settings,
    purpose: Purpose,
}

impl Purpose {
    const ALL: [Self; 6] =
        [Self::Moves, Self::Reads, Self::Upkeep, Self::Sidelines, Self::Archive, Self::Pairing];
}

/// Opens every link, and keeps it open. One that opened when first needed could find the pool full.
pub(super) async fn open_all(
    settings: &Settings,
    supervisor: &Supervisor,
) -> Result<(), StoreError> {
    let links = Purpose::ALL.map(|purpose| Link::new(settings, purpose));
    try_join_all(links.iter().map(|link| link.connection())).await?;
    supervisor.spawn("reopens connections", async move {
        for link in links.iter().cycle() {
            sleep(REOPEN_INTERVAL / links.len() as u32).await;
            if let Err(error) = link.connection().await {
                tracing::debug!(%error, "cannot reopen a connection");
            }
        }
    });
    Ok(())
}

impl Link {
    pub(crate) fn new(settings: &Settings, purpose: Purpose) -> Arc<Self> {
        Arc::new(Self { settings: settings.clone(), purpose })
    }

    /// Gathers requests into batches, which `serve` answers over this link.
    pub(crate) fn batcher<Q: Send + 'static, R: Send + 'static, F>(
        self: &Arc<Self>,
        supervisor: &Supervisor,
        job: &'static str,
        serve: impl Fn(Arc<Self>, Vec<Q>) -> F + Send + 'static,
    ) -> Batcher<Q, R>
    where
        F: Future<Output = Answers<R>> + Send,
    {
        let link = Arc::clone(self);
        Batcher::start(supervisor, job, filling::usual, move |requests| {
            serve(Arc::clone(&link), requests)
        })
    }

    pub(crate) async fn query(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        self.connection().await?.query(sql, parameters).await
    }

    pub(crate) async fn query_one(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Row, StoreError> {
        let row = self.query(sql, parameters).await?.pop();
        row.ok_or_else(|| StoreError::Down("a row that the schema always has is missing".into()))
    }

    /// The era of the last connection that this node has opened.
    pub(crate) fn era(&self) -> Era {
        self.settings.shared.eras.present()
    }

    pub(crate) async fn connection(&self) -> Result<Arc<Connection>, StoreError> {
        let mut current = self.settings.shared.connections[self.purpose as usize].lock().await;
        match current.as_ref().filter(|it| it.is_current(&self.settings)) {
            Some(connection) => Ok(Arc::clone(connection)),
            None => Ok(Arc::clone(
                current.insert(Arc::new(Connection::open(&self.settings, None).await?)),
            )),
        }
    }
}
