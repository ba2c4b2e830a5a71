//! A player or a spectator with a bad connection, who always comes back.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use connect4_bots::protocol::request::{
    Accept, Draw, Frame, Hello, Move, Resign, Restart, Swap, Takeback,
};
use connect4_bots::protocol::{ErrorCode, OfferKind, Seat, Start, State, Status, Token};
use connect4_bots::{Client, Error};
use fastrand::Rng;
use tokio::time::sleep;

use super::World;
use super::ledger::Ledger;

pub(super) struct Bot {
    world: Arc<World>,
    ledger: Arc<Ledger>,
    key: Option<String>,
    entry: Frame,
    rng: Rng,
    /// The last version seen, over any socket.
    version: u64,
}

impl Bot {
    pub(super) fn new(
        world: Arc<World>,
        ledger: Arc<Ledger>,
        key: Option<String>,
        entry: Frame,
        rng: Rng,
    ) -> Self {
        Self { world, ledger, key, entry, rng, version: 0 }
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
        // `Client::hello` would mark the player as a bot, and a bot can take no move back.
        if let Some(key) = &self.key {
            client.send(Hello::new(Token::new(key.as_str()))).await?;
        }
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
            state = self.next_state(&mut client, &state).await?;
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

    /// Resignations and offers come out of turn too, to race with the opponent's move.
    fn decide(&mut self, state: &State, seat: Seat) -> Option<Frame> {
        let (game, ply) = (Some(state.game.into()), Some(state.moves.ply() as i64));
        let (offer, is_to_move) = (state.offer, state.turn == Some(seat));
        let to_answer = offer.filter(|offer| offer.by != seat).map(|offer| offer.kind);
        let may_take_back =
            self.ledger.takes_back && state.moves.before_last_move_of(seat).is_some();
        Some(match (state.status, self.rng.u32(..200), to_answer) {
            (Status::Waiting, ..) => return None,
            (Status::Over, _, None) if offer.is_some() => return None,
            (Status::Over, ..) => Restart { game }.into(),
            (_, 0, _) => Resign { game }.into(),
            (_, 1, _) if offer.is_none() => Draw { game }.into(),
            (_, 2..30, _) if offer.is_none() && may_take_back => Takeback { game, ply }.into(),
            (_, 100.., Some(kind @ OfferKind::Draw))
            | (_, 30.., Some(kind @ OfferKind::Takeback)) => Accept { kind, game, ply }.into(),
            _ if !is_to_move => return None,
            (_, 100.., _) if state.moves.can_swap() => Swap { game }.into(),
            _ => match self.rng.choice(Vec::from_iter(state.moves.board().legal_moves())) {
                Some(chosen) => {
                    let (column, pop) = (chosen.column().number().into(), Some(chosen.is_pop()));
                    Move { column, pop, game, ply }.into()
                }
                // A full PopOut board, on which the mover has nothing to pop.
                None => Draw { game }.into(),
            },
        })
    }

    /// Passes over the refusal of a command that lost a race, since a newer state follows it.
    async fn next_state(&self, client: &mut Client, last: &State) -> Result<State, Error> {
        use ErrorCode::*;
        // After a swap or a takeback, the guard of a late command can fit another position.
        let plies_recur = self.ledger.takes_back || last.moves.rules().start() == Start::Swap;
        loop {
            match client.next_state().await {
                Err(Error::Refused(it)) => match it.code {
                    Stale | NotPlaying | NoOffer => {}
                    NotYourTurn | ColumnFull | BadPop | TooEarly | TooLate if plies_recur => {}
                    // It answers a takeback that comes after the result.
                    NotAllowed if self.ledger.takes_back => {}
                    _ => return Err(Error::Refused(it)),
                },
                other => return other,
            }
        }
    }
}
