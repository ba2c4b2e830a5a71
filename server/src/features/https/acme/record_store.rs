//! The record's place in the store.

use std::sync::Arc;

use super::record::Record;
use super::request::Request;
use crate::domain::seal::Unreadable;
use crate::store::{Commit, Secrets, Store, StoreError};

#[derive(Clone)]
pub(super) struct RecordStore {
    store: Arc<dyn Store>,
    /// Another domain or authority has a record of its own, and so starts with no wait.
    name: String,
}

impl RecordStore {
    pub(super) fn new(store: Arc<dyn Store>, Request { domain, directory }: &Request) -> Self {
        Self { store, name: format!("certificate for {domain} from {directory}") }
    }

    pub(super) async fn read(&self) -> Result<Record, StoreError> {
        decode(self.store.secret(&self.name).await?.as_deref())
    }

    /// Stores what `change` makes of the latest record, and says whether it made anything.
    pub(super) async fn update(
        &self,
        change: impl Fn(Record) -> Option<Record>,
    ) -> Result<bool, StoreError> {
        loop {
            let old = self.store.secret(&self.name).await?;
            let Some(new) = change(decode(old.as_deref())?) else { return Ok(false) };
            if self.store.swap_secret(&self.name, old, new.encode()).await? == Commit::Stored {
                return Ok(true);
            }
        }
    }
}

/// A damaged record counts as none, since a new order makes up for all of it.
fn decode(stored: Option<&[u8]>) -> Result<Record, StoreError> {
    match stored.map(Record::decode) {
        Some(Ok(record)) => Ok(record),
        None | Some(Err(Unreadable::Damaged(_))) => Ok(Record::default()),
        Some(Err(newer)) => Err(StoreError::Newer(format!("the certificate: {newer}"))),
    }
}
