//! Accepts connections and speaks HTTP/1.1 on them. `axum::serve` has no timeouts and no limits.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use connect4_protocol::ErrorReply;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};

use super::error::status_of;
use crate::app::App;
use crate::limits::{ConnectionTicket, TRY_AGAIN};

pub(crate) const BACKLOG: u32 = 4096;
const LONGEST_HEAD_BYTES: usize = 32 << 10;
/// After this a connection gets no further request, and a bounded time to read its last answer.
const KEEP_ALIVE: Duration = Duration::from_secs(30);

pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // For restarting at once. On Windows it would let two servers share the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    Ok(socket)
}

pub(crate) fn explain(address: SocketAddr, error: &io::Error) -> String {
    let cause = match error.kind() {
        ErrorKind::AddrInUse => "another program is using that port".into(),
        _ => error.to_string(),
    };
    let port = if address.port() == 8081 { 8082 } else { 8081 };
    format!(
        "cannot listen on {address}: {cause}. Choose another address, such as --listen 0.0.0.0:{port}"
    )
}

pub(crate) async fn keep_accepting(listener: TcpListener, app: Arc<App>) {
    let router = super::router(Arc::clone(&app));
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => match app.limits.admit_connection(peer.ip()) {
                Ok(ticket) => {
                    _ = tokio::spawn(serve(stream, ticket, Arc::clone(&app), router.clone()))
                }
                Err(error) => {
                    app.metrics.count_refusal(error.code);
                    turn_away(&stream, &error);
                }
            },
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::error!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

async fn serve(stream: TcpStream, ticket: ConnectionTicket, app: Arc<App>, router: Router) {
    let _ = stream.set_nodelay(true);
    let (ticket, router) = (Arc::new(ticket), TowerToHyperService::new(router));
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(Arc::clone(&ticket));
        router.call(request)
    });
    let options = &app.limits.options;
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(Duration::from_secs(options.header_timeout_s.into()))
        .max_buf_size(LONGEST_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    if timeout(KEEP_ALIVE, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(Duration::from_secs(options.stall_timeout_s.into()), connection).await;
    }
}

/// Answers without reading the request, since there is no room to hold the connection.
fn turn_away(stream: &TcpStream, error: &ErrorReply) {
    let body = serde_json::to_string(error).unwrap_or_default();
    let answer = format!(
        "HTTP/1.1 {}\r\nretry-after: {}\r\nconnection: close\r\ncontent-type: application/json\r\n\
         content-length: {}\r\n\r\n{body}",
        status_of(error.code),
        TRY_AGAIN.as_secs(),
        body.len(),
    );
    let _ = SockRef::from(stream).send(answer.as_bytes());
}
