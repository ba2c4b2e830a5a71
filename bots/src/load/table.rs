//! One of the games that a run keeps going: when it moves, and what is counted.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::crowd::Crowd;
use super::pair::Pair;
use super::replica::Replica;
use super::shared::Shared;
use crate::fault::Fault;

/// The pause between a fault and the new room that replaces its game.
const BACKOFF: Duration = Duration::from_secs(1);
/// How long after the end a move that was due before it may still be sent.
const GRACE: Duration = Duration::from_millis(250);

pub(super) struct Table {
    shared: Arc<Shared>,
    index: u32,
    rng: Rng,
}

/// A room's sockets.
pub(super) struct Room {
    pair: Pair,
    crowd: Crowd,
}

impl Table {
    pub(super) fn new(shared: Arc<Shared>, index: u32, rng: Rng) -> Self {
        Self { shared, index, rng }
    }

    /// Plays to the end of the run. The sockets are handed back open, since closing them would
    /// load the server while other games' last moves are being timed.
    pub(super) async fn run(mut self) -> Option<Room> {
        let shared = self.shared.clone();
        shared.alarms.until(shared.epoch + self.share_of(shared.options.ramp_up)).await;
        let mut first = true;
        while !shared.is_over() {
            match Box::pin(self.open()).await {
                Ok(mut room) => match self.play(&mut room, first).await {
                    Ok(()) => return Some(room),
                    Err(fault) => shared.fail(fault.at(format_args!("room {}", room.pair.room))),
                },
                Err(fault) => {
                    shared.fail(fault);
                    if first {
                        shared.doomed.notify_one();
                        break;
                    }
                }
            }
            first = false;
            shared.alarms.until(Instant::now() + BACKOFF).await;
        }
        None
    }

    async fn open(&mut self) -> Result<Room, Fault> {
        let Self { shared, index, rng } = self;
        // Games start evenly spread over the file, so that a short run covers as much as it can.
        let stride = shared.scripts.len().div_ceil(shared.options.games as usize);
        let replica = Replica::new(
            rng.fork(),
            shared.scripts.clone(),
            *index as usize * stride,
            shared.options.clock,
        );
        let mut pair = Pair::seat(shared, *index, replica).await?;
        let gathering = Crowd::gather(shared, *index, pair.room, pair.replica.clone());
        let crowd = pair.during(gathering).await??;
        Ok(Room { pair, crowd })
    }

    async fn play(&mut self, room: &mut Room, first: bool) -> Result<(), Fault> {
        let shared = &*self.shared.clone();
        shared.ready.add_permits(first.into());
        let due = if first && shared.options.ramp_up.is_zero() {
            let mut window = shared.window.subscribe();
            let opened = async { drop(window.wait_for(|window| window.end.is_some()).await) };
            room.pair.during(opened).await?;
            let Some(start) = shared.window().start else { return Ok(()) };
            start + self.share_of(shared.options.interval())
        } else {
            self.next_slot()
        };
        if shared.options.idle {
            while !shared.is_over() {
                room.pair
                    .during(shared.alarms.until(Instant::now() + Duration::from_secs(3600)))
                    .await?;
            }
            room.step(shared).await?;
        } else {
            self.keep_moving(room, due).await?;
        }
        room.pair.during(room.crowd.catch_up(shared)).await?
    }

    async fn keep_moving(&mut self, room: &mut Room, mut due: Instant) -> Result<(), Fault> {
        let shared = &*self.shared;
        let (options, interval) = (&shared.options, shared.options.interval());
        let mut free = Instant::now();
        loop {
            if due > free {
                room.pair.during(shared.alarms.until(due)).await?;
            }
            let (sent, window) = (Instant::now(), shared.window());
            if let Some(end) = window.end.filter(|&end| due >= end || sent > end + GRACE) {
                if options.rate.is_some() && window.start.is_some() {
                    shared.tally.lock().miss(end.saturating_duration_since(due), interval);
                }
                return Ok(());
            }
            let arrival = room.step(shared).await?;
            let finished = room.pair.replica.game.board().is_over();
            {
                let mut tally = shared.tally.lock();
                tally.recent.record(arrival - due);
                // A move left over from the ramp-up counts too, or a backlog would never show.
                if window.start.is_some_and(|start| start <= sent) {
                    tally.moves += 1;
                    tally.games_finished += u64::from(finished);
                    tally.latency.record(arrival - due);
                    tally.lag.record(sent - due.max(free));
                    tally.last_arrival = tally.last_arrival.max(Some(arrival));
                }
            }
            while room.pair.replica.game.board().is_over() {
                room.step(shared).await?;
            }
            if self.rng.f64() < options.churn {
                let dropped = Instant::now();
                Box::pin(room.pair.resume(shared, self.rng.bool().into())).await?;
                shared.tally.lock().resumes.record(dropped.elapsed());
            }
            free = Instant::now();
            due = if options.rate.is_some() { due } else { free } + interval;
        }
    }

    /// The next moment of this game's own, so that games which start late are spread evenly too.
    fn next_slot(&self) -> Instant {
        let interval = self.shared.options.interval();
        if interval.is_zero() {
            return Instant::now();
        }
        let origin = self.shared.epoch + self.share_of(interval);
        origin + interval.mul_f64(origin.elapsed().div_duration_f64(interval).ceil())
    }

    fn share_of(&self, time: Duration) -> Duration {
        time * self.index / self.shared.options.games
    }
}

impl Room {
    /// Plays a move, or half of a rematch. Gives the time at which the opponent had it.
    async fn step(&mut self, shared: &Shared) -> Result<Instant, Fault> {
        let Some((sender, message)) = self.pair.replica.advance() else {
            return Ok(Instant::now());
        };
        self.crowd.expect(self.pair.replica.step);
        self.pair.send(shared, sender, message).await
    }
}
