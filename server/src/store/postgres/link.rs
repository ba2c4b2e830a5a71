//! A node's connections to the database, which are replaced when they break or hang.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::sync::Mutex;
use tokio::time::sleep;
use tokio_postgres::Row;

use super::Database;
use super::connection::CONNECTIONS;
pub(crate) use super::connection::{Connection, Parameters};
use crate::store::StoreError;
use crate::store::batch::{Answers, Batcher};
use crate::supervisor::Supervisor;

/// The connection that listens is no link.
const LINKS: usize = CONNECTIONS - 1;
const REOPEN_INTERVAL: Duration = Duration::from_secs(1);

/// One connection at a time. Requests on it are pipelined.
pub(crate) struct Link {
    pub(crate) database: Arc<Database>,
    current: Mutex<Option<Arc<Connection>>>,
}

/// Opens every link, and keeps it open. One that opened when first needed could find the pool full.
pub(super) async fn open_all(
    database: &Arc<Database>,
    supervisor: &Supervisor,
) -> Result<[Arc<Link>; LINKS], StoreError> {
    let link = |()| Arc::new(Link { database: Arc::clone(database), current: Mutex::default() });
    let links = [(); LINKS].map(link);
    try_join_all(links.iter().map(|link| link.connection())).await?;
    let kept = links.clone();
    supervisor.spawn("reopens connections", async move {
        for link in kept.iter().cycle() {
            sleep(REOPEN_INTERVAL / LINKS as u32).await;
            if let Err(error) = link.connection().await {
                tracing::debug!(%error, "cannot reopen a connection");
            }
        }
    });
    Ok(links)
}

impl Link {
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
        Batcher::start(supervisor, job, move |requests| serve(Arc::clone(&link), requests))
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

    pub(crate) async fn connection(&self) -> Result<Arc<Connection>, StoreError> {
        let mut current = self.current.lock().await;
        match current.as_ref().filter(|it| self.database.is_current(it)) {
            Some(connection) => Ok(Arc::clone(connection)),
            None => Ok(Arc::clone(current.insert(self.database.connect(None).await?.into()))),
        }
    }
}
