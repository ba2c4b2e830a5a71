//! All that events may reach, and their dealings with the store and the rooms.

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorReply, RoomCode};

use crate::cluster::Crowds;
use crate::domain::room::{Person, Policy};
use crate::live::{Live, LiveRoom, in_time};
use crate::metrics::Metrics;
use crate::store::{Store, StoreError};

pub(super) const ROOMS_AT_ONCE: usize = 32;

pub(crate) struct Parts {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) crowds: Arc<dyn Crowds>,
    pub(crate) live: Live,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) policy: Policy,
    pub(crate) most_entrants: usize,
    /// Nobody is paired while the store has this many rooms.
    pub(crate) most_rooms: u64,
    /// How long an event is kept once it is over.
    pub(crate) keep: Option<Duration>,
}

impl Parts {
    pub(super) async fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, ErrorReply> {
        in_time(self.live.health.ask(request)).await
    }

    pub(super) async fn room(&self, code: RoomCode) -> Result<Option<Arc<LiveRoom>>, ErrorReply> {
        in_time(self.live.rooms.find_sound(code)).await
    }

    pub(super) async fn expel(&self, code: RoomCode, person: Person) -> Result<(), ErrorReply> {
        let Some(room) = self.room(code).await? else { return Ok(()) };
        in_time(room.expel(person)).await
    }
}
