//! What nodes tell each other. One process and a cluster on PostgreSQL stand behind the same
//! traits, so nothing above this layer knows which it is part of.

pub(crate) mod postgres;
mod solo;

use std::any::Any;
use std::time::Duration;

use async_trait::async_trait;
use connect4_protocol::{ChatLine, RoomCode, Rules, Status, TimeControl};
use jiff::Timestamp;
use tokio::time::Instant;

pub(crate) use self::solo::Solo;
use crate::domain::event::Crowd;
use crate::domain::rating::Kind;
use crate::domain::room::Presence;
use crate::domain::time::ServiceTime;
use crate::store::{Era, StoreError};

/// A node that has not renewed its lease for this much service time has dropped its players.
pub(crate) const LEASE: Duration = Duration::from_secs(3);

/// On a healthy answer from `/healthz`: the last confirmed service time, in microseconds.
pub(crate) const SERVICE_TIME_HEADER: &str = "connect4-service-time";

/// All parts of a cluster. Whoever needs only one is given it as that.
pub(crate) trait Cluster: News + Directory + Crowds + Nodes {}

impl<T: News + Directory + Crowds + Nodes> Cluster for T {}

/// What keeps the live rooms of all nodes in step: who is in them, and word of what happens there.
/// Word can be lost, so nothing that is stored depends on it.
#[async_trait]
pub(crate) trait News: Send + Sync {
    /// Tells the other nodes that have someone in the room.
    fn send(&self, code: RoomCode, change: Change);

    /// Passes on a spectator's line, which is not stored.
    async fn relay(&self, code: RoomCode, line: &ChatLine) -> Result<(), StoreError>;

    /// Waits for the next word from another node.
    async fn receive(&self) -> Item;

    /// Replaces what this node says of a room.
    fn announce(&self, code: RoomCode, announcement: Announcement);

    /// Returns once every node can see all that was announced before the call.
    async fn flush(&self) -> Result<(), StoreError>;

    /// What other nodes have made of a room, or `None` if there can be no others.
    async fn elsewhere(
        &self,
        code: RoomCode,
        now: ServiceTime,
    ) -> Result<Option<Elsewhere>, StoreError>;

    /// Which history of the store this node has reached. A request that is made after this call is
    /// served in that era or in a later one.
    fn era(&self) -> Era;
}

/// The public rooms that have a player in them.
#[async_trait]
pub(crate) trait Directory: Send + Sync {
    /// The first `most` rooms that wait, or that do not, by rank.
    async fn listed(&self, is_waiting: bool, most: usize) -> Result<Vec<RoomCode>, StoreError>;

    /// Waits for the sole right to pair people, and finds up to so many rooms for each want.
    async fn begin_pairing(&self, wants: &[(Want, usize)]) -> Result<Pairing, StoreError>;
}

/// Which entrants of an event are connected.
#[async_trait]
pub(crate) trait Crowds: Send + Sync {
    /// Says who is connected here, and gives those who are connected to the other living nodes.
    async fn exchange(
        &self,
        event: RoomCode,
        here: &Crowd,
        now: ServiceTime,
    ) -> Result<Crowd, StoreError>;
}

/// This node's place among the others.
#[async_trait]
pub(crate) trait Nodes: Send + Sync {
    /// Says that this node is serving its sockets at `now`. Without that, the others soon take its
    /// players for dropped.
    async fn renew_lease(&self, now: ServiceTime, sockets: usize) -> Result<(), StoreError>;

    /// Counts people on all nodes, given this one's sockets.
    fn census(&self, sockets: usize) -> Census;

    /// The latest service time that another node has had confirmed. They are asked directly, so
    /// this works without the store.
    async fn time_elsewhere(&self) -> Option<ServiceTime>;

    /// Ends this node's part, once its sockets have closed.
    async fn retire(&self) -> Result<(), StoreError>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// The room has reached this version.
    Version(u64),
    /// Who is in it, its chat or anything else.
    Any,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Item {
    Changes(Vec<(RoomCode, Change)>),
    Line(RoomCode, ChatLine),
    /// Any room may have changed.
    Everything,
}

/// One room, as one node sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Announcement {
    pub(crate) presence: Presence,
    /// Whether the node shows the room to people who are not in it.
    pub(crate) is_observed: bool,
    pub(crate) entry: Entry,
}

/// What the directory holds of a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) place: Option<Place>,
    pub(crate) seek: Option<Seek>,
}

/// Where a room stands in the lobby.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    is_waiting: bool,
    /// The lowest comes first.
    rank: i64,
}

/// A quick room's wait for an opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seek {
    pub(crate) want: Want,
    pub(crate) since: Timestamp,
}

/// Two people are paired only if they want the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Want {
    pub(crate) clock: Option<TimeControl>,
    pub(crate) rules: Rules,
    pub(crate) rated_among: Option<Kind>,
    /// Present for people who for now meet only those from their own address.
    pub(crate) pool: Option<u64>,
}

/// The sole right to pair people. Dropping it passes it on.
pub(crate) struct Pairing {
    /// For each want that was asked for, the rooms that wait, oldest first.
    pub(crate) waiting: Vec<Vec<RoomCode>>,
    _lock: Box<dyn Any + Send>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Elsewhere {
    pub(crate) asked_at: Instant,
    /// Absent if the store no longer has the room.
    pub(crate) progress: Option<Progress>,
    /// Who is in the room on other nodes. Someone who is connected to a node that is late with its
    /// lease is excused for that time.
    pub(crate) presence: Option<Presence>,
}

/// How far a room and its conversation have come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    pub(crate) version: u64,
    pub(crate) said: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub(crate) sockets: usize,
    /// People who wait for a quick match.
    pub(crate) seeking: usize,
}

impl Announcement {
    /// Whether the node must be told of changes to the room.
    pub(crate) fn wants_news(&self) -> bool {
        !self.presence.is_empty() || self.is_observed
    }
}

impl Place {
    /// Rooms at the front come before all others. Then the most watched, and then those in play.
    pub(crate) fn new(status: Status, spectators: u32, is_at_front: bool) -> Self {
        let behind = i64::from(!is_at_front) << 40;
        let rank = behind - 2 * i64::from(spectators) + i64::from(status == Status::Over);
        Self { is_waiting: status == Status::Waiting, rank }
    }
}
