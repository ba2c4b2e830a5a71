//! Nodes that share a PostgreSQL database, and coordinate through it alone.

mod announcer;
mod crowds;
mod directory;
mod listener;
mod news;
mod nodes;
mod presence;
mod probe;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::RoomCode;
use parking_lot::Mutex;
use tokio::sync::mpsc;

use self::announcer::Announcer;
use self::listener::Listener;
use self::news::Notifier;
use self::nodes::Peer;
use super::{Elsewhere, Eras, Item};
use crate::domain::time::ServiceTime;
use crate::store::batch::Batcher;
use crate::store::postgres::Settings;
use crate::store::postgres::link::{Link, Purpose};
use crate::store::{Era, StoreError};
use crate::supervisor::Supervisor;

/// A node that has not renewed its lease for this long has missed two renewals.
const LATE: Duration = Duration::from_millis(600);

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
    id: i64,
    member: Member,
    announcer: Arc<Announcer>,
    notifier: Arc<Notifier>,
    lookups: Batcher<(RoomCode, ServiceTime), Elsewhere>,
    renewed_at: Mutex<(Era, ServiceTime)>,
    /// The other nodes, as of the last renewal of the lease.
    peers: Mutex<Vec<Peer>>,
    to_self: mpsc::Sender<Item>,
    inbox: tokio::sync::Mutex<mpsc::Receiver<Item>>,
    reader: Arc<Link>,
    matchmaker: Arc<Link>,
    /// Held until the matchmaker's connection has ended its transaction.
    pairing: Arc<tokio::sync::Mutex<()>>,
}

impl Eras for Node {
    fn present(&self) -> Era {
        self.reader.era()
    }
}

impl Node {
    pub(crate) async fn join(
        settings: &Settings,
        member: Member,
        supervisor: &Supervisor,
    ) -> Result<Self, StoreError> {
        let id = (getrandom::u64().map_err(|error| StoreError::down(&error))? >> 1).cast_signed();
        let [writer, reader, matchmaker] =
            [Purpose::Upkeep, Purpose::Reads, Purpose::Pairing].map(|it| Link::new(settings, it));
        nodes::await_own_release(&reader, &member.release).await?;

        let (to_self, inbox) = mpsc::channel(256);
        let listener = Listener::open(settings, id).await?;
        let listening = listener.keep_listening(settings.clone(), to_self.clone());
        supervisor.spawn("listens for news", listening);
        supervisor.spawn("polls", listener::keep_polling(member.poll_interval, to_self.clone()));
        let notifier = Notifier::start(id, &reader, supervisor);
        let announcer = Announcer::new(id, writer, Arc::clone(&notifier), to_self.clone());
        supervisor.spawn("announces presence", Arc::clone(&announcer).keep_sending());
        let tidying = Arc::clone(&announcer).keep_tidying(member.remembers_absence_for);
        supervisor.spawn("forgets old absences", tidying);
        let return_time = member.return_time;
        let lookups = reader.batcher(supervisor, "reads presence", move |link, asked| {
            presence::look_up(link, id, return_time, asked)
        });
        Ok(Self {
            id,
            member,
            announcer,
            notifier,
            lookups,
            renewed_at: Mutex::default(),
            peers: Mutex::default(),
            to_self,
            inbox: inbox.into(),
            reader,
            matchmaker,
            pairing: Arc::default(),
        })
    }
}
