//! Noticing that a new connection has not reached the database that the earlier ones did.

use parking_lot::Mutex;

use super::connection::Connection;
use crate::store::{Era, StoreError};

/// A promoted copy, a restored snapshot and a restored dump each change one of these. A timeline
/// would not do, since a copy can be started without a new one. It is null until there is a schema.
const IDENTITY: &str = "SELECT CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE
    extract(epoch FROM pg_postmaster_start_time())
    || ' ' || (SELECT oid FROM pg_database WHERE datname = current_database())
    || ' ' || (SELECT oid FROM pg_namespace WHERE nspname = 'connect4') END";

/// The present era, and the identity of its database.
#[derive(Default)]
pub(super) struct Eras(Mutex<(Era, Option<String>)>);

/// A write, with the era in which it was decided.
pub(super) struct Fenced<W> {
    pub(super) write: W,
    era: Option<Era>,
}

impl Eras {
    pub(super) fn present(&self) -> Era {
        self.0.lock().0
    }

    /// The era that a new connection belongs to, which it may be the first of.
    pub(super) async fn of(&self, connection: &Connection) -> Result<Era, StoreError> {
        let found = connection.ask(IDENTITY).await?;
        // What a standby lacks may still be on its way, and must not be taken for lost.
        if found.as_deref() == Some("standby") {
            return Err(StoreError::Down("PostgreSQL is a standby, and takes no writes".into()));
        }
        let (era, known) = &mut *self.0.lock();
        if known.is_none() {
            *known = found;
        } else if let found = Some(found.unwrap_or_default())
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

impl<W> Fenced<W> {
    pub(super) fn new(write: W) -> Self {
        Self { write, era: Era::relied_on() }
    }

    pub(super) fn may_use(&self, connection: &Connection) -> bool {
        self.era.is_none_or(|era| era == connection.era)
    }
}
