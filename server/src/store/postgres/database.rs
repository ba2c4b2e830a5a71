//! The database as one node reaches it.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::connection::Connection;
use super::dial::Dialer;
use super::{Settings, pooler};
use crate::store::{Era, StoreError};

/// A promoted copy, a restored snapshot and a restored dump each change one of these. A timeline
/// would not do, since a copy can be started without a new one. It is null until there is a schema.
const IDENTITY: &str = "SELECT CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE
    extract(epoch FROM pg_postmaster_start_time())
    || ' ' || (SELECT oid FROM pg_database WHERE datname = current_database())
    || ' ' || (SELECT oid FROM pg_namespace WHERE nspname = 'connect4') END";

/// Plans are made once, often while the tables are empty, so they must not rely on that. A frozen
/// node must not hold the lock for quick matches. A commit must wait for the disk, and any setting
/// that does so is kept, but as the session's own, where a reload cannot turn it off.
const SESSION: &str = "SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;
    SET jit = off; SET default_transaction_isolation = 'read committed';
    SET lock_timeout = '3s'; SET idle_in_transaction_session_timeout = '8s';
    SELECT set_config('synchronous_commit',
        coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), false)";

pub(crate) struct Database {
    dialer: Dialer,
    /// The present era, and the identity of its database.
    era: Mutex<(Era, Option<String>)>,
}

impl Database {
    /// Fails unless a connection to it keeps its session.
    pub(super) async fn reach(settings: &Settings) -> Result<Arc<Self>, StoreError> {
        let dialer = Dialer::new(settings);
        pooler::check(&dialer).await?;
        Ok(Arc::new(Self { dialer, era: Mutex::default() }))
    }

    /// The payloads of its notifications go to `notifications`.
    pub(crate) async fn connect(
        &self,
        notifications: Option<mpsc::Sender<String>>,
    ) -> Result<Connection, StoreError> {
        let mut connection = Connection::log_in(&self.dialer, notifications).await?;
        connection.era = self.era_of(connection.ask(IDENTITY).await?)?;
        connection.ask(SESSION).await?;
        Ok(connection)
    }

    /// The era of the last connection that this node has opened.
    pub(crate) fn era(&self) -> Era {
        self.era.lock().0
    }

    /// Whether it is open, and to the database that this node has reached last.
    pub(crate) fn is_current(&self, connection: &Connection) -> bool {
        !connection.client.is_closed() && connection.era == self.era()
    }

    /// The era that a new connection belongs to, which it may be the first of.
    fn era_of(&self, identity: Option<String>) -> Result<Era, StoreError> {
        // What a standby lacks may still be on its way, and must not be taken for lost.
        if identity.as_deref() == Some("standby") {
            return Err(StoreError::Down("PostgreSQL is a standby, and takes no writes".into()));
        }
        let (era, known) = &mut *self.era.lock();
        if known.is_none() {
            *known = identity;
        } else if let found = Some(identity.unwrap_or_default())
            && *known != found
        {
            tracing::warn!(
                "PostgreSQL has restarted, failed over or been restored, so this node checks all \
                 that it holds against the database's history"
            );
            (*era, *known) = (Era(era.0.wrapping_add(1)), found);
        }
        Ok(*era)
    }
}
