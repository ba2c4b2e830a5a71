//! Someone's place on the server, kept across sockets.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use connect4_bots_common::fault::{Cause, Fault};
use connect4_bots_common::secret::new_secret;
use connect4_protocol::request::{Frame, Hello, Join, Message};
use connect4_protocol::{ErrorCode, Joined, ServerMessage, State, Token};
use futures_util::future::BoxFuture;

use crate::browser::{FIRST_RETRY, LONGEST_RETRY};
use crate::shared::Shared;
use crate::socket::{Opened, Socket};

pub(crate) struct Link {
    route: Route,
    line: Line,
}

/// How a new socket gets to the link's place.
#[derive(Clone)]
struct Route {
    shared: Arc<Shared>,
    node: u32,
    /// Only people have one, so a plain run adds no players to the store.
    key: Option<Token>,
    request: Frame,
}

enum Line {
    Open(Box<Socket>),
    Dialling(BoxFuture<'static, Result<Opened, Fault>>),
    Closed,
}

pub(crate) struct Arrival {
    pub(crate) message: ServerMessage,
    /// Whether it is the first on a socket that has replaced another.
    pub(crate) is_return: bool,
}

impl Link {
    /// Gives the message that shows it to be there too.
    pub(crate) async fn open(
        shared: &Arc<Shared>,
        node: u32,
        request: Frame,
    ) -> Result<(Self, ServerMessage), Fault> {
        let key = shared.options.has_people().then(new_secret);
        let route = Route { shared: shared.clone(), node, key, request };
        let (socket, first) = Box::pin(route.clone().dial()).await?;
        Ok((Self { route: Route { node: socket.node, ..route }, line: Line::Open(socket) }, first))
    }

    pub(crate) async fn open_in_room(
        shared: &Arc<Shared>,
        node: u32,
        request: Frame,
    ) -> Result<(Self, State), Fault> {
        match Self::open(shared, node, request).await? {
            (link, ServerMessage::State(state)) => Ok((link, state)),
            _ => Err(Fault::new(Cause::Protocol, "a lobby or an event was sent unasked")),
        }
    }

    /// Goes on from the lobby to a room over the same socket, as the start page does.
    pub(crate) async fn go_on(mut self, request: Frame) -> Result<(Self, State), Fault> {
        self.route.request = request;
        if self.is_open() {
            self.ask_again()
        } else {
            self.redial()
        }
        let shared = self.route.shared.clone();
        let late = |limit| Fault::new(Cause::Timeout, format!("not in a room after {limit:?}"));
        let state = shared.in_time(Duration::ZERO, self.next_state()).await.map_err(late)??;
        Ok((self, state))
    }

    pub(crate) fn ask_again(&mut self) {
        self.route.greeting().into_iter().for_each(|frame| self.send(frame));
    }

    /// From now on, a new socket resumes the seat that this one has.
    pub(crate) fn keep_seat(&mut self) -> Result<(), Fault> {
        let Some(Joined { room, token: token @ Some(_), .. }) = self.joined().cloned() else {
            return Err(Fault::new(Cause::Protocol, "`joined` had no token"));
        };
        self.route.request = Join { token, ..Join::new(room.to_string()) }.into();
        Ok(())
    }

    /// Nothing is sent while the link is down.
    pub(crate) fn send(&mut self, frame: Frame) {
        if let Line::Open(socket) = &mut self.line {
            socket.request(frame);
        }
    }

    /// Resets the connection, and stays away until [`redial`](Self::redial).
    pub(crate) fn hang_up(&mut self) {
        self.line = Line::Closed;
    }

    /// Leaves this one hung up.
    pub(crate) fn take(&mut self) -> Self {
        Self { route: self.route.clone(), line: std::mem::replace(&mut self.line, Line::Closed) }
    }

    pub(crate) fn redial(&mut self) {
        self.line = Line::Dialling(Box::pin(self.route.clone().dial()));
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(self.line, Line::Open(_))
    }

    pub(crate) fn joined(&self) -> Option<&Joined> {
        let Line::Open(socket) = &self.line else { return None };
        socket.joined.as_ref()
    }

