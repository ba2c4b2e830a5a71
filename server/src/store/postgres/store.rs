//! What the traits of the store are written on.

use std::sync::Arc;

use async_trait::async_trait;
use connect4_protocol::RoomCode;
use jiff::Timestamp;
use tokio_postgres::Row;
use tokio_postgres::types::ToSql;

use super::connection::Parameters;
use super::eras::Fenced;
use super::link::Link;
use super::rows::{column, fields};
use crate::domain::keyring::KeyRow;
use crate::domain::player::PlayerId;
use crate::domain::room::TokenHash;
use crate::store::batch::Batcher;
use crate::store::select::{self, Parameter, Sql};
use crate::store::{Commit, Queries, StoreError, StoredRoom, Write};

/// A room, how many lines have been said in it, and their record.
pub(super) type ChatWrite = (RoomCode, u64, Vec<u8>);

/// Requests share a link only if they may wait for each other, and fail together.
pub(crate) struct Postgres {
    /// These have a link to themselves.
    pub(super) commits: Batcher<Fenced<Write>, Commit>,
    pub(super) chats: Batcher<Fenced<ChatWrite>, Commit>,
    pub(super) loads: Batcher<RoomCode, Option<StoredRoom>>,
    pub(super) quick_seats: Batcher<TokenHash, Option<RoomCode>>,
    pub(super) keys: Batcher<PlayerId, Option<KeyRow>>,
    pub(super) renewals: Batcher<(RoomCode, Timestamp), ()>,
    /// What play depends on and what does not wait for the disk: short reads, news and the lease.
    pub(crate) reader: Arc<Link>,
    /// The other writes that a node cannot serve without: the heartbeat and presence.
    pub(crate) upkeep: Arc<Link>,
    /// Events and chat, whose trouble must not stop the clocks.
    pub(super) events: Arc<Link>,
    /// Finished games, sweeps and other slow requests that no move waits for.
    pub(super) archive: Arc<Link>,
    /// The transaction that holds the lock for quick matches.
    pub(crate) pairing: Arc<Link>,
}

impl Postgres {
    /// Moves do not wait for this request, so its failure is no reason to stop the clocks.
    pub(super) async fn ask_archive(
        &self,
        sql: &'static str,
        parameters: Parameters<'_>,
    ) -> Result<Vec<Row>, StoreError> {
        self.archive.query(sql, parameters).await.map_err(StoreError::of_one_request)
    }
}

#[async_trait]
impl Queries for Postgres {
    async fn select(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<select::Row>, StoreError> {
        run(&self.archive, sql, values).await
    }

    async fn look_up(
        &self,
        sql: Sql,
        values: &[Parameter],
    ) -> Result<Vec<select::Row>, StoreError> {
        run(&self.reader, sql, values).await
    }

    async fn write(&self, sql: Sql, values: &[Parameter]) -> Result<Vec<select::Row>, StoreError> {
        run(&self.archive, sql, values).await
    }
}

async fn run(link: &Link, sql: Sql, values: &[Parameter]) -> Result<Vec<select::Row>, StoreError> {
    let (Sql::Shared(sql) | Sql::Apart { postgres: sql, .. }) = sql;
    let values = column(values, |value| -> Box<dyn ToSql + Send + Sync> {
        match value {
            Parameter::Number(number) => Box::new(number),
            Parameter::Numbers(numbers) => Box::new(numbers),
            Parameter::Bytes(bytes) => Box::new(bytes),
            Parameter::Blobs(blobs) => Box::new(blobs),
            Parameter::Flag(flag) => Box::new(flag),
            Parameter::Code(code) => Box::new(code.as_ref().map_or("", RoomCode::as_str)),
            Parameter::Player(player) => Box::new(player.as_bytes()),
        }
    });
    let values = column(&values, |value| &**value as &(dyn ToSql + Sync));
    link.query(sql, &values).await.map_err(StoreError::of_one_request)?.iter().map(fields).collect()
}
