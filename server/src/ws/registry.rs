//! Every open socket. One timer watches them all, so a socket needs none of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use slab::Slab;
use tokio::sync::Notify;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::outbox::Outbox;

/// Each check covers a quarter of the sockets, which spreads their pings over the second.
const CHECKS_PER_ROUND: usize = 4;
const ROUND: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Sockets {
    open: Mutex<Open>,
    emptied: Notify,
}

#[derive(Default)]
struct Open {
    outboxes: Slab<Arc<Outbox>>,
    shutting_down: bool,
    /// Whether other nodes can serve and this one cannot.
    sending_away: bool,
}

/// A socket's place in the registry, given up on drop.
pub(crate) struct Registration<'a> {
    sockets: &'a Sockets,
    key: usize,
}

impl Sockets {
    pub(crate) fn register(&self, outbox: &Arc<Outbox>) -> Registration<'_> {
        let mut open = self.open.lock();
        if open.shutting_down || open.sending_away {
            say_goodbye(outbox);
        }
        Registration { sockets: self, key: open.outboxes.insert(Arc::clone(outbox)) }
    }

    pub(crate) async fn keep_checking(self: Arc<Self>, patience: Duration) {
        for share in (0..CHECKS_PER_ROUND).cycle() {
            tokio::time::sleep(ROUND / CHECKS_PER_ROUND as u32).await;
            for chunk in self.list(|key| key % CHECKS_PER_ROUND == share).chunks(256) {
                let now = Instant::now();
                chunk.iter().for_each(|outbox| outbox.check(now, patience));
                tokio::task::yield_now().await;
            }
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.open.lock().outboxes.len()
    }

    /// While this is on, every socket is told to reconnect, which should take it to another node.
    pub(crate) fn set_sending_away(&self, sending_away: bool) {
        let was_on = std::mem::replace(&mut self.open.lock().sending_away, sending_away);
        if sending_away && !was_on {
            self.list(|_| true).iter().for_each(say_goodbye);
        }
    }

    /// Tells every client to come back later, and waits for their sockets to end.
    pub(crate) async fn close_all(&self) {
        self.open.lock().shutting_down = true;
        self.list(|_| true).iter().for_each(say_goodbye);
        while !self.open.lock().outboxes.is_empty() {
            self.emptied.notified().await;
        }
    }

    fn list(&self, wanted: impl Fn(usize) -> bool) -> Vec<Arc<Outbox>> {
        let open = self.open.lock();
        open.outboxes.iter().filter(|&(key, _)| wanted(key)).map(|(_, it)| Arc::clone(it)).collect()
    }
}

fn say_goodbye(outbox: &Arc<Outbox>) {
    outbox.close(CloseCode::Restart, "The server is restarting.");
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        let mut open = self.sockets.open.lock();
        open.outboxes.remove(self.key);
        if open.outboxes.is_empty() {
            self.sockets.emptied.notify_one();
        }
    }
}
