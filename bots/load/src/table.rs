//! One of the games that a run keeps going, through room after room.

use std::sync::Arc;
use std::time::{Duration, Instant};

use connect4_bots_common::fault::Fault;
use fastrand::Rng;

use crate::people::{Couple, QuickMatch};
use crate::replica::Replica;
use crate::room::Room;
use crate::shared::Shared;
use crate::{seating, steady};

/// The pause between a fault and the new room that replaces its game.
pub(crate) const BACKOFF: Duration = Duration::from_secs(1);

pub(crate) struct Table {
    shared: Arc<Shared>,
    index: u32,
    rng: Rng,
    /// The script for the next room's first game.
    script: usize,
    /// Present under `--mix people`.
    couple: Option<Couple>,
}

impl Table {
    pub(crate) fn new(
        shared: Arc<Shared>,
        index: u32,
        mut rng: Rng,
        quick: &Arc<QuickMatch>,
    ) -> Self {
        // Games start evenly spread over the file, so that a short run covers as much as it can.
        let script =
            index as usize * shared.run.scripts.len().div_ceil(shared.options.games as usize);
        let couple = || Couple::new(shared.clone(), index, rng.fork(), quick.clone());
        let couple = shared.options.has_people().then(couple);
        Self { shared, index, rng, script, couple }
    }

    /// Plays to the end of the run. The sockets are handed back open, since closing them would
    /// load the server while other games' last moves are being timed.
    pub(crate) async fn run(mut self) -> Option<Room> {
        let room = self.play_rooms().await;
        if let Some(couple) = &mut self.couple {
            couple.stop_seeking().await;
        }
        room
    }

    async fn play_rooms(&mut self) -> Option<Room> {
        let shared = self.shared.clone();
        let options = &shared.options;
        shared.alarms.until(shared.epoch + options.ramp_up * self.index / options.games).await;
        let mut first = true;
        while !shared.is_over() {
            let mut room = match Box::pin(self.open(first)).await {
                Ok(room) => room?,
                Err(fault) => {
                    shared.fail(fault);
                    if first {
                        shared.doomed.notify_one();
                        break;
                    }
                    shared.alarms.until(Instant::now() + BACKOFF).await;
                    continue;
                }
            };
            match self.play(&mut room, std::mem::take(&mut first)).await {
                Ok(()) if shared.is_over() => return Some(room),
                Ok(()) => self.script += room.pair.replica.number as usize,
                Err(fault) => {
                    shared.fail(fault.at(format_args!("room {}", room.pair.terms.room)));
                    if shared.resumes() && room.pair.is_recovering() {
                        shared.tally.lock().outages.games_lost += 1;
                    }
                    drop(room);
                    shared.alarms.until(Instant::now() + BACKOFF).await;
                }
            }
        }
        None
    }

    /// Nothing, if the run ends first.
    async fn open(&mut self, first: bool) -> Result<Option<Room>, Fault> {
        let Self { shared, index, rng, script, couple } = self;
        let replica = Replica::new(rng.fork(), shared.run.scripts.clone(), *script);
        let seating = match couple {
            Some(couple) => couple.meet(first).await?,
            None => Some(seating::invite(shared, *index, shared.options.clock, None).await?),
        };
        let Some(seating) = seating else { return Ok(None) };
        Room::open(shared, *index, seating, replica, rng).await.map(Some)
    }

    async fn play(&mut self, room: &mut Room, first: bool) -> Result<(), Fault> {
        match &mut self.couple {
            Some(couple) => couple.play(room, first).await?,
            None => steady::play(&self.shared, self.index, &mut self.rng, room, first).await?,
        }
        room.finish().await
    }
}
