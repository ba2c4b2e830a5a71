pub(crate) mod endpoint;
pub(crate) mod error;
mod http;
mod liveness;
mod tls;

use std::future::poll_fn;
use std::task::{Context, Poll, ready};
use std::time::Duration;
use std::{fmt, io};

use connect4_protocol::request::{Create, Frame, Hello, Join, Move, Quick, Watch};
use connect4_protocol::{Column, Joined, Name, RoomCode, Seat, ServerMessage, State, Token};
use futures_timer::Delay;
use futures_util::{SinkExt, StreamExt};
use tokio_tungstenite::tungstenite::Message;

use self::endpoint::{Endpoint, Hangup, Socket};
use self::liveness::Liveness;
use crate::Error;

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
    liveness: Option<Liveness>,
    /// Whether `hello` has been answered, which a server of the first release cannot do.
    pub(crate) is_welcomed: bool,
}

impl Client {
    /// Connects to a `ws://` or `wss://` URL, or to the server behind an `http(s)://` one.
    pub async fn connect(url: &str) -> Result<Self, Error> {
        let endpoint = url.parse()?;
        tokio::select! {
            opened = Self::open(&endpoint) => opened,
            () = Delay::new(CONNECT_TIME) => Err(Error::Connect(io::ErrorKind::TimedOut.into())),
        }
    }

    /// Makes the seats that this socket takes from now on those of the player who holds `key`, a
    /// secret of 22 to 128 characters, and shows them as a bot's. Gives the player's public id.
    pub async fn hello(&mut self, key: Token) -> Result<String, Error> {
        self.send(Hello { key, bot: Some(true) }).await?;
        loop {
            match self.recv().await? {
                ServerMessage::Welcome(welcome) => {
                    self.is_welcomed = true;
                    return Ok(welcome.player);
                }
                ServerMessage::Error(refusal) => return Err(Error::Refused(refusal)),
                _ => {}
            }
        }
    }

    /// Opens a private room with no clock, and takes seat 1.
    pub async fn create(&mut self, name: &str) -> Result<State, Error> {
        self.enter(Create { name: named(name)?, ..Create::new() }).await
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
        self.enter(Quick { name: named(name)?, ..Quick::new() }).await
    }

    /// Sends a `create`, `join`, `watch` or `quick`, and returns the new room's first state.
    pub async fn enter(&mut self, entry: impl Into<Frame>) -> Result<State, Error> {
        match self.send(entry).await {
            // A server that turns a socket away says why and closes, which may fail the write.
            Ok(()) | Err(Error::Lost(_)) => {}
            Err(error) => return Err(error),
        }
        let before = self.joined.as_ref().map(|joined| joined.room);
        let mut answered = false;
        loop {
            match self.recv().await? {
                ServerMessage::Joined(_) => answered = true,
                ServerMessage::State(state) if answered => return Ok(state),
                ServerMessage::State(_) if before.is_none() => {
                    return Err(Error::Protocol("a state came before `joined`".into()));
                }
                ServerMessage::Error(refusal) => return Err(Error::Refused(refusal)),
                _ => {}
            }
        }
    }

    /// Sends a move that counts only if the socket is still in the room of `state`, and the game
    /// still stands as it does there.
    pub async fn play(&mut self, state: &State, column: Column) -> Result<(), Error> {
        let play = Move {
            column: column.number().into(),
            game: Some(state.game.into()),
            ply: Some(state.moves.board().ply() as i64),
        };
        self.send(Frame { in_room: Some(state.room), ..play.into() }).await
    }

    /// Sends any message of [`request`](connect4_protocol::request), and does not wait for an answer.
    pub async fn send(&mut self, frame: impl Into<Frame>) -> Result<(), Error> {
        self.socket.send(encode(&frame.into())?).await.map_err(Error::from_socket)
    }

    /// The next message of any type. Cancelling the call loses nothing.
    pub async fn recv(&mut self) -> Result<ServerMessage, Error> {
        poll_fn(|cx| self.poll_recv(cx)).await
    }

    /// The next state. Passes over other messages, but gives an `error` as [`Error::Refused`].
    /// Cancelling the call loses no state.
    pub async fn next_state(&mut self) -> Result<State, Error> {
        poll_fn(|cx| self.poll_state(cx)).await
    }

