//! Accepts connections and speaks HTTP/1.1 on them. `axum::serve` has no timeouts and no limits.
//!
//! HTTP has a thread of its own, so that no number of requests, on any route, keeps a move waiting.

use std::future::{pending, poll_fn};
use std::io::{self, ErrorKind};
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
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Handle};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::error::status_of;
use crate::api::app::App;
use crate::api::limits::ConnectionTicket;
use crate::domain::time::TRY_AGAIN;

const LONGEST_HEAD_BYTES: usize = 32 << 10;
/// After this a connection gets no further request, and a bounded time to read its last answer.
const KEEP_ALIVE: Duration = Duration::from_secs(30);

/// Starts the HTTP thread. It accepts connections until the future that this gives is dropped, and
/// that future ends only if the thread has failed.
pub(crate) fn start(
    listener: std::net::TcpListener,
    app: Arc<App>,
) -> io::Result<impl Future<Output = ()>> {
    let (games, http) = (Handle::current(), Builder::new_current_thread().enable_all().build()?);
    let listener = {
        let _on_the_http_thread = http.enter();
        TcpListener::from_std(listener)?
    };
    let mut accepting = JoinSet::new();
    accepting.spawn_on(keep_accepting(listener, app, games), http.handle());
    // It outlasts the accepting, so that requests under way are answered during a shutdown.
    std::thread::Builder::new()
        .name("http".into())
        .spawn(move || http.block_on(pending::<()>()))?;
    Ok(async move { _ = accepting.join_next().await })
}

async fn keep_accepting(listener: TcpListener, app: Arc<App>, games: Handle) {
    let router = super::router(Arc::clone(&app));
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => match app.limits.admit_connection(peer.ip().to_canonical()) {
                Ok(ticket) => {
                    tokio::spawn(serve(
                        stream,
                        ticket,
                        Arc::clone(&app),
                        router.clone(),
                        games.clone(),
                    ));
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

async fn serve(
    stream: TcpStream,
    ticket: ConnectionTicket,
    app: Arc<App>,
    router: Router,
    games: Handle,
) {
    let _ = stream.set_nodelay(true);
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
