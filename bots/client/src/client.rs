use std::time::Duration;
use std::{fmt, io};

use connect4_protocol::request::{Create, Draw, Frame, Hello, Join, Quick, Swap, Watch};
use connect4_protocol::{Joined, Move, Name, RoomCode, Rules, Seat, ServerMessage, State, Token};
use futures_timer::Delay;
use futures_util::SinkExt;

use crate::liveness::Liveness;
use crate::{Endpoint, Error, Socket, Tcp, wire};

const CONNECT_TIME: Duration = Duration::from_secs(20);

/// One WebSocket to a server.
///
/// While a call is reading, it answers the server's pings and sends its own, so that a link that
/// has died in silence gives [`Error::Lost`] within 20 s. Connect again then, and
/// [`resume`](Self::resume). The server drops a socket that has not been read for 45 s.
///
/// It needs a Tokio runtime with I/O enabled.
pub struct Client {
    socket: Socket,
    joined: Option<Joined>,
    liveness: Liveness,
}

impl Client {
    /// Connects to a `ws://` or `wss://` URL, or to the server behind an `http(s)://` one.
    pub async fn connect(url: &str) -> Result<Self, Error> {
        let endpoint: Endpoint = url.parse()?;
        tokio::select! {
            socket = endpoint.dial(Tcp::default()) => {
                Ok(Self { socket: socket?, joined: None, liveness: Liveness::new() })
            }
            () = Delay::new(CONNECT_TIME) => Err(Error::Connect(io::ErrorKind::TimedOut.into())),
        }
    }

    /// Makes the seats that this socket takes from now on those of the player who holds `key`, a
    /// secret of 22 to 128 characters, and shows them as a bot's. Gives the player's public id.
    pub async fn hello(&mut self, key: Token) -> Result<String, Error> {
        self.send(Hello { key, bot: Some(true) }).await?;
        loop {
            if let ServerMessage::Welcome(welcome) = self.answer().await? {
                return Ok(welcome.player);
            }
        }
    }

    /// Opens a private room with no clock, and takes seat 1.
    pub async fn create(&mut self, name: &str) -> Result<State, Error> {
        self.create_with(name, Rules::default()).await
    }

    /// As [`create`](Self::create), for a game by these rules.
    pub async fn create_with(&mut self, name: &str, rules: Rules) -> Result<State, Error> {
        self.enter(Create { name: named(name)?, rules: wire::rules(rules), ..Create::new() }).await
    }

    /// Takes the free seat of a room.
    pub async fn join(&mut self, room: RoomCode, name: &str) -> Result<State, Error> {
        self.enter(Join { name: named(name)?, ..Join::new(room.to_string()) }).await
    }

    /// Takes a seat again, with the token that [`joined`](Self::joined) gave.
    pub async fn resume(&mut self, room: RoomCode, token: Token) -> Result<State, Error> {
        self.enter(Join { token: Some(token), ..Join::new(room.to_string()) }).await
    }

    /// Enters a room as a spectator.
    pub async fn watch(&mut self, room: RoomCode) -> Result<State, Error> {
        self.enter(Watch::new(room.to_string())).await
    }

    /// Meets whoever waits for a quick match with no clock, or starts waiting.
    pub async fn quick(&mut self, name: &str) -> Result<State, Error> {
        self.quick_with(name, Rules::default()).await
    }

    /// As [`quick`](Self::quick), among those who seek a game by these rules.
    pub async fn quick_with(&mut self, name: &str, rules: Rules) -> Result<State, Error> {
        self.enter(Quick { name: named(name)?, rules: wire::rules(rules), ..Quick::new() }).await
    }

    /// Sends a `create`, `join`, `watch` or `quick`, and returns the new room's first state.
    pub async fn enter(&mut self, entry: impl Into<Frame>) -> Result<State, Error> {
        match self.send(entry).await {
            // A server that turns a socket away says why and closes, which may fail the write.
            Ok(()) | Err(Error::Lost(_)) => {}
            Err(error) => return Err(error),
        }
        let (was_in_a_room, mut answered) = (self.joined.is_some(), false);
        loop {
            match self.answer().await? {
                ServerMessage::Joined(_) => answered = true,
                ServerMessage::State(state) if answered => return Ok(state),
                ServerMessage::State(_) if !was_in_a_room => {
                    return Err(Error::Protocol("a state came before `joined`".into()));
                }
                _ => {}
            }
        }
    }

    /// Sends a move that counts only if the socket is still in the room of `state`, and the game
    /// still stands as it does there.
    pub async fn play(&mut self, state: &State, chosen: impl Into<Move>) -> Result<(), Error> {
        self.send_in(state.room, wire::guarded_move(state.game, &state.moves, chosen.into())).await
    }

    /// Changes seats instead of moving, where [`Game::can_swap`](connect4_protocol::Game::can_swap).
    pub async fn swap(&mut self, state: &State) -> Result<(), Error> {
        self.send_in(state.room, Swap { game: Some(state.game.into()) }).await
    }

    /// Offers a draw, or accepts one. On the mover's turn it ends a game at once, where
    /// [`Game::can_call_tie`](connect4_protocol::Game::can_call_tie).
    pub async fn draw(&mut self, state: &State) -> Result<(), Error> {
        self.send_in(state.room, Draw { game: Some(state.game.into()) }).await
    }

    /// Sends any message of [`request`](connect4_protocol::request), and does not wait for an answer.
    pub async fn send(&mut self, frame: impl Into<Frame>) -> Result<(), Error> {
        self.socket.send(wire::encode(&frame.into())?).await.map_err(Error::from_socket)
    }

    /// The next message of any type. Cancelling the call loses nothing.
    pub async fn recv(&mut self) -> Result<ServerMessage, Error> {
        let message = loop {
            if let Some(text) = wire::text(self.liveness.read(&mut self.socket).await)? {
                break wire::decode(&text)?;
            }
        };
        match &message {
            ServerMessage::Joined(joined) => self.joined = Some(joined.clone()),
            ServerMessage::Left => self.joined = None,
            _ => {}
        }
        Ok(message)
    }

    /// The next state. Passes over other messages, but gives an `error` as [`Error::Refused`].
    /// Cancelling the call loses no state.
    pub async fn next_state(&mut self) -> Result<State, Error> {
        loop {
            if let ServerMessage::State(state) = self.answer().await? {
                return Ok(state);
            }
        }
    }

    /// The room, seat and token that the server last gave this socket.
    pub fn joined(&self) -> Option<&Joined> {
        self.joined.as_ref()
    }

    /// This socket's seat, which changes with a rematch or a swap, and may when the guest joins.
    pub fn seat(&self) -> Option<Seat> {
        self.joined.as_ref()?.seat
    }

    /// Says goodbye with a close frame. Dropping the client also disconnects it.
    pub async fn close(mut self) -> Result<(), Error> {
        self.socket.close(None).await.map_err(Error::from_socket)
    }

    async fn send_in(&mut self, room: RoomCode, frame: impl Into<Frame>) -> Result<(), Error> {
        self.send(Frame { in_room: Some(room), ..frame.into() }).await
    }

    async fn answer(&mut self) -> Result<ServerMessage, Error> {
        match self.recv().await? {
            ServerMessage::Error(refusal) => Err(Error::Refused(refusal)),
            message => Ok(message),
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("joined", &self.joined).finish_non_exhaustive()
    }
}

fn named(name: &str) -> Result<Option<Name>, Error> {
    Name::new(name).map(Some).map_err(Error::BadName)
}
