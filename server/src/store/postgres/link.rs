//! Connections to the database, which are replaced when they break or hang.

use std::collections::HashMap;
use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::task::AbortHandle;
use tokio::time::timeout;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Row, Statement};

use super::Settings;
use crate::store::batch::{Answers, Batcher};
use crate::store::{StoreError, filling};
use crate::supervisor::Supervisor;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Shorter than any caller's patience, or a hung connection would never be found out.
pub(crate) const QUERY_TIMEOUT: Duration = Duration::from_millis(3500);

/// Plans are made once, often while the tables are empty, so they must not rely on that. A frozen
/// node must not hold the lock for quick matches.
const SESSION: &str = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
    SET jit = off; SET default_transaction_isolation = 'read committed';
    SET lock_timeout = '3s'; SET idle_in_transaction_session_timeout = '8s'";

pub(crate) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

/// One connection, opened on demand. Requests on it are pipelined.
pub(crate) struct Link {
    settings: Settings,
    query_timeout: Duration,
    current: tokio::sync::Mutex<Option<Arc<Connection>>>,
}

pub(crate) struct Connection {
    pub(crate) client: Client,
    statements: Mutex<HashMap<&'static str, Statement>>,
    driver: AbortHandle,
}

impl Link {
    pub(crate) fn new(settings: &Settings, query_timeout: Duration) -> Arc<Self> {
        Arc::new(Self { settings: settings.clone(), query_timeout, current: Default::default() })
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
        self.connection().await?.query(sql, parameters, self.query_timeout).await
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
        match current.as_ref().filter(|connection| !connection.client.is_closed()) {
            Some(connection) => Ok(Arc::clone(connection)),
            None => Ok(Arc::clone(
                current.insert(Arc::new(Connection::open(&self.settings, None).await?)),
            )),
        }
    }
}

impl Connection {
    /// The payloads of its notifications go to `notifications`.
    pub(crate) async fn open(
        settings: &Settings,
        notifications: Option<mpsc::Sender<String>>,
    ) -> Result<Self, StoreError> {
        let (client, mut socket) = settings.connect().await?;
        let open = async {
            let drive = async move {
                while let Some(Ok(message)) = poll_fn(|context| socket.poll_message(context)).await
                {
                    if let (AsyncMessage::Notification(it), Some(sender)) =
                        (message, &notifications)
                    {
                        let _ = sender.send(it.payload().into()).await;
                    }
                }
            };
            let host_is_left = settings.host_is_left();
            let driver = tokio::spawn(async move {
                tokio::select! {
                    () = drive => {}
                    () = host_is_left => {}
                }
            });
            let connection =
                Self { client, statements: Mutex::default(), driver: driver.abort_handle() };
            connection.client.batch_execute(SESSION).await?;
            Ok(connection)
        };
        timeout(CONNECT_TIMEOUT, open).await.unwrap_or_else(|_| Err(silent()))
    }

    pub(crate) async fn query(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
        limit: Duration,
    ) -> Result<Vec<Row>, StoreError> {
        let query = async {
            let cached = self.statements.lock().get(sql).cloned();
            let statement = match cached {
                Some(statement) => statement,
                None => {
                    let statement = self.client.prepare(sql).await?;
                    self.statements.lock().insert(sql, statement.clone());
                    statement
                }
            };
            Ok(self.client.query(&statement, parameters).await?)
        };
        let outcome = timeout(limit, query).await.unwrap_or_else(|_| Err(silent()));
        if matches!(outcome, Err(StoreError::Down(_))) {
            self.driver.abort();
        }
        outcome
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.driver.abort();
    }
}

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> Self {
        match error.as_db_error() {
            // This is how commit.sql refuses a token a second seat.
            Some(cause)
                if *cause.code() == SqlState::NOT_NULL_VIOLATION
                    && cause.table() == Some("quick_seats") =>
            {
                Self::Busy
            }
            // Bad data, integrity violations and corruption concern one request and not the whole
            // store. The detail, which quotes the row, is left out.
            Some(cause)
                if ["22", "23", "XX"]
                    .iter()
                    .any(|class| cause.code().code().starts_with(class)) =>
            {
                Self::Damaged(cause.message().into())
            }
            Some(cause) => Self::Down(format!("PostgreSQL says: {}", cause.message())),
            None => Self::down(&error),
        }
    }
}

fn silent() -> StoreError {
    StoreError::Down("PostgreSQL does not answer".into())
}
