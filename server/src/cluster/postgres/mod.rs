//! Nodes that share a PostgreSQL database, and coordinate through it. Only while it is down do they
//! [`probe`] each other.

mod announcer;
mod crowds;
mod directory;
mod listener;
mod node;
mod nodes;
mod notifier;
mod presence;
mod probe;

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::mpsc;

use self::announcer::Announcer;
use self::listener::Listener;
pub(crate) use self::node::{Member, Node};
use self::notifier::Notifier;
use crate::store::StoreError;
use crate::store::postgres::Postgres;
use crate::supervisor::Supervisor;

impl Node {
    pub(crate) async fn join(
        store: &Postgres,
        member: Member,
        supervisor: &Supervisor,
    ) -> Result<Self, StoreError> {
        let id = (getrandom::u64().map_err(|error| StoreError::down(&error))? >> 1).cast_signed();
        let [writer, reader, matchmaker] =
            [&store.upkeep, &store.reader, &store.pairing].map(Arc::clone);
        nodes::await_own_release(&reader, &member.release).await?;

        let (to_self, inbox) = mpsc::channel(256);
        let listener = Listener::open(&reader.database, id).await?;
        supervisor.spawn("listens for news", listener.keep_listening(to_self.clone()));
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
