//! Accepts connections and speaks HTTP/1.1 on them. `axum::serve` has no timeouts and no limits.
//!
//! HTTP has a thread of its own, so that no number of handshakes or requests keeps a move waiting.

use std::future::{pending, poll_fn};
use std::io::{self, ErrorKind};
use std::net::IpAddr;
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
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Handle};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::error::status_of;
use super::secure;
use crate::api::app::App;
use crate::api::limits::{ConnectionTicket, price};
use crate::domain::time::TRY_AGAIN;

const LONGEST_HEAD_BYTES: usize = 32 << 10;
/// After this a connection gets no further request, and a bounded time to read its last answer.
const KEEP_ALIVE: Duration = Duration::from_secs(30);
/// The first byte of a TLS handshake, with which no request of HTTP begins.
const HANDSHAKE_RECORD: u8 = 22;

/// What the connections to one port share.
struct PortContext {
    app: Arc<App>,
    games: Handle,
    plain: Router,
    /// Present on the port for HTTPS.
    secure: Option<Router>,
}

/// Starts the HTTP thread. It accepts connections until the future that this gives is dropped, and
/// that future ends only if the thread has failed.
pub(crate) fn start(
    listener: std::net::TcpListener,
    redirecting: Option<std::net::TcpListener>,
    app: &Arc<App>,
) -> io::Result<impl Future<Output = ()> + use<>> {
    let (games, http) = (Handle::current(), Builder::new_current_thread().enable_all().build()?);
    let mut accepting = JoinSet::new();
    let mut open = |listener, plain, secure| {
        let _on_the_http_thread = http.enter();
        let port = PortContext { app: Arc::clone(app), games: games.clone(), plain, secure };
        accepting.spawn(keep_accepting(TcpListener::from_std(listener)?, Arc::new(port)));
        io::Result::Ok(())
    };
    let site = super::router(Arc::clone(app));
    match app.https {
        None => open(listener, site, None)?,
        Some(_) => {
            open(listener, secure::beside_tls(&site, app), Some(secure::over_tls(site, app)))?
        }
    }
    if let Some(listener) = redirecting {
        let port = listener.local_addr()?.port();
        open(listener, secure::redirect(app, Some(port)), None)?;
    }
    // It outlasts the accepting, so that requests under way are answered during a shutdown.
    std::thread::Builder::new()
        .name("http".into())
        .spawn(move || http.block_on(pending::<()>()))?;
    Ok(async move { _ = accepting.join_next().await })
}

async fn keep_accepting(listener: TcpListener, port: Arc<PortContext>) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => admit(stream, peer.ip().to_canonical(), &port),
            Err(error) if error.kind() == ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::error!(%error, "cannot accept a connection");
                sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

fn admit(stream: TcpStream, peer: IpAddr, port: &Arc<PortContext>) {
    let ticket = match port.app.limits.admit_connection(peer) {
        Ok(ticket) => ticket,
        Err(error) => {
            port.app.metrics.count_refusal(error.code);
            // Under TLS an answer would take the handshake that there is no room for.
            if port.secure.is_none() {
                turn_away(&stream, &error);
            }
            return;
        }
    };
    let _ = stream.set_nodelay(true);
    match port.secure {
        None => tokio::spawn(serve(stream, ticket, port.plain.clone(), Arc::clone(port))),
        Some(_) => tokio::spawn(shake_hands(stream, ticket, Arc::clone(port))),
    };
}

/// The connection is counted and paid for before any of the work, and has a bounded time for it.
async fn shake_hands(stream: TcpStream, ticket: ConnectionTicket, port: Arc<PortContext>) {
    let PortContext { app, games, plain, secure } = &*port;
    let Some((https, secure)) = app.https.as_ref().zip(secure.as_ref()) else { return };
    if let Err(error) = app.limits.admit_request(ticket.source(), price::Request::HANDSHAKE).await {
        return app.metrics.count_refusal(error.code);
    }
    let deadline = Instant::now() + Duration::from_secs(app.limits.options.header_timeout_s.into());
    let mut first = [0];
    let Ok(Ok(1)) = timeout_at(deadline, stream.peek(&mut first)).await else { return };
    if first != [HANDSHAKE_RECORD] {
        tokio::spawn(serve(stream, ticket, plain.clone(), Arc::clone(&port)));
        return;
    }
    match timeout_at(deadline, spawning_on(games.clone(), https.accept(stream))).await {
        Ok(Ok(Some(stream))) => {
            tokio::spawn(serve(stream, ticket, secure.clone(), Arc::clone(&port)));
        }
        Ok(Ok(None)) => {}
        Ok(Err(error)) => {
            tracing::debug!(%error, "a handshake has failed");
            app.metrics.count_refusal("bad_handshake");
        }
        Err(_) => app.metrics.count_refusal("bad_handshake"),
    }
}

async fn serve(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    ticket: ConnectionTicket,
    router: Router,
    port: Arc<PortContext>,
) {
    let (app, games) = (&port.app, port.games.clone());
    let (ticket, router) = (Arc::new(ticket), TowerToHyperService::new(router));
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(Arc::clone(&ticket));
        spawning_on(games.clone(), router.call(request))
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

/// Runs a handler here, but has the tasks that it starts run among the games. A request can start
/// one that games depend on, such as a socket's or a new connection to the database.
async fn spawning_on<T>(games: Handle, handler: impl Future<Output = T>) -> T {
    let mut handler = pin!(handler);
    poll_fn(|context| {
        let _among_the_games = games.enter();
        handler.as_mut().poll(context)
    })
    .await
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
