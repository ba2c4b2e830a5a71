//! Notices a link that has died without a word, as one does when a network changes.

use std::io::{self, ErrorKind};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use futures_timer::Delay;
use futures_util::{FutureExt, SinkExt};
use tokio_tungstenite::tungstenite::Message;

use super::endpoint::Socket;
use crate::Error;

const PING_AFTER: Duration = Duration::from_secs(7);
/// It counts from the ping, so a caller who has not been reading is not told of a loss at once.
const ANSWER_TIME: Duration = Duration::from_secs(10);

pub(super) struct Liveness {
    deadline: Instant,
    /// It rings at the deadline or earlier, so a message need not move it. It is not Tokio's,
    /// because a caller's runtime may have no timer.
    alarm: Delay,
    has_pinged: bool,
}

impl Liveness {
    pub(super) fn new() -> Self {
        Self {
            deadline: Instant::now() + PING_AFTER,
            alarm: Delay::new(PING_AFTER),
            has_pinged: false,
        }
    }

    pub(super) fn heard(&mut self) {
        self.deadline = Instant::now() + PING_AFTER;
        if std::mem::take(&mut self.has_pinged) {
            self.alarm.reset(PING_AFTER);
        }
    }

    /// Call it when there is nothing to read. It is ready once the link must be given up.
    pub(super) fn poll_dead(&mut self, socket: &mut Socket, cx: &mut Context<'_>) -> Poll<Error> {
        loop {
            if self.has_pinged
                && let Poll::Ready(Err(error)) = socket.poll_flush_unpin(cx)
            {
                return Poll::Ready(Error::from_socket(error));
            }
            ready!(self.alarm.poll_unpin(cx));
            if let Some(rest) = self.deadline.checked_duration_since(Instant::now()) {
                self.alarm.reset(rest);
                continue;
            }
            if self.has_pinged {
                let silence = io::Error::new(ErrorKind::TimedOut, "a ping was not answered");
                return Poll::Ready(Error::Lost(silence));
            }
            self.deadline = Instant::now() + ANSWER_TIME;
            self.has_pinged = true;
            // A socket that can take no ping is as silent as one that does not answer it.
            if let Poll::Ready(Ok(())) = socket.poll_ready_unpin(cx) {
                let _ = socket.start_send_unpin(Message::Ping(Default::default()));
            }
        }
    }
}
