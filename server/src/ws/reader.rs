//! The receiving side of a socket.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Instant;

use futures_util::StreamExt;
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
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
    socket: WebSocketStream<Transport>,
    longest_message: usize,
}

impl Reader {
    /// Takes over an upgraded connection. `unread` came in with the request.
    pub(crate) async fn open(stream: TcpStream, unread: Vec<u8>, longest_message: usize) -> Self {
        let _ = SockRef::from(&stream).set_send_buffer_size(KERNEL_SEND_BUFFER_BYTES);
        let (reader, writer) = stream.into_split();
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(longest_message))
            .max_frame_size(Some(longest_message));
        let transport = Transport { reader, outbox: Outbox::new(writer), allowance: 0 };
        let socket =
            WebSocketStream::from_partially_read(transport, unread, Role::Server, Some(config));
        Self { socket: socket.await, longest_message }
    }

    pub(crate) fn outbox(&self) -> &Arc<Outbox> {
        &self.socket.get_ref().outbox
    }

    /// The next message and when it came, or `None` once the socket has closed.
    pub(crate) async fn next(&mut self) -> Option<(Message, Instant)> {
        self.socket.get_mut().allowance = self.longest_message * WIRE_BYTES_PER_MESSAGE_BYTE;
        let message = self.socket.next().await?.inspect_err(|error| self.explain(error)).ok()?;
        let now = Instant::now();
        if let Message::Pong(payload) = &message {
            self.outbox().heard_pong(payload, now);
        }
        self.outbox().heard(now).then_some((message, now))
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
        let Transport { reader, outbox, .. } = self.socket.get_mut();
        outbox.finish().await;
        // Closing with input unread would reset the connection and lose the close frame.
        let _ = tokio::io::copy(reader, &mut tokio::io::sink()).await;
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
