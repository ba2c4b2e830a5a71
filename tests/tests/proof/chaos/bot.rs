//! A player or a spectator with a bad connection, who always comes back.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use connect4_bots::protocol::request::{Draw, Frame, Move, Resign, Restart};
use connect4_bots::protocol::{ErrorCode, Seat, State, Status};
use connect4_bots::{Client, Error};
use fastrand::Rng;
use tokio::time::sleep;

use super::World;
use super::ledger::Ledger;

pub(super) struct Bot {
    world: Arc<World>,
    ledger: Arc<Ledger>,
    entry: Frame,
    rng: Rng,
    /// The last version seen, over any socket.
    version: u64,
}

impl Bot {
    pub(super) fn new(world: Arc<World>, ledger: Arc<Ledger>, entry: Frame, rng: Rng) -> Self {
        Self { world, ledger, entry, rng, version: 0 }
    }

    /// Ends only with a panic, when a promise is broken.
    pub(super) async fn run(mut self) {
        loop {
            let url = self.rng.choice(self.world.nodes.lock().unwrap().iter()).cloned().flatten();
            if let Some(url) = url {
                match self.visit(&url).await {
                    Ok(()) => continue,
                    Err(Error::Connect(_) | Error::Lost(_) | Error::Closed { .. }) => {}
                    Err(Error::Refused(refusal)) if refusal.code == ErrorCode::Unavailable => {}
                    Err(error) => panic!("room {}: {error}", self.ledger.room),
                }
            }
            sleep(Duration::from_millis(self.rng.u64(10..60))).await;
        }
    }

    /// Uses one socket until the bot drops it or it fails.
    async fn visit(&mut self, url: &str) -> Result<(), Error> {
        let mut client = Client::connect(url).await?;
        let mut state = client.enter(self.entry.clone()).await?;
        let mut answered = 0;
        loop {
            self.observe(&state);
            if let Some(seat) = client.seat().filter(|_| answered < state.version) {
                answered = state.version;
                if let Some(message) = self.decide(&state, seat) {
                    client.send(message).await?;
                }
            }
            // Both faults strike with a command still on its way.
            match self.rng.u32(..200) {
                0..4 => {
                    self.world.drops.fetch_add(1, Relaxed);
                    return Ok(());
                }
                4 => {
                    self.world.stalls.fetch_add(1, Relaxed);
                    sleep(Duration::from_millis(self.rng.u64(..1500))).await;
                }
                _ => {}
            }
            state = next_state(&mut client).await?;
        }
    }

    fn observe(&mut self, state: &State) {
        let (room, version) = (state.room, state.version);
        assert!(
            version >= self.version,
            "room {room} went back from version {} to {version}",
            self.version
        );
        self.version = version;
        self.world.states.fetch_add(1, Relaxed);
        self.world.changes.fetch_add(self.ledger.record(state).into(), Relaxed);
    }

    /// Resignations and draws come out of turn too, to race with the opponent's move.
    fn decide(&mut self, state: &State, seat: Seat) -> Option<Frame> {
        let (game, board) = (Some(state.game.into()), state.moves.board());
        let offered_by = state.offer.map(|offer| offer.by);
        match (state.status, self.rng.u32(..200)) {
            (Status::Waiting, _) => None,
            (Status::Over, _) => (offered_by != Some(seat)).then_some(Restart { game }.into()),
            (_, 0) => Some(Resign { game }.into()),
            (_, 1) if offered_by.is_none() => Some(Draw { game }.into()),
            (_, 100..) if offered_by == Some(seat.other()) => Some(Draw { game }.into()),
            _ if state.turn == Some(seat) => {
                let column = self.rng.choice(Vec::from_iter(board.legal_moves()))?.column();
                let ply = Some(state.moves.ply() as i64);
                Some(Move { game, ply, ..Move::new(column.number().into()) }.into())
            }
            _ => None,
        }
    }
}

/// Passes over the refusal of a command that lost a race, since a newer state follows it.
async fn next_state(client: &mut Client) -> Result<State, Error> {
    loop {
        match client.next_state().await {
            Err(Error::Refused(it))
                if matches!(it.code, ErrorCode::Stale | ErrorCode::NotPlaying) => {}
            other => return other,
        }
    }
}
