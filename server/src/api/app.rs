use std::sync::Arc;
use std::time::Duration;

use super::limits::Limits;
use super::site::Site;
use crate::cluster::Nodes;
use crate::features::archive::Archive;
use crate::features::lobby::Lobby;
use crate::features::matchmaking::Matchmaker;
use crate::live::Live;
use crate::metrics::Metrics;
use crate::ws::Sockets;

/// What every request and socket shares.
pub(crate) struct App {
    pub(crate) live: Live,
    pub(crate) archive: Archive,
    pub(crate) lobby: Arc<Lobby>,
    pub(crate) matchmaker: Matchmaker,
    pub(crate) nodes: Arc<dyn Nodes>,
    pub(crate) limits: Arc<Limits>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) sockets: Arc<Sockets>,
    pub(crate) site: Site,
    pub(crate) max_lag: Duration,
}
