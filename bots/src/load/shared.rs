//! What the games of a run have in common.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use connect4_protocol::{Game, State};
use parking_lot::Mutex;
use tokio::runtime::Handle;
use tokio::sync::{Notify, Semaphore, watch};

use super::Options;
use super::alarms::Alarms;
use super::tally::Tally;
use crate::client::endpoint::{Endpoint, Hangup};
use crate::fault::{Cause, Fault};
use crate::{Client, Error};

/// Sockets being set up at once: few enough for the smallest usual listen backlog.
const HANDSHAKES: usize = 100;

pub(super) struct Shared {
    pub(super) options: Options,
    pub(super) scripts: Arc<[Game]>,
    /// When the run was launched.
    pub(super) epoch: Instant,
    pub(super) window: watch::Sender<Window>,
    pub(super) alarms: Alarms,
    pub(super) tally: Mutex<Tally>,
    /// Where spectators run, away from the players.
    pub(super) gallery: Handle,
    /// Gains a permit for each game that is set up.
    pub(super) ready: Semaphore,
    /// A game could not be set up.
    pub(super) doomed: Notify,
    pub(super) sockets: Arc<AtomicU64>,
    pub(super) spectator_states: AtomicU64,
    handshakes: Semaphore,
}

/// The measured time, as far as it is known yet.
#[derive(Clone, Copy, Default)]
pub(super) struct Window {
    pub(super) start: Option<Instant>,
    pub(super) end: Option<Instant>,
}

/// A client that counts as an open socket.
pub(super) struct Connection {
    pub(super) client: Client,
    sockets: Arc<AtomicU64>,
}

impl Shared {
    pub(super) fn new(options: Options, scripts: Vec<Game>, gallery: Handle) -> Self {
        Self {
            options,
            scripts: scripts.into(),
            epoch: Instant::now(),
            window: watch::Sender::default(),
            alarms: Alarms::default(),
            tally: Mutex::default(),
            gallery,
            ready: Semaphore::new(0),
            doomed: Notify::new(),
            sockets: Arc::default(),
            spectator_states: AtomicU64::new(0),
            handshakes: Semaphore::new(HANDSHAKES),
        }
    }

    pub(super) fn window(&self) -> Window {
        *self.window.borrow()
    }

    pub(super) fn is_over(&self) -> bool {
        self.window().end.is_some_and(|end| end <= Instant::now())
    }

    pub(super) fn fail(&self, fault: Fault) {
        self.tally.lock().fail(fault);
    }

    /// Opens a socket and enters a room with it.
    pub(super) async fn connect(
        &self,
        url: &Endpoint,
        enter: impl AsyncFnOnce(&mut Client) -> Result<State, Error>,
    ) -> Result<(Connection, State), Fault> {
        let _turn = self.handshakes.acquire().await;
        let entering = async {
            let mut client = Client::dial(url, Hangup::Reset).await?;
            let state = enter(&mut client).await?;
            self.sockets.fetch_add(1, Relaxed);
            Ok::<_, Fault>((Connection { client, sockets: self.sockets.clone() }, state))
        };
        let limit = self.options.timeout;
        let late = |_| Err(Fault::new(Cause::Timeout, format!("not in a room after {limit:?}")));
        tokio::time::timeout(limit, entering)
            .await
            .unwrap_or_else(late)
            .map_err(|fault| fault.at(url))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.sockets.fetch_sub(1, Relaxed);
    }
}
