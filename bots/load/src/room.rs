//! A room's sockets, and the counting of its moves.

use std::sync::Arc;
use std::time::Instant;

use connect4_bots_common::fault::Fault;
use fastrand::Rng;

use crate::crowd::Crowd;
use crate::pair::Pair;
use crate::replica::Replica;
use crate::seating::Seating;
use crate::shared::Shared;

pub(crate) struct Room {
    pub(crate) pair: Pair,
    crowd: Crowd,
}

impl Room {
    /// Waits until the players have seen the game begin, and the spectators are in.
    pub(crate) async fn open(
        shared: &Arc<Shared>,
        table: u32,
        seating: Seating,
        replica: Replica,
        rng: &mut Rng,
    ) -> Result<Self, Fault> {
        let mut pair = Pair::new(shared.clone(), seating, replica)?;
        pair.settle().await?;
        let (crowd, mut entries) = Crowd::gather(shared, table, &pair, rng);
        pair.during(entries.recv()).await?.map_or(Ok(()), Err)?;
        Ok(Self { pair, crowd })
    }

    pub(crate) fn has_result(&self) -> bool {
        self.pair.replica.is_over()
    }

    /// Plays a move, or half of a rematch. Gives the time at which the opponent had it.
    /// A swap or the call of a tie follows at once, since only moves are paced and timed.
    pub(crate) async fn step(&mut self) -> Result<Instant, Fault> {
        let arrival = self.advance().await?;
        if self.pair.replica.passes {
            Box::pin(self.advance()).await?;
        }
        Ok(arrival)
    }

    async fn advance(&mut self) -> Result<Instant, Fault> {
        let Some((sender, message)) = self.pair.replica.advance() else {
            return Ok(Instant::now());
        };
        self.crowd.expect(self.pair.replica.step);
        self.pair.send(sender, message).await
    }

    /// Plays a move that fell due at `due`, and could have been sent from `free` on.
    pub(crate) async fn timed_move(&mut self, due: Instant, free: Instant) -> Result<(), Fault> {
        let (sent, window) = (Instant::now(), self.pair.shared.window());
        let arrival = self.step().await?;
        let mut tally = self.pair.shared.tally.lock();
        tally.recent.record(arrival - due);
        // A move left over from the ramp-up counts too, or a backlog would never show.
        if window.start.is_some_and(|start| start <= sent) {
            tally.moves += 1;
            tally.games_finished += u64::from(self.has_result());
            tally.latency.record(arrival - due);
            if let Some(stage) = tally.stage_at(sent) {
                stage.latency.record(arrival - due);
            }
            tally.lag.record(sent - due.max(free));
            tally.last_arrival = tally.last_arrival.max(Some(arrival));
        }
        Ok(())
    }

    /// Closes the sockets after a fault, and says in it which room it was.
    pub(crate) fn abandon(self, fault: Fault) -> Fault {
        if self.pair.shared.resumes() && self.pair.is_recovering() {
            self.pair.shared.tally.lock().outages.games_lost += 1;
        }
        fault.at(format_args!("room {}", self.pair.terms.room))
    }

    /// Waits until every socket has the last state.
    pub(crate) async fn finish(&mut self) -> Result<(), Fault> {
        let shared = self.pair.shared.clone();
        self.pair.during(self.crowd.catch_up(&shared)).await??;
        self.pair.settle().await
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        self.pair.shared.lobbies.forget(self.pair.terms.room);
    }
}
