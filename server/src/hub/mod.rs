//! The rooms that are in use: who is in them, and the way of a command from socket to store to
//! everyone in the room.

mod alarms;
mod audience;
mod change;
mod directory;
mod live_room;
mod lobby;
mod membership;
mod news;
mod rooms;
#[cfg(test)]
mod tests;
mod upkeep;
mod uptime;
mod visitor;

use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{ErrorCode, ErrorReply, FinishedGame, RoomCode, State};
use dashmap::DashMap;
use tokio::sync::mpsc;

use self::alarms::Alarms;
use self::directory::Directory;
use self::lobby::Lobby;
use self::rooms::Rooms;
use self::uptime::Uptime;
pub(crate) use self::visitor::Visitor;
use crate::metrics::Metrics;
use crate::room::{Presence, record};
use crate::store::postgres::{Cluster, News};
use crate::store::{Store, StoreError};
use crate::time::ServiceTime;

/// The protocol promises an answer within 8 s.
const COMMAND_TIME: Duration = Duration::from_secs(6);

pub(crate) struct Hub {
    store: Arc<dyn Store>,
    /// Present if other nodes may share the store.
    cluster: Option<Cluster>,
    uptime: Uptime,
    rooms: Rooms,
    directory: Directory,
    lobby: Lobby,
    alarms: Alarms,
    /// When the players left, for rooms that they left within the grace time. It outlasts the
    /// room's stay in memory, so that a reload does not restart the wait for a claim.
    departures: DashMap<RoomCode, Presence>,
    started_at: ServiceTime,
    settings: Settings,
    metrics: Arc<Metrics>,
}

pub(crate) struct Settings {
    pub(crate) grace: Duration,
    pub(crate) keep_games: Option<Duration>,
}

impl Hub {
    pub(crate) async fn start(
        store: Arc<dyn Store>,
        cluster: Option<(Cluster, mpsc::Receiver<News>)>,
        settings: Settings,
        metrics: Arc<Metrics>,
    ) -> Result<Arc<Self>, StoreError> {
        let (cluster, news) = cluster.unzip();
        let uptime = Uptime::start(Arc::clone(&store)).await?;
        let hub = Arc::new(Self {
            started_at: uptime.now(),
            store,
            cluster,
            uptime,
            rooms: Rooms::default(),
            directory: Directory::default(),
            lobby: Lobby::default(),
            alarms: Alarms::default(),
            departures: DashMap::new(),
            settings,
            metrics,
        });
        hub.start_upkeep().await;
        hub.uptime.begin_serving();
        if let Some(news) = news {
            tokio::spawn(Arc::clone(&hub).follow(news));
        }
        Ok(hub)
    }

    pub(crate) fn is_healthy(&self) -> bool {
        self.uptime.is_up()
    }

    pub(crate) async fn state(self: &Arc<Self>, typed_code: &str) -> Result<State, ErrorReply> {
        Ok(self.find(typed_code).await?.state())
    }

    /// `None` if the room exists and that game has no result.
    pub(crate) async fn finished_game(
        self: &Arc<Self>,
        typed_code: &str,
        number: u32,
    ) -> Result<Option<FinishedGame>, ErrorReply> {
        let code = parse_code(typed_code)?;
        let load = async {
            let stored = self.store.game(code, number).await?;
            let game = stored.map(|stored| record::decode_game(code, number, &stored));
            game.transpose().map_err(|damage| StoreError::damaged(code, damage))
        };
        match self.ask(load).await? {
            None => self.open(code).await.map(|_| None),
            found => Ok(found),
        }
    }

    /// Stops charging time, since the players are about to be sent away.
    pub(crate) fn stop_clocks(&self) {
        self.uptime.end_serving();
    }

    pub(crate) async fn close(&self) -> Result<(), StoreError> {
        self.store.close().await
    }

    /// Waits a little for other nodes to be able to see who is here. A failure is retried anyway.
    async fn share_presence(&self) {
        if let Some(cluster) = &self.cluster {
            let _ = tokio::time::timeout(Duration::from_secs(1), self.ask(cluster.flush())).await;
        }
    }

    /// Makes a request of the store, and turns its failure into the client's answer.
    async fn ask<T>(
        &self,
        request: impl Future<Output = Result<T, StoreError>>,
    ) -> Result<T, ErrorReply> {
        // Or each of a client's pipelined commands would wait out its own time.
        if self.uptime.is_stalled() {
            return Err(unavailable());
        }
        request.await.map_err(|error| {
            self.uptime.report(&error);
            match error {
                StoreError::Down(_) | StoreError::Busy => unavailable(),
                StoreError::Damaged(_) => {
                    ErrorReply::new(ErrorCode::Unavailable, "The stored record is damaged.")
                }
            }
        })
    }
}

/// Answers `unavailable` if the store keeps `work` waiting too long.
pub(crate) async fn in_time<T>(
    work: impl Future<Output = Result<T, ErrorReply>>,
) -> Result<T, ErrorReply> {
    tokio::time::timeout(COMMAND_TIME, work).await.unwrap_or_else(|_| Err(unavailable()))
}

fn unavailable() -> ErrorReply {
    ErrorReply::new(ErrorCode::Unavailable, "The server's store is not answering. Try again.")
}

fn parse_code(typed: &str) -> Result<RoomCode, ErrorReply> {
    let refuse = |why| ErrorReply::new(ErrorCode::NoRoom, format!("There is no such room: {why}."));
    typed.parse().map_err(refuse)
}
