//! The two players of a room. Each step waits until both have its state, so neither may skip one.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll};
use std::time::Instant;

use connect4_protocol::{ClientMessage, Name, RoomCode, State};

use super::replica::{NAMES, Replica};
use super::shared::{Connection, Shared};
use super::witness::Witness;
use crate::fault::{Cause, Fault};

pub(super) struct Pair {
    pub(super) room: RoomCode,
    /// The room as of the last step sent.
    pub(super) replica: Replica,
    table: u32,
    players: [Player; 2],
}

struct Player {
    person: usize,
    /// Absent between a drop and its resume.
    connection: Option<Connection>,
    witness: Witness,
    /// When the last new step arrived.
    arrival: Instant,
}

impl Pair {
    /// Creates a room and joins it.
    pub(super) async fn seat(
        shared: &Shared,
        table: u32,
        mut replica: Replica,
    ) -> Result<Self, Fault> {
        let url = |person| shared.options.url(table, person);
        let (name, clock) = (Name::new(NAMES[0]).ok(), shared.options.clock);
        let create = ClientMessage::Create { name, clock, public: None };
        let (host, waiting) =
            shared.connect(url(0), async |client| client.enter(create).await).await?;
        let room = waiting.room;
        let (guest, started) =
            shared.connect(url(1), async |client| client.join(room, NAMES[1]).await).await?;
        let player = |person, connection| Player {
            person,
            connection: Some(connection),
            witness: Witness::new(room, replica.clone()),
            arrival: Instant::now(),
        };
        let mut players = [player(0, host), player(1, guest)];
        replica.advance();
        players[0].check(&waiting, 0)?;
        players[1].check(&started, replica.step)?;
        let mut pair = Self { room, replica, table, players };
        pair.settle(shared).await?;
        Ok(pair)
    }

    /// Sends the message for the replica's last step. Gives the time at which the opponent had it.
    pub(super) async fn send(
        &mut self,
        shared: &Shared,
        sender: usize,
        message: ClientMessage,
    ) -> Result<Instant, Fault> {
        if let Some(connection) = &mut self.players[sender].connection {
            connection.client.send(message).await?;
        }
        self.settle(shared).await?;
        Ok(self.players[1 - sender].arrival)
    }

    /// Cuts one player's connection and takes the seat again over a new one.
    pub(super) async fn resume(&mut self, shared: &Shared, person: usize) -> Result<(), Fault> {
        let (room, player) = (self.room, &mut self.players[person]);
        let token = player.connection.take().and_then(|old| old.client.joined()?.token.clone());
        let token = token.ok_or_else(|| Fault::new(Cause::Protocol, "`joined` had no token"))?;
        let url = shared.options.url(self.table, person as u32);
        let (connection, state) =
            shared.connect(url, async |client| client.resume(room, token).await).await?;
        player.connection = Some(connection);
        player.check(&state, self.replica.step).map_err(|fault| match fault.cause {
            // Nothing can overtake the first state of a socket, so the server has forgotten.
            Cause::ReorderedState => Fault { cause: Cause::LostState, ..fault },
            _ => fault,
        })
    }

    /// Awaits `future` while checking whatever arrives, and answering pings.
    pub(super) async fn during<T>(&mut self, future: impl Future<Output = T>) -> Result<T, Fault> {
        let mut future = pin!(future);
        poll_fn(|cx| {
            self.read(cx)?;
            future.as_mut().poll(cx).map(Ok)
        })
        .await
    }

    async fn settle(&mut self, shared: &Shared) -> Result<(), Fault> {
        let settled = poll_fn(|cx| {
            self.read(cx)?;
            if self.behind().is_some() { Poll::Pending } else { Poll::Ready(Ok(())) }
        });
        let limit = shared.options.timeout;
        tokio::time::timeout(limit, settled).await.unwrap_or_else(|_| {
            let (name, Replica { number, game, .. }) =
                (self.behind().unwrap_or_default(), &self.replica);
            let what = format!("{name} did not get \"{game}\" of game {number} within {limit:?}");
            Err(Fault::new(Cause::LostState, what))
        })
    }

    fn behind(&self) -> Option<&'static str> {
        let player =
            self.players.iter().find(|player| player.witness.step() < self.replica.step)?;
        Some(NAMES[player.person])
    }

    fn read(&mut self, cx: &mut Context<'_>) -> Result<(), Fault> {
        // The side to move is the one whose arrival is timed, so it is read first.
        let first = self.replica.person(self.replica.game.board().turn());
        for person in [first, 1 - first] {
            let player = &mut self.players[person];
            while let Some(connection) = &mut player.connection
                && let Poll::Ready(state) = connection.client.poll_state(cx)
            {
                player.check(&state?, self.replica.step)?;
            }
        }
        Ok(())
    }
}

impl Player {
    fn check(&mut self, state: &State, sent: u64) -> Result<(), Fault> {
        if self.witness.step() < sent {
            self.arrival = Instant::now();
        }
        self.witness.check(state, sent)?;
        let seat = self.connection.as_ref().and_then(|connection| connection.client.seat());
        if seat.is_none_or(|seat| self.witness.person(seat) != self.person) {
            let what = format!(
                "`joined` did not give {} its seat in game {}",
                NAMES[self.person], state.game
            );
            return Err(Fault::new(Cause::WrongState, what));
        }
        Ok(())
    }
}