    /// The room, seat and token that the server last gave this socket.
    pub fn joined(&self) -> Option<&Joined> {
        self.joined.as_ref()
    }

    /// This socket's seat, which changes with each rematch.
    pub fn seat(&self) -> Option<Seat> {
        self.joined.as_ref()?.seat
    }

    /// Says goodbye with a close frame. Dropping the client also disconnects it.
    pub async fn close(mut self) -> Result<(), Error> {
        self.socket.close(None).await.map_err(Error::from_socket)
    }

    pub(crate) async fn open(endpoint: &Endpoint) -> Result<Self, Error> {
        let client = Self::dial(endpoint, Hangup::Orderly).await?;
        Ok(Self { liveness: Some(Liveness::new()), ..client })
    }

    /// A client that sends no pings, for a load test, which has time limits of its own.
    pub(crate) async fn dial(endpoint: &Endpoint, hangup: Hangup) -> Result<Self, Error> {
        // Boxed, so that a task does not carry the handshake's buffers for the rest of its life.
        Ok(Self {
            socket: Box::pin(endpoint.dial(hangup)).await?,
            joined: None,
            is_welcomed: false,
            liveness: None,
        })
    }

    pub(crate) fn poll_state(&mut self, cx: &mut Context<'_>) -> Poll<Result<State, Error>> {
        loop {
            match ready!(self.poll_recv(cx))? {
                ServerMessage::State(state) => return Poll::Ready(Ok(state)),
                ServerMessage::Error(refusal) => return Poll::Ready(Err(Error::Refused(refusal))),
                _ => {}
            }
        }
    }

    /// Queues a frame for [`poll_flush`](Self::poll_flush).
    pub(crate) fn post(&mut self, frame: &Frame) -> Result<(), Error> {
        self.socket.start_send_unpin(encode(frame)?).map_err(Error::from_socket)
    }

    pub(crate) fn poll_flush(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), Error>> {
        self.socket.poll_flush_unpin(cx).map_err(Error::from_socket)
    }

    fn poll_recv(&mut self, cx: &mut Context<'_>) -> Poll<Result<ServerMessage, Error>> {
        self.poll_decoded(cx, decode)
    }

    /// The next message, as `decode` reads it.
    pub(crate) fn poll_decoded(
        &mut self,
        cx: &mut Context<'_>,
        decode: impl Fn(&str) -> Result<ServerMessage, Error>,
    ) -> Poll<Result<ServerMessage, Error>> {
        let message = loop {
            let frame = ready!(self.poll_frame(cx))?;
            match frame {
                Message::Text(text) => break decode(&text)?,
                Message::Close(frame) => {
                    let code = frame.map_or(1005, |frame| frame.code.into());
                    return Poll::Ready(Err(Error::Closed { code }));
                }
                _ => {}
            }
        };
        match &message {
            ServerMessage::Joined(joined) => self.joined = Some(joined.clone()),
            ServerMessage::Left => self.joined = None,
            _ => {}
        }
        Poll::Ready(Ok(message))
    }

    fn poll_frame(&mut self, cx: &mut Context<'_>) -> Poll<Result<Message, Error>> {
        let frame = match (self.socket.poll_next_unpin(cx), &mut self.liveness) {
            (Poll::Pending, None) => return Poll::Pending,
            (Poll::Pending, Some(link)) => return link.poll_dead(&mut self.socket, cx).map(Err),
            (Poll::Ready(frame), link) => {
                link.iter_mut().for_each(Liveness::heard);
                frame.ok_or_else(|| Error::Lost(io::ErrorKind::UnexpectedEof.into()))?
            }
        };
        Poll::Ready(frame.map_err(Error::from_socket))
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

fn encode(frame: &Frame) -> Result<Message, Error> {
    serde_json::to_string(frame).map(Message::text).map_err(|why| Error::Protocol(why.to_string()))
}

pub(crate) fn decode(frame: &str) -> Result<ServerMessage, Error> {
    // Serde copies a tagged message before it reads it. Nearly all frames can skip that.
    let message = if frame.starts_with(r#"{"type":"state","#) {
        serde_json::from_str(frame).map(ServerMessage::State)
    } else {
        serde_json::from_str(frame)
    };
    message.map_err(|error| Error::Protocol(error.to_string()))
}
