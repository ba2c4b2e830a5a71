//! The spectators of one room. They share nothing with its players but a few counters.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed, Ordering::SeqCst};
use std::time::{Duration, Instant};

use connect4_protocol::{RoomCode, State};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::replica::Replica;
use super::shared::Shared;
use super::witness::Witness;
use crate::fault::{Cause, Fault};

/// The step of a spectator whose failure has been counted.
const GONE: u64 = u64::MAX;

pub(super) struct Crowd {
    steps: Arc<Steps>,
    tasks: JoinSet<()>,
}

struct Steps {
    /// The last step that the players have sent.
    sent: AtomicU64,
    /// The last step that each spectator has seen.
    seen: Box<[AtomicU64]>,
}

impl Crowd {
    /// Seats the spectators of a room that stands as `replica` does.
    pub(super) async fn gather(
        shared: &Arc<Shared>,
        table: u32,
        room: RoomCode,
        replica: Replica,
    ) -> Result<Self, Fault> {
        let size = shared.options.spectators;
        let seen = (0..size).map(|_| AtomicU64::new(0)).collect();
        let steps = Arc::new(Steps { sent: replica.step.into(), seen });
        let mut crowd = Self { steps, tasks: JoinSet::new() };
        let (entered, mut entries) = mpsc::unbounded_channel();
        for index in 0..size {
            let spectator = Spectator {
                shared: shared.clone(),
                steps: crowd.steps.clone(),
                index,
                witness: Witness::new(room, replica.clone()),
            };
            crowd.tasks.spawn_on(spectator.watch(table, room, entered.clone()), &shared.gallery);
        }
        drop(entered);
        entries.recv().await.map_or(Ok(crowd), Err)
    }

    /// To be called before the step is sent.
    pub(super) fn expect(&self, step: u64) {
        self.steps.sent.store(step, SeqCst);
    }

    /// Waits until everyone has the last state. Gives up only when no spectator of the whole run
    /// has read anything for the timeout, since their threads may be far behind.
    pub(super) async fn catch_up(&self, shared: &Shared) -> Result<(), Fault> {
        let last = self.steps.sent.load(SeqCst);
        let (mut states, mut since) = (0, Instant::now());
        loop {
            let behind = self.steps.seen.iter().filter(|seen| seen.load(Relaxed) < last).count();
            if behind == 0 {
                return Ok(());
            }
            let now = shared.spectator_states.load(Relaxed);
            if now != states {
                (states, since) = (now, Instant::now());
            } else if since.elapsed() > shared.options.timeout {
                let all = self.steps.seen.len();
                let what = format!("{behind} of {all} spectators never got the last state");
                return Err(Fault::new(Cause::LostState, what));
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
}

struct Spectator {
    shared: Arc<Shared>,
    steps: Arc<Steps>,
    index: u32,
    witness: Witness,
}

impl Spectator {
    /// Sends a failure to enter on `entered`, and drops it either way.
    async fn watch(mut self, table: u32, room: RoomCode, entered: mpsc::UnboundedSender<Fault>) {
        let shared = self.shared.clone();
        let url = shared.options.url(table, 2 + self.index);
        let entry = Box::pin(shared.connect(url, async |client| client.watch(room).await)).await;
        let (mut connection, first) = match entry {
            Ok(entry) => entry,
            Err(fault) => return drop(entered.send(fault)),
        };
        drop(entered);
        let mut checked = self.check(&first);
        while checked.is_ok() {
            let state = connection.client.next_state().await;
            checked = state.map_err(Fault::from).and_then(|state| self.check(&state));
        }
        if let Err(fault) = checked {
            shared.fail(fault.at(format_args!("a spectator in room {room}")));
        }
        self.steps.seen[self.index as usize].store(GONE, Relaxed);
    }

    fn check(&mut self, state: &State) -> Result<(), Fault> {
        self.witness.check(state, self.steps.sent.load(SeqCst))?;
        let step = self.witness.step();
        if self.steps.seen[self.index as usize].swap(step, Relaxed) < step {
            self.shared.spectator_states.fetch_add(1, Relaxed);
        }
        Ok(())
    }
}
