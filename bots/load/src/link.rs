//! Someone's place on the server, kept across sockets.

use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::request::{Frame, Join};
use connect4_protocol::{ErrorCode, Joined, Seat, ServerMessage, State};
use futures_util::future::BoxFuture;

use crate::shared::Shared;
use crate::socket::{Entry, Socket};

/// The page's pauses between attempts, before their jitter.
const FIRST_RETRY: Duration = Duration::from_millis(400);
const LONGEST_RETRY: Duration = Duration::from_secs(3);

pub(crate) struct Link {
    shared: Arc<Shared>,
    node: u32,
    entry: Entry,
    line: Line,
}

enum Line {
    Open(Box<Socket>),
    Dialling(BoxFuture<'static, Result<Dialled, Fault>>),
    Closed,
}

struct Dialled {
    node: u32,
    socket: Socket,
    first: ServerMessage,
}

pub(crate) struct Arrival {
    pub(crate) message: ServerMessage,
    /// Whether it is the first on a socket that has replaced another.
    pub(crate) is_return: bool,
}

impl Link {
    /// Gives the first state or list of rooms too.
    pub(crate) async fn open(
        shared: &Arc<Shared>,
        node: u32,
        entry: Entry,
    ) -> Result<(Self, ServerMessage), Fault> {
        let Dialled { node, socket, first } = Box::pin(dial(shared, node, &entry)).await?;
        let line = Line::Open(socket.into());
        Ok((Self { shared: shared.clone(), node, entry, line }, first))
    }

    /// Goes on to a room over the same socket, as the start page does.
    pub(crate) fn enter(&mut self, entry: Entry) {
        match &mut self.line {
            Line::Open(socket) => {
                socket.enter(&entry);
                self.entry = entry;
            }
            Line::Dialling(_) | Line::Closed => {
                self.entry = entry;
                self.redial();
            }
        }
    }

    /// From now on, a new socket resumes the seat that this one has.
    pub(crate) fn keep_seat(&mut self) -> Result<(), Fault> {
        let Some(Joined { room, token: Some(token), .. }) = self.joined() else {
            return Err(Fault::new(Cause::Protocol, "`joined` had no token"));
        };
        let mut join = Join::new(room.to_string());
        join.token = Some(token.clone());
        self.entry.request = join.into();
        Ok(())
    }

    /// Nothing is sent while the link is down.
    pub(crate) fn send(&mut self, frame: Frame) {
        if let Line::Open(socket) = &mut self.line {
            socket.request(frame);
        }
    }

    pub(crate) fn repeat(&mut self, frame: Frame) {
        if let Line::Open(socket) = &mut self.line {
            socket.repeat(frame);
        }
    }

    /// Resets the connection, and stays away until [`redial`](Self::redial).
    pub(crate) fn hang_up(&mut self) {
        self.line = Line::Closed;
    }

    pub(crate) fn redial(&mut self) {
        let (shared, node, entry) = (self.shared.clone(), self.node, self.entry.clone());
        self.line = Line::Dialling(Box::pin(async move { dial(&shared, node, &entry).await }));
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(self.line, Line::Open(_))
    }

    pub(crate) fn seat(&self) -> Option<Seat> {
        self.joined()?.seat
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
                    Ok(message) => return Poll::Ready(Ok(Arrival { message, is_return: false })),
                    Err(fault) if fault.cause.may_pass() && self.shared.resumes() => {
                        let since = socket.doubted_since();
                        self.mend(since);
                    }
                    Err(fault) => return Poll::Ready(Err(fault)),
                },
                Line::Dialling(dialling) => {
                    let dialled = ready!(dialling.as_mut().poll(cx));
                    self.line = Line::Closed;
                    let Dialled { node, socket, first } = dialled.map_err(|it| self.explain(it))?;
                    (self.node, self.line) = (node, Line::Open(socket.into()));
                    return Poll::Ready(Ok(Arrival { message: first, is_return: true }));
                }
            }
        }
    }

    fn mend(&mut self, since: Instant) {
        let (shared, node, entry) = (self.shared.clone(), self.node, self.entry.clone());
        shared.note_outage(|outages| outages.dropped += 1);
        self.line = Line::Dialling(Box::pin(async move {
            let dialled = keep_dialling(&shared, node, &entry, since).await?;
            shared.note_outage(|outages| outages.gaps.record(since.elapsed()));
            Ok(dialled)
        }));
    }

    fn explain(&self, fault: Fault) -> Fault {
        match fault.cause {
            Cause::Refused(ErrorCode::NoRoom | ErrorCode::BadToken) if self.entry.is_a_return() => {
                let what =
                    format!("the room or the seat was gone on returning to {}", fault.detail);
                Fault::data_loss(what)
            }
            _ => fault,
        }
    }

    fn joined(&self) -> Option<&Joined> {
        match &self.line {
            Line::Open(socket) => socket.joined.as_ref(),
            Line::Dialling(_) | Line::Closed => None,
        }
    }
}

async fn dial(shared: &Arc<Shared>, node: u32, entry: &Entry) -> Result<Dialled, Fault> {
    let began = Instant::now();
    match Socket::open(shared, node, entry).await {
        Ok((socket, first)) => Ok(Dialled { node, socket, first }),
        Err(fault) if fault.cause.may_pass() && shared.resumes() => {
            Box::pin(keep_dialling(shared, node, entry, began)).await
        }
        Err(fault) => Err(fault),
    }
}

/// Tries the nodes in turn, from the one after `node`, with the page's pauses.
async fn keep_dialling(
    shared: &Arc<Shared>,
    mut node: u32,
    entry: &Entry,
    since: Instant,
) -> Result<Dialled, Fault> {
    let (mut pause, limit) = (FIRST_RETRY, shared.options.max_gap);
    let mut last_failure = Fault::new(Cause::Timeout, "no attempt had been answered");
    let attempts = async {
        loop {
            shared.note_outage(|_| ());
            tokio::time::sleep(pause.mul_f64(0.5 + fastrand::f64() / 2.0)).await;
            (node, pause) = (node + 1, LONGEST_RETRY.min(pause * 2));
            match Socket::open(shared, node, entry).await {
                Ok((socket, first)) => return Ok(Dialled { node, socket, first }),
                Err(fault) if fault.cause.may_pass() => last_failure = fault,
                Err(fault) => return Err(fault),
            }
        }
    };
    let outcome = tokio::time::timeout_at((since + limit).into(), attempts).await;
    outcome.unwrap_or_else(|_| Err(last_failure.at(format_args!("not back within {limit:?}"))))
}
