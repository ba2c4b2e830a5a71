//! Noting from which address each seat was taken, so that a restriction can reach it after its player has left.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::mpsc;

use super::lifetimes::ADDRESS_S;
use crate::domain::moderation::{Place, Subject};
use crate::domain::room::TokenHash;
use crate::live::ServiceClock;
use crate::store::{Restrictions, Store};
use crate::supervisor::Supervisor;

const LONGEST_QUEUE: usize = 8192;
const LARGEST_WRITE: usize = 500;
/// After a write it rests for this many times as long, so that moves have the store most of the time.
const REST: u32 = 4;

pub(crate) struct Addresses {
    /// Without it nobody can be restricted, so nothing is noted.
    admin_token: Option<TokenHash>,
    unwritten: mpsc::Sender<(Place, Subject)>,
}

impl Addresses {
    pub(super) fn start(
        store: Arc<dyn Store>,
        clock: Arc<ServiceClock>,
        admin_token: Option<TokenHash>,
        supervisor: &Supervisor,
    ) -> Self {
        let (unwritten, queue) = mpsc::channel(LONGEST_QUEUE);
        supervisor.spawn("notes addresses", keep_writing(store, clock, queue));
        Self { admin_token, unwritten }
    }

    /// No seat waits for this, so a note is dropped if the store cannot keep up.
    pub(crate) fn note(&self, place: Place, address: Option<IpAddr>) {
        if let Some(address) = self.hash(address) {
            let _ = self.unwritten.try_send((place, address));
        }
    }

    pub(super) fn hash(&self, address: Option<IpAddr>) -> Option<Subject> {
        Some(Subject::of_address(address?, self.admin_token?))
    }
}

async fn keep_writing(
    store: Arc<dyn Store>,
    clock: Arc<ServiceClock>,
    mut queue: mpsc::Receiver<(Place, Subject)>,
) {
    let mut seen = Vec::new();
    while queue.recv_many(&mut seen, LARGEST_WRITE).await > 0 {
        let latest: HashMap<_, _> = seen.drain(..).collect();
        let (began, until) = (Instant::now(), clock.date().as_second() + ADDRESS_S);
        if let Err(error) = store.note_addresses(latest.into_iter().collect(), until).await {
            tracing::debug!(%error, "cannot note addresses");
        }
        tokio::time::sleep(began.elapsed() * REST).await;
    }
}
