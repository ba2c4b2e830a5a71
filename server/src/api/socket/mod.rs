//! A socket's life, from the upgrade to the last byte.

mod cost;
mod dispatch;
mod events;
mod identity;
mod restricted;
mod rooms;
mod session;

use std::sync::Arc;

use connect4_protocol::{ErrorReply, ServerMessage};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use self::cost::Flooding;
use self::session::Session;
use super::app::App;
use super::limits::{ConnectionTicket, Held, Source, Ticket};
use crate::ws::{Cipher, Outbox, Reader};

/// Starts the task that serves an upgraded connection. `unread` came in with the request.
pub(super) fn serve(
    app: Arc<App>,
    source: Source,
    connection: &ConnectionTicket,
    stream: TcpStream,
    cipher: Option<Cipher>,
    unread: Vec<u8>,
) {
    let reader = Reader::open(stream, cipher, unread, app.limits.options.max_message_bytes);
    let admitted = app.limits.admit(source, Held::Socket);
    let ticket = admitted.map_err(|error| turn_away(&app, reader.outbox(), error)).ok();
    tokio::spawn(life(app, connection.take_over(), ticket, reader));
}

/// A task is as large as its largest step, so this lasting one holds only what it needs.
#[expect(clippy::manual_async_fn, reason = "that would hold its arguments twice")]
fn life(
    app: Arc<App>,
    connection: Option<Ticket>,
    mut ticket: Option<Ticket>,
    mut reader: Reader,
) -> impl Future<Output = ()> {
    async move {
        let outbox = Arc::clone(reader.outbox());
        let _registration = app.sockets.register(&outbox);
        if let Some(ticket) = &ticket {
            let mut session = Session::new(&app, ticket, &outbox);
            loop {
                let step = {
                    // Only a socket that is in an event waits for two things.
                    let received = match session.ticket {
                        None => reader.next().await,
                        Some(_) => Box::pin(session.go_to_games_until(reader.next())).await,
                    };
                    let Some((message, now)) = received else { break };
                    Box::pin(session.handle(message, now))
                };
                if let Err(Flooding) = step.await {
                    break outbox.close(CloseCode::Policy, "Too many messages.");
                }
            }
        }
        drop(ticket.take());
        Box::pin(reader.finish()).await;
        drop(connection);
    }
}

/// A browser cannot see why an upgrade failed, so the reason comes after it.
fn turn_away(app: &App, outbox: &Arc<Outbox>, error: ErrorReply) {
    app.metrics.count_refusal(error.code);
    outbox.reply(&ServerMessage::Error(error));
    outbox.close(CloseCode::Again, "Too many sockets.");
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tokio adds 104 bytes, and rounds up to a multiple of 128.
    #[test]
    fn the_task_of_a_socket_fits_512_bytes() {
        fn size_of_result<A, B, C, D, R>(_: impl Fn(A, B, C, D) -> R) -> usize {
            size_of::<R>()
        }
        assert!(size_of_result(life) <= 408, "{}", size_of_result(life));
    }
}
