//! Notices a link that has died without a word, as one does when a network changes.

use std::io::{self, ErrorKind};
use std::time::Duration;

use futures_timer::Delay;
use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio_tungstenite::tungstenite::{Message, Result};

use crate::Socket;

const PING_AFTER: Duration = Duration::from_secs(7);
/// It counts from the ping, so a caller who has not been reading is not told of a loss at once.
const ANSWER_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Liveness {
    /// It is not Tokio's, because a caller's runtime may have no timer.
    alarm: Delay,
    has_pinged: bool,
}

impl Liveness {
    pub(crate) fn new() -> Self {
        Self { alarm: Delay::new(PING_AFTER), has_pinged: false }
    }

    /// The socket's next frame, with a ping if there is a silence. Cancelling it loses nothing.
    pub(crate) async fn read(&mut self, socket: &mut Socket) -> Option<Result<Message>> {
        loop {
            tokio::select! {
                biased;
                frame = socket.next() => {
                    *self = Self::new();
                    return frame;
                }
                () = &mut self.alarm => {}
            }
            if self.has_pinged {
                let silence = io::Error::new(ErrorKind::TimedOut, "a ping was not answered");
                return Some(Err(silence.into()));
            }
            *self = Self { alarm: Delay::new(ANSWER_TIME), has_pinged: true };
            // A socket that can take no ping is as silent as one that does not answer it.
            let _ = socket.send(Message::Ping(Default::default())).now_or_never();
        }
    }
}