    pub(crate) fn entrant(&self) -> Option<u32> {
        let Line::Open(socket) = &self.line else { return None };
        socket.entrant
    }

    /// Cancelling the call loses nothing.
    pub(crate) async fn next(&mut self) -> Result<Arrival, Fault> {
        poll_fn(|cx| self.poll(cx)).await
    }

    /// Passes over other messages. Cancelling the call loses no state.
    pub(crate) async fn next_state(&mut self) -> Result<State, Fault> {
        loop {
            if let ServerMessage::State(state) = self.next().await?.message {
                return Ok(state);
            }
        }
    }

    /// Under `--resume`, a socket that the service drops is replaced instead of being a fault.
    pub(crate) fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Result<Arrival, Fault>> {
        loop {
            match &mut self.line {
                Line::Closed => return Poll::Pending,
                Line::Open(socket) => match ready!(socket.poll(cx)) {
                    Err(fault) if self.route.shared.outlasts(&fault) => {
                        self.route.shared.note_outage(|outages| outages.dropped += 1);
                        let mending = self.route.clone().mend(socket.doubted_since());
                        self.line = Line::Dialling(Box::pin(mending));
                    }
                    read => return Poll::Ready(Ok(Arrival { message: read?, is_return: false })),
                },
                Line::Dialling(dialling) => {
                    let opened = ready!(dialling.as_mut().poll(cx));
                    self.line = Line::Closed;
                    let (socket, message) = opened.map_err(|it| self.route.explain_return(it))?;
                    (self.route.node, self.line) = (socket.node, Line::Open(socket));
                    return Poll::Ready(Ok(Arrival { message, is_return: true }));
                }
            }
        }
    }
}

impl Route {
    /// The start page says `hello` only as it enters a room, and a follower never does.
    fn greeting(&self) -> Vec<Frame> {
        let key = self
            .key
            .clone()
            .filter(|_| !matches!(self.request.message, Message::Lobby(_) | Message::Follow(_)));
        key.map(|key| Hello::new(key).into()).into_iter().chain([self.request.clone()]).collect()
    }

    async fn dial(self) -> Result<Opened, Fault> {
        let began = Instant::now();
        match Socket::open(&self.shared, self.node, self.greeting()).await {
            Err(fault) if self.shared.outlasts(&fault) => Box::pin(self.keep_dialling(began)).await,
            opened => opened,
        }
    }

    async fn mend(self, since: Instant) -> Result<Opened, Fault> {
        let opened = self.keep_dialling(since).await?;
        self.shared.note_outage(|outages| outages.gaps.record(since.elapsed()));
        Ok(opened)
    }

    /// Tries the nodes in turn, from the next on, with the page's pauses.
    async fn keep_dialling(&self, since: Instant) -> Result<Opened, Fault> {
        let (mut node, mut pause, limit) = (self.node, FIRST_RETRY, self.shared.options.max_gap);
        let mut last_failure = Fault::new(Cause::Timeout, "no attempt had been answered");
        let attempts = async {
            loop {
                self.shared.note_outage(|_| ());
                tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
                (node, pause) = (node + 1, LONGEST_RETRY.min(pause * 2));
                match Socket::open(&self.shared, node, self.greeting()).await {
                    Err(fault) if self.shared.outlasts(&fault) => last_failure = fault,
                    opened => return opened,
                }
            }
        };
        let outcome = tokio::time::timeout_at((since + limit).into(), attempts).await;
        outcome.unwrap_or_else(|_| Err(last_failure.at(format_args!("not back within {limit:?}"))))
    }

    /// A room that the link has been in must still be there.
    fn explain_return(&self, fault: Fault) -> Fault {
        let was_in_it = matches!(self.request.message, Message::Join(_) | Message::Watch(_));
        match fault.cause {
            Cause::Refused(ErrorCode::NoRoom | ErrorCode::BadToken) if was_in_it => {
                let what = "the room or the seat was gone on returning to";
                Fault::data_loss(format!("{what} {}", fault.detail))
            }
            _ => fault,
        }
    }
}
