use std::sync::Arc;

use super::limits::Limits;
use super::site::Site;
use crate::cluster::Nodes;
use crate::domain::room::TokenHash;
use crate::features::about::About;
use crate::features::admin::Admin;
use crate::features::archive::Archive;
use crate::features::backups::Backups;
use crate::features::challenges::Challenges;
use crate::features::events::Events;
use crate::features::https::Https;
use crate::features::lobby::Lobby;
use crate::features::matchmaking::Matchmaker;
use crate::features::moderation::Moderation;
use crate::features::notices::Notices;
use crate::features::pictures::Pictures;
use crate::features::players::Players;
use crate::features::ratings::Ratings;
use crate::features::walls::Walls;
use crate::live::{Live, Settings};
use crate::metrics::Metrics;
use crate::ws::Sockets;

/// What every request and socket shares.
pub(crate) struct App {
    pub(crate) live: Live,
    pub(crate) archive: Archive,
    pub(crate) backups: Option<Arc<Backups>>,
    pub(crate) lobby: Arc<Lobby>,
    pub(crate) matchmaker: Matchmaker,
    pub(crate) players: Players,
    pub(crate) events: Arc<Events>,
    pub(crate) challenges: Challenges,
    pub(crate) notices: Arc<Notices>,
    pub(crate) ratings: Ratings,
    pub(crate) admin: Admin,
    pub(crate) moderation: Moderation,
    pub(crate) pictures: Pictures,
    pub(crate) walls: Arc<Walls>,
    pub(crate) nodes: Arc<dyn Nodes>,
    pub(crate) limits: Arc<Limits>,
    pub(crate) metrics: Arc<Metrics>,
    pub(crate) sockets: Arc<Sockets>,
    pub(crate) site: Site,
    pub(crate) about: About,
    pub(crate) https: Option<Https>,
    pub(crate) settings: Settings,
    /// Without it the operator's routes do not exist.
    pub(crate) admin_token: Option<TokenHash>,
}
