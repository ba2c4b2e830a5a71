//! What the traits of the cluster are written on.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use connect4_protocol::{ChatLine, RoomCode};
use parking_lot::Mutex;
use tokio::sync::mpsc;

use super::announcer::Announcer;
use super::notifier::Notifier;
use crate::cluster::{Announcement, Census, Change, Elsewhere, Item, News};
use crate::domain::time::ServiceTime;
use crate::store::batch::Batcher;
use crate::store::postgres::link::Link;
use crate::store::{Era, StoreError};

/// A node that has not renewed its lease for this long has missed two renewals.
pub(super) const LATE: Duration = Duration::from_millis(600);

/// What a node must know of itself.
pub(crate) struct Member {
    /// Nodes serve together only if this is the same.
    pub(crate) release: String,
    /// Where the others can ask for its health. An unspecified host stands for the address from
    /// which the database sees it connect.
    pub(crate) address: SocketAddr,
    /// How long it matters that someone has left.
    pub(crate) remembers_absence_for: Duration,
    /// How long a player has to come back when a node drops them.
    pub(crate) return_time: Duration,
    /// How often to check every room here, in case news was lost unnoticed.
    pub(crate) poll_interval: Duration,
}

pub(crate) struct Node {
    /// This process's name among the nodes. It is never used again.
    pub(super) id: i64,
    pub(super) member: Member,
    pub(super) announcer: Arc<Announcer>,
    pub(super) notifier: Arc<Notifier>,
    pub(super) lookups: Batcher<(RoomCode, ServiceTime), Elsewhere>,
    pub(super) renewed_at: Mutex<(Era, ServiceTime)>,
    /// The other nodes, as of the last renewal of the lease.
    pub(super) peers: Mutex<Vec<Peer>>,
    pub(super) to_self: mpsc::Sender<Item>,
    pub(super) inbox: tokio::sync::Mutex<mpsc::Receiver<Item>>,
    pub(super) reader: Arc<Link>,
    pub(super) matchmaker: Arc<Link>,
    /// Held until the matchmaker's connection has ended its transaction.
    pub(super) pairing: Arc<tokio::sync::Mutex<()>>,
}

/// Another node.
pub(super) struct Peer {
    pub(super) id: i64,
    pub(super) is_alive: bool,
    pub(super) address: SocketAddr,
    pub(super) census: Census,
}

impl Node {
    pub(super) fn dead_nodes(&self) -> Vec<i64> {
        self.peers.lock().iter().filter(|peer| !peer.is_alive).map(|peer| peer.id).collect()
    }
}

#[async_trait]
impl News for Node {
    fn send(&self, code: RoomCode, change: Change) {
        self.notifier.queue([(code, change)]);
    }

    async fn relay(&self, code: RoomCode, line: &ChatLine) -> Result<(), StoreError> {
        self.notifier.relay(code, line).await
    }

    async fn receive(&self) -> Item {
        // The node itself holds a sender, so the channel never closes.
        self.inbox.lock().await.recv().await.unwrap_or(Item::Everything)
    }

    fn announce(&self, code: RoomCode, announcement: Announcement) {
        self.announcer.announce(code, announcement);
    }

    async fn flush(&self) -> Result<(), StoreError> {
        self.announcer.flush().await
    }

    async fn elsewhere(
        &self,
        code: RoomCode,
        now: ServiceTime,
    ) -> Result<Option<Elsewhere>, StoreError> {
        self.lookups.submit((code, now)).await.map(Some)
    }

    fn era(&self) -> Era {
        self.reader.database.era()
    }
}
