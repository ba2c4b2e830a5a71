//! One socket of a run, with the pings that the page would send on it.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker, ready};
use std::time::Instant;

use connect4_bots_client::{Error, Socket as WebSocket, Tcp, wire};
use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::request::{Frame, Ping};
use connect4_protocol::{ErrorCode, ErrorReply, Joined, ServerMessage};
use futures_util::{SinkExt, StreamExt};
use tokio::time::{Sleep, sleep};

use crate::browser::{ANSWER_TIME, OPENING_TIME, SILENCE};
use crate::options::{Options, Pings};
use crate::shared::Shared;
use crate::standings;

/// The `id` of a command that may have been carried out already. Its guards may refuse it, and a
/// swap may come too late.
pub(crate) const REPEAT_ID: u64 = 0;
const MANY_SOCKETS: u64 = 10_000;
const TURNED_AWAY: &str = "If a gateway stands before the server, give what it asks for with \
                           --header 'Name: value'.";

/// A socket, and the first message that shows it to be in its place.
pub(crate) type Opened = (Box<Socket>, ServerMessage);

pub(crate) struct Socket {
    shared: Arc<Shared>,
    pub(crate) node: u32,
    stream: WebSocket,
    /// The room, seat and token that the server last gave.
    pub(crate) joined: Option<Joined>,
    /// Its number in the event that it has entered.
    pub(crate) entrant: Option<u32>,
    last_id: u64,
    is_flushed: bool,
    heard: Instant,
    unanswered_pings: u32,
    /// Since when the next pong has been awaited.
    asked: Instant,
    /// Absent with no pings. It is set again only when it rings, which is cheaper than on each frame.
    watchdog: Option<Pin<Box<Sleep>>>,
}

impl Socket {
    /// Connects, and sends the messages that take it to its place.
    pub(crate) async fn open(
        shared: &Arc<Shared>,
        node: u32,
        greeting: Vec<Frame>,
    ) -> Result<Opened, Fault> {
        let url = shared.options.url(node);
        let turn = shared.handshakes[node as usize % shared.handshakes.len()].acquire();
        // The queue for a frozen node hardly moves, so whoever can try another node leaves it.
        let _turn = if shared.resumes() && shared.options.urls.len() > 1 {
            let stuck =
                |_| Fault::new(Cause::Timeout, "earlier sockets were still opening").at(url);
            tokio::time::timeout(OPENING_TIME, turn).await.map_err(stuck)?
        } else {
            turn.await
        };
        let entering = async {
            let stream = url.dial(tcp(&shared.options)).await.map_err(explain_refusal)?;
            let mut socket = Box::new(Self::new(shared.clone(), node, stream));
            greeting.into_iter().for_each(|frame| socket.request(frame));
            let first = socket.first_view().await?;
            Ok((socket, first))
        };
        let limit = shared.options.timeout;
        let limit = if shared.resumes() { limit.min(OPENING_TIME) } else { limit };
        let late = |_| Err(Fault::new(Cause::Timeout, format!("not in a room after {limit:?}")));
        let entered = tokio::time::timeout(limit, entering).await.unwrap_or_else(late);
        entered.map_err(|fault| fault.at(url))
    }

    pub(crate) fn request(&mut self, frame: Frame) {
        self.write(frame);
        if matches!(self.shared.options.pings(), Pings::On | Pings::Receipts) {
            self.ping();
            self.shared.count(|activity| &mut activity.receipt_pings);
        }
    }

    /// When the link was last not in doubt.
    pub(crate) fn doubted_since(&self) -> Instant {
        if self.unanswered_pings > 0 { self.asked } else { Instant::now() }
    }

    /// The next message other than `joined` or a pong. A refusal is a fault.
    pub(crate) fn poll(&mut self, cx: &mut Context<'_>) -> Poll<Result<ServerMessage, Fault>> {
        while let Poll::Ready(read) = self.stream.poll_next_unpin(cx) {
            let Some(text) = wire::text(read)? else { continue };
            if self.watchdog.is_some() {
                self.heard = Instant::now();
            }
            match self.shared.lobbies.decode(&self.shared.standings.shorten(&text))? {
                ServerMessage::Joined(joined) => self.joined = Some(joined),
                ServerMessage::Entered(entered) => {
                    self.entrant = Some(entered.entrant);
                    return Poll::Ready(Ok(ServerMessage::Entered(entered)));
                }
                ServerMessage::Event(view) => {
                    standings::check_view(&view, self.entrant)?;
                    self.shared.count(|activity| &mut activity.standings_lists);
                    return Poll::Ready(Ok(ServerMessage::Event(view)));
                }
                ServerMessage::EventLeft(_) => {
                    return Poll::Ready(Err(Fault::data_loss("the event or its entrant has gone")));
                }
                ServerMessage::Pong => self.note_pong()?,
                ServerMessage::Error(refusal) if answers_a_repeat(&refusal) => {}
                ServerMessage::Error(refusal) => {
                    return Poll::Ready(Err(Error::Refused(refusal).into()));
                }
                message => return Poll::Ready(Ok(message)),
            }
        }
        if let Poll::Ready(fault) = self.poll_watchdog(cx) {
            return Poll::Ready(Err(fault));
        }
        if !self.is_flushed {
            self.is_flushed = self.stream.poll_flush_unpin(cx).is_ready();
        }
        Poll::Pending
    }

