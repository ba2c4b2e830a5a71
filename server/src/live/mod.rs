//! The rooms that are in use: who is in them, and the way of a command from the socket to the
//! store to everyone in the room.

mod alarms;
mod context;
mod deadlines;
mod departures;
mod health;
mod history;
mod live_room;
mod members;
mod membership;
mod news;
mod observer;
mod player;
mod ratings;
mod rooms;
mod service_clock;
mod slots;
mod spectators;
mod state;
#[cfg(test)]
pub(crate) mod tests;
mod upkeep;
mod visitor;

use std::sync::Arc;

use connect4_protocol::ErrorReply;

use self::context::RoomContext;
pub(crate) use self::context::Settings;
pub(crate) use self::health::{Health, in_time, unavailable};
pub(crate) use self::history::{History, start_over};
pub(crate) use self::live_room::{DueNotice, LiveRoom};
pub(crate) use self::observer::{Observer, Update};
pub(crate) use self::player::Standing;
pub(crate) use self::rooms::{Rooms, parse_code};
pub(crate) use self::service_clock::ServiceClock;
pub(crate) use self::visitor::{Terms, Visitor};
use crate::cluster::Cluster;
use crate::metrics::Metrics;
use crate::store::{Store, StoreError};
use crate::supervisor::Supervisor;

/// What this layer offers to those above it.
#[derive(Clone)]
pub(crate) struct Live {
    pub(crate) rooms: Rooms,
    pub(crate) clock: Arc<ServiceClock>,
    pub(crate) health: Arc<Health>,
}

impl Live {
    /// Makes a request of the store, within a command's time.
    pub(crate) async fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, ErrorReply> {
        in_time(self.health.ask(request)).await
    }

    pub(crate) fn history(&self) -> &History {
        &self.rooms.context().history
    }

    /// Waits until a commit of this node may have left a notice to send.
    pub(crate) async fn new_notices(&self) {
        self.rooms.context().new_notices.notified().await;
    }

    /// Service time stands until [`ServiceClock::begin_serving`].
    pub(crate) async fn start(
        store: Arc<dyn Store>,
        cluster: Arc<dyn Cluster>,
        settings: Settings,
        metrics: Arc<Metrics>,
        supervisor: &Supervisor,
    ) -> Result<Self, StoreError> {
        let health = Arc::new(Health::new(supervisor.clone()));
        let clock = ServiceClock::start(store.clone(), Arc::clone(&health)).await?;
        let restarts = store.restarts(settings.return_time).await?;
        let rooms = Rooms::new(RoomContext {
            store,
            cluster: Arc::clone(&cluster),
            health: Arc::clone(&health),
            clock: Arc::clone(&clock),
            history: History::new(cluster, clock.clone(), health.clone()),
            alarms: alarms::Alarms::default(),
            new_notices: Default::default(),
            rating_turns: Default::default(),
            departures: departures::Departures::new(restarts, clock.date(), settings.return_time),
            settings,
            metrics,
        });
        supervisor.spawn("keeps service time", Arc::clone(&clock).keep_beating());
        supervisor.spawn("finds deadlines", deadlines::keep_finding(rooms.clone()));
        supervisor.spawn("acts on deadlines", deadlines::keep_ringing(rooms.clone()));
        supervisor.spawn("follows other nodes", news::keep_following(rooms.clone()));
        supervisor.spawn("mends rooms after outages", upkeep::keep_mending(rooms.clone()));
        Ok(Self { rooms, clock, health })
    }
}
