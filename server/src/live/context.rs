//! All that a live room may reach. No other room is among it.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorReply, RoomCode};
use jiff::Timestamp;
use tokio::sync::Notify;

use super::alarms::Alarms;
use super::departures::Departures;
use super::ratings::{self, RatingTurns};
use super::{Health, History, ServiceClock};
use crate::cluster::{Cluster, Elsewhere};
use crate::domain::conversation::Conversation;
use crate::domain::room::{Policy, Room, record};
use crate::domain::seal::Unreadable;
use crate::metrics::Metrics;
use crate::store::{Store, StoreError, StoredRoom};

pub(super) struct RoomContext {
    pub(super) store: Arc<dyn Store>,
    pub(super) cluster: Arc<dyn Cluster>,
    pub(super) health: Arc<Health>,
    pub(super) clock: Arc<ServiceClock>,
    pub(super) history: History,
    pub(super) alarms: Alarms,
    /// Rung after a commit that has left notices to send.
    pub(super) new_notices: Notify,
    pub(super) rating_turns: RatingTurns,
    pub(super) departures: Departures,
    pub(super) settings: Settings,
    pub(super) metrics: Arc<Metrics>,
}

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) policy: Policy,
    /// The most of a move's round trip that is not charged.
    pub(crate) max_lag: Duration,
    /// How long a player whom the service dropped has to come back.
    pub(crate) return_time: Duration,
}

/// A room as the store has it.
pub(super) struct Loaded {
    pub(super) room: Room,
    pub(super) expires_at: Timestamp,
    /// Absent if nothing has been said that the reader lacks.
    pub(super) conversation: Option<Conversation>,
}

impl RoomContext {
    /// `heard` is how many lines of chat the caller has. A failed load is an error, never `None`.
    pub(super) async fn load(
        &self,
        code: RoomCode,
        heard: u64,
    ) -> Result<Option<Loaded>, ErrorReply> {
        let load = async {
            let Some(stored) = self.store.room(code).await? else { return Ok(None) };
            let StoredRoom { expires_at, record, said } = stored;
            let room =
                record::decode_room(&record).map_err(|it| StoreError::unreadable(code, it))?;
            let conversation = if said > heard { self.load_chat(code, said).await? } else { None };
            Ok(Some(Loaded { room, expires_at, conversation }))
        };
        self.health.ask(load).await
    }

    pub(super) async fn look_up_ratings(&self, room: &mut Room) -> Result<bool, ErrorReply> {
        ratings::look_up(room, (&*self.store, &self.health), self.clock.date()).await
    }

    pub(super) async fn ask_elsewhere(
        &self,
        code: RoomCode,
    ) -> Result<Option<Elsewhere>, ErrorReply> {
        self.health.ask_to_read(self.cluster.elsewhere(code, self.clock.now())).await
    }

    async fn load_chat(
        &self,
        code: RoomCode,
        said: u64,
    ) -> Result<Option<Conversation>, StoreError> {
        let Some(record) = self.store.chat(code).await? else { return Ok(None) };
        match Conversation::decode(&record) {
            Ok(conversation) => Ok(Some(conversation)),
            // The game can go on without its old lines.
            Err(damage @ Unreadable::Damaged(_)) => {
                self.health.report(&StoreError::unreadable(code, damage));
                Ok(Some(Conversation::forgotten(said)))
            }
            Err(newer) => Err(StoreError::unreadable(code, newer)),
        }
    }
}
