//! The receiving side of a socket.

use std::future::poll_fn;
use std::io::ErrorKind;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

use socket2::SockRef;
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::Outbox;
use super::transport::Transport;

/// Holds a move or two. It grows for a longer message.
const READ_BUFFER_BYTES: usize = 128;
/// Caps what the kernel keeps for a reader that has stopped, and so how old its states get.
const KERNEL_SEND_BUFFER_BYTES: usize = 32 << 10;
/// A one-byte fragment takes seven bytes on the wire.
const WIRE_BYTES_PER_MESSAGE_BYTE: usize = 8;

pub(crate) struct Reader {
    /// This is tungstenite's state alone. A `WebSocketStream` would add 200 bytes to every socket,
    /// to wake a writing task that we do not have.
    protocol: WebSocketContext,
    stream: OwnedReadHalf,
    outbox: Arc<Outbox>,
    longest_message: usize,
}

impl Reader {
    /// Takes over an upgraded connection. `unread` came in with the request.
    pub(crate) fn open(stream: TcpStream, unread: Vec<u8>, longest_message: usize) -> Self {
        let _ = SockRef::from(&stream).set_send_buffer_size(KERNEL_SEND_BUFFER_BYTES);
        let (stream, writer) = stream.into_split();
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(longest_message))
            .max_frame_size(Some(longest_message));
        let protocol = WebSocketContext::from_partially_read(unread, Role::Server, Some(config));
        Self { protocol, stream, outbox: Outbox::new(writer), longest_message }
    }

    pub(crate) fn outbox(&self) -> &Arc<Outbox> {
        &self.outbox
    }

    /// The next message and when it came, or `None` once the socket has closed.
    pub(crate) fn next(&mut self) -> impl Future<Output = Option<(Message, Instant)>> {
        let mut allowance = self.longest_message * WIRE_BYTES_PER_MESSAGE_BYTE;
        poll_fn(move |task| match self.read(&mut allowance, task) {
            Ok(message) => Poll::Ready(self.note_arrival(message)),
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Poll::Pending,
            Err(error) => {
                self.explain(&error);
                Poll::Ready(None)
            }
        })
    }

    /// Holds a client's next message back while it is far behind with reading, or others wait.
    pub(crate) async fn pace(outbox: &Outbox) {
        if outbox.is_crowded() {
            outbox.flush().await;
        }
        // Pipelined messages are read from a buffer, which by itself never yields.
        tokio::task::coop::consume_budget().await;
    }

    /// Sends what is left to send, and waits for the client to close its side.
    pub(crate) async fn finish(&mut self) {
        self.outbox.finish().await;
        // Closing with input unread would reset the connection and lose the close frame.
        let _ = tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await;
    }

    fn read(&mut self, allowance: &mut usize, task: &mut Context<'_>) -> Result<Message, Error> {
        let Self { protocol, stream, outbox, .. } = self;
        protocol.read(&mut Transport { stream, outbox, allowance, task })
    }

    fn note_arrival(&self, message: Message) -> Option<(Message, Instant)> {
        let now = Instant::now();
        if let Message::Pong(payload) = &message {
            self.outbox.heard_pong(payload, now);
        }
        self.outbox.heard(now).then_some((message, now))
    }

    /// tungstenite ends the stream on these without a word, which a browser would report as 1006.
    fn explain(&self, error: &Error) {
        let outbox = self.outbox();
        let too_long = || outbox.close(CloseCode::Size, "The message is too long.");
        match error {
            Error::Capacity(_) => too_long(),
            Error::Io(error) if error.kind() == ErrorKind::FileTooLarge => too_long(),
            Error::Utf8(_) => outbox.close(CloseCode::Invalid, "The text is not UTF-8."),
            Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => {}
            Error::Protocol(_) => outbox.close(CloseCode::Protocol, "That is not a valid frame."),
            _ => {}
        }
    }
}
