//! Notices a link that has died without a word, as one does when a network changes.

use std::io::{self, ErrorKind};
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::SinkExt;
use tokio::time::{Instant, Sleep, sleep};
use tokio_tungstenite::tungstenite::Message;

use super::endpoint::Socket;
use crate::Error;

const PING_AFTER: Duration = Duration::from_secs(7);
/// It counts from the ping, so a caller who has not been reading is not told of a loss at once.
const ANSWER_TIME: Duration = Duration::from_secs(10);

pub(super) struct Liveness {
    deadline: Pin<Box<Sleep>>,
    has_pinged: bool,
}

impl Liveness {
    pub(super) fn new() -> Self {
        Self { deadline: Box::pin(sleep(PING_AFTER)), has_pinged: false }
    }

    pub(super) fn heard(&mut self) {
        self.deadline.as_mut().reset(Instant::now() + PING_AFTER);
        self.has_pinged = false;
    }

    /// Call it when there is nothing to read. It is ready once the link must be given up.
    pub(super) fn poll_dead(&mut self, socket: &mut Socket, cx: &mut Context<'_>) -> Poll<Error> {
        loop {
            if self.has_pinged
                && let Poll::Ready(Err(error)) = socket.poll_flush_unpin(cx)
            {
                return Poll::Ready(Error::from_socket(error));
            }
            ready!(self.deadline.as_mut().poll(cx));
            if self.has_pinged {
                let silence = io::Error::new(ErrorKind::TimedOut, "a ping was not answered");
                return Poll::Ready(Error::Lost(silence));
            }
            self.deadline.as_mut().reset(Instant::now() + ANSWER_TIME);
            self.has_pinged = true;
            // A socket that can take no ping is as silent as one that does not answer it.
            if let Poll::Ready(Ok(())) = socket.poll_ready_unpin(cx) {
                let _ = socket.start_send_unpin(Message::Ping(Default::default()));
            }
        }
    }
}
