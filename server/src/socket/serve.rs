//! A socket's life, from the upgrade to the last byte.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Instant;

use connect4_protocol::ServerMessage;
use futures_util::StreamExt;
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Error;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::Outbox;
use super::session::{Flooding, Session};
use super::transport::Transport;
use crate::app::App;
use crate::limits::{Client, ConnectionTicket};

/// Holds a few moves. It grows for a longer message.
const READ_BUFFER_BYTES: usize = 256;
/// Caps what the kernel keeps for a reader that has stopped, and so how old its states get.
const KERNEL_SEND_BUFFER_BYTES: usize = 32 << 10;
/// A one-byte fragment takes seven bytes on the wire.
const WIRE_BYTES_PER_MESSAGE_BYTE: usize = 8;

/// Starts the task that serves an upgraded connection. `unread` came in with the request.
pub(crate) async fn serve(
    app: Arc<App>,
    client: Client,
    connection: Arc<ConnectionTicket>,
    stream: TcpStream,
    unread: Vec<u8>,
) {
    let _ = SockRef::from(&stream).set_send_buffer_size(KERNEL_SEND_BUFFER_BYTES);
    let (reader, writer) = stream.into_split();
    let outbox = Outbox::new(writer);
    let longest = app.limits.options.max_message_bytes;
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(0)
        .max_message_size(Some(longest))
        .max_frame_size(Some(longest));
    let transport = Transport { reader, outbox: Arc::clone(&outbox), allowance: 0 };
    let mut socket =
        WebSocketStream::from_partially_read(transport, unread, Role::Server, Some(config)).await;

    // A task is as large as its largest step, so the lasting one holds only what it needs.
    tokio::spawn(async move {
        let _connection = connection;
        let _registration = app.sockets.register(&outbox);
        match app.limits.admit_socket(client) {
            Ok(_ticket) => converse(&app, client, &outbox, &mut socket).await,
            Err(error) => {
                // A browser cannot see why an upgrade failed, so the reason comes after it.
                app.metrics.count_refusal(error.code);
                outbox.reply(&ServerMessage::Error(error));
                outbox.close(CloseCode::Again, "Too many sockets.");
            }
        }
        Box::pin(async {
            outbox.finish().await;
            // Closing with input unread would reset the connection and lose the close frame.
            let _ = tokio::io::copy(&mut socket.get_mut().reader, &mut tokio::io::sink()).await;
        })
        .await;
    });
}

async fn converse(
    app: &App,
    client: Client,
    outbox: &Arc<Outbox>,
    socket: &mut WebSocketStream<Transport>,
) {
    let mut session = Session::new(app, client, outbox);
    let allowance = app.limits.options.max_message_bytes * WIRE_BYTES_PER_MESSAGE_BYTE;
    loop {
        socket.get_mut().allowance = allowance;
        let message = match socket.next().await {
            Some(Ok(message)) => message,
            Some(Err(error)) => return explain(&error, outbox),
            None => return,
        };
        let now = Instant::now();
        if !outbox.heard(now) {
            return;
        }
        let step = Box::pin(async {
            let outcome = session.receive(message, now).await;
            if outbox.is_crowded() {
                outbox.flush().await;
            }
            // Pipelined messages are read from a buffer, which by itself never yields.
            tokio::task::coop::consume_budget().await;
            outcome
        });
        if let Err(Flooding) = step.await {
            return outbox.close(CloseCode::Policy, "Too many messages.");
        }
    }
}

/// tungstenite ends the stream on these without a word, which a browser would report as 1006.
fn explain(error: &Error, outbox: &Arc<Outbox>) {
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
