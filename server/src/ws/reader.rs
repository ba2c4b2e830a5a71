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
use super::cipher::{Cipher, LOOKAHEAD_BYTES};
use super::transport::{Transport, Wire};

/// Holds a move or two. It grows for a longer message.
const READ_BUFFER_BYTES: usize = 128;
/// Caps what the kernel keeps for a reader that has stopped, and so how old its states get.
const KERNEL_SEND_BUFFER_BYTES: usize = 32 << 10;
/// A one-byte fragment takes seven bytes on the wire.
const WIRE_BYTES_PER_MESSAGE_BYTE: usize = 8;

pub(crate) struct Reader {
    /// Absent while the socket waits between messages, which saves a fifth of its memory.
    parser: Option<Box<Parser>>,
    stream: OwnedReadHalf,
    outbox: Arc<Outbox>,
    longest_message: usize,
}

struct Parser {
    /// This is tungstenite's state alone. A `WebSocketStream` is built to wake a writing task,
    /// which we do not have.
    protocol: WebSocketContext,
    /// The bytes that it has read, less the fewest in which its messages can have come. At 0 it
    /// holds nothing, not even a fragment.
    unexplained: usize,
}

impl Parser {
    fn new(unread: Vec<u8>, longest_message: usize) -> Box<Self> {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(0)
            .max_message_size(Some(longest_message))
            .max_frame_size(Some(longest_message));
        let unexplained = unread.len();
        let protocol = WebSocketContext::from_partially_read(unread, Role::Server, Some(config));
        Box::new(Self { protocol, unexplained })
    }
}

/// A client's frame has a header of six bytes or more. A close counts as nothing, since the parser
/// must stay to remember it.
fn fewest_bytes_of(message: &Message) -> usize {
    match message.len() {
        _ if message.is_close() => 0,
        length @ ..126 => length + 6,
        length => length + 8,
    }
}

impl Reader {
    /// Takes over an upgraded connection. `unread` came in with the request.
    pub(crate) fn open(
        stream: TcpStream,
        cipher: Option<Cipher>,
        unread: Vec<u8>,
        longest_message: usize,
    ) -> Self {
        let _ = SockRef::from(&stream).set_send_buffer_size(KERNEL_SEND_BUFFER_BYTES);
        let (stream, writer) = stream.into_split();
        let parser = Some(Parser::new(unread, longest_message));
        Self { parser, stream, outbox: Outbox::new(writer, cipher), longest_message }
    }

    pub(crate) fn outbox(&self) -> &Arc<Outbox> {
        &self.outbox
    }

    /// The next message and when it came, or `None` once the socket has closed.
    pub(crate) fn next(&mut self) -> impl Future<Output = Option<(Message, Instant)>> {
        let lookahead = if self.outbox.is_encrypted() { LOOKAHEAD_BYTES } else { 0 };
        let mut allowance = self.longest_message * WIRE_BYTES_PER_MESSAGE_BYTE + lookahead;
        poll_fn(move |task| match self.read(&mut allowance, task) {
            Ok(message) => {
                let now = Instant::now();
                Poll::Ready(self.outbox.heard(&message, now).then_some((message, now)))
            }
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Poll::Pending,
            Err(error) => {
                self.explain(&error);
                Poll::Ready(None)
            }
        })
    }

    /// Sends what is left to send, and waits for the client to close its side.
    pub(crate) async fn finish(&mut self) {
        self.outbox.finish().await;
        // Closing with input unread would reset the connection and lose the close frame.
        let _ = tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await;
    }

    fn read(&mut self, allowance: &mut usize, task: &mut Context<'_>) -> Result<Message, Error> {
        let Self { parser: kept, stream, outbox, longest_message } = self;
        let parser = kept.get_or_insert_with(|| Parser::new(Vec::new(), *longest_message));
        let (wire, given) = (Wire { stream, allowance, task }, &mut parser.unexplained);
        let outcome = parser.protocol.read(&mut Transport { wire, outbox, given });
        match &outcome {
            Ok(message) => parser.unexplained -= fewest_bytes_of(message),
            // It has sent any pong that it owed before it tried to read.
            Err(_) if parser.unexplained == 0 => *kept = None,
            Err(_) => {}
        }
        outcome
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

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::io::AsyncWriteExt;
    use tokio::net::TcpListener;

    use super::*;

    /// A client's frame, with a mask of zeros.
    fn frame(first_byte: u8, text: &str) -> Vec<u8> {
        let length = match text.len() {
            length @ ..126 => vec![0x80 | length as u8],
            length => [&[0x80 | 126], &(length as u16).to_be_bytes()[..]].concat(),
        };
        [&[first_byte], &length[..], &[0; 4], text.as_bytes()].concat()
    }

    #[tokio::test]
    async fn a_wait_at_any_byte_loses_nothing_and_only_one_between_messages_is_free() {
        let long = "x".repeat(126);
        let whole = [frame(0x81, "a"), frame(0x81, &long)];
        let fragments = [frame(0x01, "b"), frame(0x89, "ping"), frame(0x80, "c")];
        let bytes = [whole.concat(), fragments.concat()].concat();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        for split in 1..bytes.len() {
            let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
            let mut reader =
                Reader::open(listener.accept().await.unwrap().0, None, Vec::new(), 4096);
            client.write_all(&bytes[..split]).await.unwrap();
            reader.stream.readable().await.unwrap();
            let mut messages = Vec::new();
            while let Some(next) = tokio::task::unconstrained(reader.next()).now_or_never() {
                messages.push(next.unwrap().0);
            }
            let is_between = [whole[0].len(), whole.concat().len()].contains(&split);
            assert_eq!(reader.parser.is_none(), is_between, "{split}");

            client.write_all(&bytes[split..]).await.unwrap();
            while messages.len() < 4 {
                messages.push(reader.next().await.unwrap().0);
            }
            let expected = ["a".into(), (*long).into(), Message::Ping("ping".into()), "bc".into()];
            assert_eq!(messages, expected, "{split}");
        }
    }
}
