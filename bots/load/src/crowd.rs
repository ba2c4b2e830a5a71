//! The spectators of one room. They share nothing with its players but a few counters and the clocks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed, Ordering::SeqCst};
use std::time::{Duration, Instant};

use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::ServerMessage;
use connect4_protocol::request::Watch;
use fastrand::Rng;
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::habits::Habits;
use crate::link::{Arrival, Link};
use crate::pair::Pair;
use crate::shared::Shared;
use crate::witness::Witness;

/// The step of a spectator who is not in the room, or whose failure has been counted.
const GONE: u64 = u64::MAX;

pub(crate) struct Crowd {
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
    /// Sends in the spectators of the pair's room. The receiver ends once all who are to stay have
    /// entered, and gives the faults of those who could not.
    pub(crate) fn gather(
        shared: &Arc<Shared>,
        table: u32,
        pair: &Pair,
        rng: &mut Rng,
    ) -> (Self, mpsc::UnboundedReceiver<Fault>) {
        let size = shared.options.spectators_at(table);
        let seen = (0..size).map(|_| AtomicU64::new(GONE)).collect();
        let steps = Arc::new(Steps { sent: pair.replica.step.into(), seen });
        let mut crowd = Self { steps, tasks: JoinSet::new() };
        let (entered, entries) = mpsc::unbounded_channel();
        for index in 0..size {
            let spectator = Spectator {
                shared: shared.clone(),
                steps: crowd.steps.clone(),
                index: index as usize,
                node: table + 2 + index,
                witness: Witness::new(pair.terms.clone(), pair.replica.clone()),
            };
            if shared.options.has_people() {
                let habits = Habits::new(&shared.options, rng.fork());
                crowd.tasks.spawn_on(spectator.come_and_go(habits), &shared.spectator_threads);
            } else {
                crowd.tasks.spawn_on(spectator.stay(entered.clone()), &shared.spectator_threads);
            }
        }
        (crowd, entries)
    }

    /// To be called before the step is sent.
    pub(crate) fn expect(&self, step: u64) {
        self.steps.sent.store(step, SeqCst);
    }

    /// Waits until everyone has the last state. At the end of a run, it gives up only when no
    /// spectator of any room has read anything for the timeout, since their threads may be far behind.
    pub(crate) async fn catch_up(&self, shared: &Shared) -> Result<(), Fault> {
        let last = self.steps.sent.load(SeqCst);
        let (mut states, mut since) = (0, Instant::now());
        loop {
            let behind = self.steps.seen.iter().filter(|seen| seen.load(Relaxed) < last).count();
            if behind == 0 {
                return Ok(());
            }
            let now = shared.spectator_states.load(Relaxed);
            if now != states && shared.is_over() {
                (states, since) = (now, Instant::now());
            } else if since.elapsed() > shared.patience(since) {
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
    index: usize,
    node: u32,
    witness: Witness,
}

impl Spectator {
    /// Sends a failure to enter on `entered`, and drops it either way.
    async fn stay(mut self, entered: mpsc::UnboundedSender<Fault>) {
        let (mut link, first) = match self.enter().await {
            Ok(entry) => entry,
            Err(fault) => return drop(entered.send(fault)),
        };
        let mut checked = self.check(first);
        drop(entered);
        while checked.is_ok() {
            checked = self.read(&mut link).await;
        }
        self.leave(checked);
    }

    async fn come_and_go(mut self, mut habits: Habits) {
        tokio::time::sleep(habits.pause()).await;
        while !self.shared.is_over() {
            match self.visit(habits.visit()).await {
                Ok(()) => self.leave(Ok(())),
                failed => return self.leave(failed),
            }
            tokio::time::sleep(habits.pause()).await;
        }
    }

    /// Before leaving, waits for the last state that the players have sent by then.
    async fn visit(&mut self, length: Duration) -> Result<(), Fault> {
        let (mut link, first) = self.enter().await?;
        self.shared.count(|activity| &mut activity.spectator_visits);
        self.check(first)?;
        let end = tokio::time::Instant::now() + length;
        while let Ok(read) = tokio::time::timeout_at(end, self.read(&mut link)).await {
            read?;
        }
        let (shared, last) = (self.shared.clone(), self.steps.sent.load(SeqCst));
        let caught_up = async {
            while self.witness.seen.step < last {
                self.read(&mut link).await?;
            }
            Ok(())
        };
        let lost = |limit| Fault::new(Cause::LostState, format!("left behind for {limit:?}"));
        shared.in_time(Duration::ZERO, caught_up).await.map_err(lost)?
    }

    async fn enter(&self) -> Result<(Link, Arrival), Fault> {
        let request = Watch::new(self.witness.terms.room.to_string()).into();
        let (link, state) = Link::open_in_room(&self.shared, self.node, request).await?;
        Ok((link, Arrival { message: ServerMessage::State(state), is_return: true }))
    }

    fn leave(&self, outcome: Result<(), Fault>) {
        if let Err(fault) = outcome {
            let place = format!("a spectator in room {}", self.witness.terms.room);
            self.shared.tally.lock().fail(fault.at(place));
        }
        self.steps.seen[self.index].store(GONE, Relaxed);
    }

    async fn read(&mut self, link: &mut Link) -> Result<(), Fault> {
        self.check(link.next().await?)
    }

    fn check(&mut self, Arrival { message, is_return }: Arrival) -> Result<(), Fault> {
        let ServerMessage::State(state) = message else { return Ok(()) };
        self.witness.check(&state, self.steps.sent.load(SeqCst), is_return)?;
        let step = self.witness.seen.step;
        if self.steps.seen[self.index].swap(step, Relaxed) != step {
            self.shared.spectator_states.fetch_add(1, Relaxed);
        }
        Ok(())
    }
}
