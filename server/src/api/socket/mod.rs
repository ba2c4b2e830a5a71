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
use super::limits::{ConnectionTicket, Held, Source};
use crate::ws::{Cipher, Outbox, Reader};

/// Starts the task that serves an upgraded connection. `unread` came in with the request.
pub(super) fn serve(
    app: Arc<App>,
    source: Source,
    connection: Arc<ConnectionTicket>,
    stream: TcpStream,
    cipher: Option<Cipher>,
    unread: Vec<u8>,
) {
    let mut reader = Reader::open(stream, cipher, unread, app.limits.options.max_message_bytes);
    // A task is as large as its largest step, so the lasting one holds only what it needs.
    tokio::spawn(async move {
        let (_connection, outbox) = (connection, Arc::clone(reader.outbox()));
        let _registration = app.sockets.register(&outbox);
        let admitted =
            app.limits.admit(source, Held::Socket).map_err(|it| turn_away(&app, &outbox, it));
        if admitted.is_ok() {
            let mut session = Session::new(&app, source, &outbox);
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
        drop(admitted);
        Box::pin(reader.finish()).await;
    });
}

/// A browser cannot see why an upgrade failed, so the reason comes after it.
fn turn_away(app: &App, outbox: &Arc<Outbox>, error: ErrorReply) {
    app.metrics.count_refusal(error.code);
    outbox.reply(&ServerMessage::Error(error));
    outbox.close(CloseCode::Again, "Too many sockets.");
}
