//! One session on the database.

use std::collections::HashMap;
use std::future::poll_fn;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::task::AbortHandle;
use tokio::time::timeout;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;
use tokio_postgres::{AsyncMessage, Client, Row, SimpleQueryMessage, Statement};

use super::dial::Dialer;
use crate::store::{Era, StoreError};

/// How many a node keeps.
pub(super) const CONNECTIONS: usize = 7;
/// Shorter than any caller's patience, or a hung connection would never be found out.
const QUERY_TIMEOUT: Duration = Duration::from_millis(3500);

/// How PostgreSQL and its poolers say that they have no connection to spare.
const SHORTAGES: [&str; 6] = [
    "too many clients",
    "too many connections",
    "remaining connection slots",
    "no more connections",
    "max clients",
    "query_wait_timeout",
];

pub(crate) type Parameters<'a> = &'a [&'a (dyn ToSql + Sync)];

pub(crate) struct Connection {
    pub(crate) client: Client,
    pub(super) era: Era,
    statements: Mutex<HashMap<&'static str, Statement>>,
    setup_timeout: Duration,
    driver: AbortHandle,
}

impl Connection {
    /// A connection on which nothing has been set.
    pub(super) async fn log_in(
        dialer: &Dialer,
        notifications: Option<mpsc::Sender<String>>,
    ) -> Result<Self, StoreError> {
        let (client, mut socket) = dialer.connect().await.map_err(explain_shortage)?;
        let drive = async move {
            while let Some(Ok(message)) = poll_fn(|context| socket.poll_message(context)).await {
                if let (AsyncMessage::Notification(it), Some(sender)) = (message, &notifications) {
                    let _ = sender.send(it.payload().into()).await;
                }
            }
        };
        let host_is_left = dialer.host_is_left();
        let driver = tokio::spawn(async move {
            tokio::select! {
                () = drive => {}
                () = host_is_left => {}
            }
        });
        let (setup_timeout, driver) = (dialer.setup_timeout(), driver.abort_handle());
        Ok(Self {
            client,
            era: Era::default(),
            statements: Mutex::default(),
            setup_timeout,
            driver,
        })
    }

    /// Runs statements that set a session up, and gives the last value that they select.
    pub(crate) async fn ask(&self, sql: &str) -> Result<Option<String>, StoreError> {
        let answer = timeout(self.setup_timeout, self.client.simple_query(sql)).await;
        let answer = answer.map_err(|_| {
            shortage("it took the login and then did not answer, as a pooler does when it is full")
        })?;
        let messages = answer.map_err(|error| explain_shortage(error.into()))?;
        Ok(messages.iter().rev().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.try_get(0).ok()?.map(String::from),
            _ => None,
        }))
    }

    pub(crate) async fn query(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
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
        let silent = |_| Err(StoreError::Down("PostgreSQL does not answer".into()));
        let outcome = timeout(QUERY_TIMEOUT, query).await.unwrap_or_else(silent);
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
            // Quick match has chosen a second seat for a token, or two results have moved one rating.
            Some(cause)
                if matches!(
                    (cause.table(), cause.code()),
                    (Some("quick_seats"), &SqlState::UNIQUE_VIOLATION)
                        | (Some("ratings"), &SqlState::NOT_NULL_VIOLATION)
                ) =>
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

fn explain_shortage(error: StoreError) -> StoreError {
    let cause = error.to_string();
    if SHORTAGES.iter().any(|words| cause.contains(words)) { shortage(&cause) } else { error }
}

fn shortage(cause: &str) -> StoreError {
    StoreError::Down(format!(
        "{cause}. Each node needs {CONNECTIONS} connections, so allow that many for each in \
         max_connections, in the role's and the database's limits, and in a pooler's pool size"
    ))
}