    fn new(shared: Arc<Shared>, node: u32, stream: WebSocket) -> Self {
        shared.sockets.fetch_add(1, Relaxed);
        let watchdog = (shared.options.pings() != Pings::Off).then(|| Box::pin(sleep(SILENCE)));
        let now = Instant::now();
        Self {
            shared,
            node,
            stream,
            joined: None,
            entrant: None,
            last_id: REPEAT_ID,
            is_flushed: true,
            heard: now,
            unanswered_pings: 0,
            asked: now,
            watchdog,
        }
    }

    async fn first_view(&mut self) -> Result<ServerMessage, Fault> {
        loop {
            match poll_fn(|cx| self.poll(cx)).await? {
                ServerMessage::State(_) if self.joined.is_none() => {
                    return Err(Error::Protocol("a state came before `joined`".into()).into());
                }
                view @ (ServerMessage::State(_)
                | ServerMessage::Lobby { .. }
                | ServerMessage::Entered(_)
                | ServerMessage::Event(_)) => return Ok(view),
                _ => {}
            }
        }
    }

    /// A failure is left for the next read to find, which may have the server's reason too.
    fn write(&mut self, mut frame: Frame) {
        if self.shared.options.has_people() && frame.id.is_none() {
            self.last_id += 1;
            frame.id = Some(self.last_id.into());
        }
        let _ = wire::encode(&frame).map(|message| self.stream.start_send_unpin(message));
        let flushed = self.stream.poll_flush_unpin(&mut Context::from_waker(Waker::noop()));
        self.is_flushed = flushed.is_ready();
    }

    fn ping(&mut self) {
        if self.unanswered_pings == 0 {
            self.asked = Instant::now();
        }
        self.unanswered_pings += 1;
        self.write(Ping::new().into());
    }

    fn note_pong(&mut self) -> Result<(), Error> {
        let unasked = || Error::Protocol("a pong came with no ping".into());
        self.unanswered_pings = self.unanswered_pings.checked_sub(1).ok_or_else(unasked)?;
        self.asked = self.heard;
        Ok(())
    }

    /// Pings after a silence, and is ready when a ping has gone unanswered.
    fn poll_watchdog(&mut self, cx: &mut Context<'_>) -> Poll<Fault> {
        loop {
            let Some(watchdog) = &mut self.watchdog else { return Poll::Pending };
            ready!(watchdog.as_mut().poll(cx));
            let (options, now) = (&self.shared.options, Instant::now());
            let patience = if self.shared.resumes() { ANSWER_TIME } else { options.timeout };
            let due = match options.pings() {
                _ if self.unanswered_pings > 0 => self.asked + patience,
                Pings::On | Pings::Idle => self.heard + SILENCE,
                Pings::Receipts | Pings::Off => now + SILENCE,
            };
            if due > now {
                watchdog.as_mut().reset(due.min(now + SILENCE).into());
            } else if self.unanswered_pings > 0 {
                let what = format!("a ping was not answered within {patience:?}");
                return Poll::Ready(Fault::new(Cause::Timeout, what));
            } else {
                self.ping();
                self.shared.count(|activity| &mut activity.idle_pings);
            }
        }
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.shared.sockets.fetch_sub(1, Relaxed);
    }
}

fn explain_refusal(error: Error) -> Fault {
    let wants_a_login = matches!(error, Error::Rejected { status: 302 | 303 | 401 | 403 });
    let fault = Fault::from(error);
    Fault { cure: if wants_a_login { TURNED_AWAY } else { fault.cure }, ..fault }
}

fn answers_a_repeat(refusal: &ErrorReply) -> bool {
    refusal.id == Some(REPEAT_ID.into())
        && matches!(refusal.code, ErrorCode::Stale | ErrorCode::NotPlaying | ErrorCode::TooLate)
}

/// Linux gives `connect` its 14,000 even ports first, and once they are taken it spends milliseconds
/// on each search through them. `bind` begins with the odd ones, so a large run takes half from there.
/// A bound port serves only one socket, so this would waste ports if there were several nodes.
fn tcp(options: &Options) -> Tcp {
    let is_short_of_ports = options.urls.len() == 1 && options.sockets() > MANY_SOCKETS;
    Tcp { resets: true, binds_first: is_short_of_ports && fastrand::bool() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_guards_may_refuse_a_repeat() {
        let is_passed_over = |code, id: u64| {
            answers_a_repeat(&ErrorReply { id: Some(id.into()), ..ErrorReply::new(code, "") })
        };
        assert!(is_passed_over(ErrorCode::Stale, REPEAT_ID));
        assert!(!is_passed_over(ErrorCode::Stale, 1));
        assert!(!is_passed_over(ErrorCode::NotYourTurn, REPEAT_ID));
    }
}
