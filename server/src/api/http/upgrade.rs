//! `GET /ws`. axum's own upgrade would hide the TCP stream, which the outbox writes to directly.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::extract::Request;
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio_rustls::server::TlsStream;

use super::caller::Caller;
use super::error::HttpError;
use super::handshake::{self, Flaw};
use crate::api::limits::origin;
use crate::api::socket;
use crate::ws::Cipher;

/// Visitors decide how many upgrades fail, so the log gets each piece of advice only this often.
const ADVICE_INTERVAL: Duration = Duration::from_secs(60);

/// When each piece of advice was last logged. A browser cannot see why its upgrade failed, so only
/// the log can tell an operator.
#[derive(Default)]
pub(super) struct Advised(Mutex<HashMap<&'static str, Instant>>);

pub(super) async fn upgrade(
    caller: Caller,
    Extension(advised): Extension<Arc<Advised>>,
    mut request: Request,
) -> Response {
    let Caller { app, source, connection, .. } = caller;
    let headers = request.headers();
    let response = match handshake::accept(&request) {
        Ok(response) => response,
        Err(flaw) => {
            app.metrics.count_refusal("bad_request");
            if matches!(flaw, Flaw::Stripped) {
                advised.log(flaw.explain(), headers);
            }
            return flaw.into_response();
        }
    };
    let listed = app.site.public_url.iter().chain(&app.site.other_origins);
    if !origin::is_allowed(headers, app.site.is_secure, listed) {
        let advice = origin_advice(headers);
        app.metrics.count_refusal("bad_origin");
        advised.log(advice, headers);
        return HttpError::new(StatusCode::FORBIDDEN, "bad_origin", advice).into_response();
    }

    let upgraded = hyper::upgrade::on(&mut request);
    tokio::spawn(async move {
        let Some((stream, cipher, unread)) = upgraded.await.ok().and_then(take_apart) else {
            return;
        };
        // From here on the threads that serve games watch the stream, and the HTTP thread does not.
        let Ok(stream) = stream.into_std().and_then(TcpStream::from_std) else {
            return;
        };
        socket::serve(app, source, &connection, stream, cipher, unread);
    });
    response
}

/// What came in with the request is copied, so that hyper's 8 KiB buffer is freed.
fn take_apart(upgraded: Upgraded) -> Option<(TcpStream, Option<Cipher>, Vec<u8>)> {
    match upgraded.downcast::<TokioIo<TcpStream>>() {
        Ok(plain) => Some((plain.io.into_inner(), None, plain.read_buf.to_vec())),
        Err(other) => {
            let secure = other.downcast::<TokioIo<TlsStream<TcpStream>>>().ok()?;
            let (stream, tls) = secure.io.into_inner().into_inner();
            Some((stream, Some(Cipher::new(tls)), secure.read_buf.to_vec()))
        }
    }
}

fn origin_advice(headers: &HeaderMap) -> &'static str {
    let [origin, host] =
        [ORIGIN, HOST].map(|name| Uri::try_from(headers.get(name)?.as_bytes()).ok());
    match origin.zip(host) {
        Some((origin, host)) if origin.host() == host.host() && host.port().is_none() => {
            "The page's origin has a port and the Host header has none, so a proxy has dropped it. \
             Have the proxy keep Host whole (in nginx: proxy_set_header Host $http_host), or give \
             the origin in --public-url."
        }
        _ => {
            "Pages from that origin may not connect. If it is this server's own, have the proxy \
             keep the Host header, or give the origin in --public-url. --allow-origin admits others."
        }
    }
}

impl Advised {
    fn log(&self, advice: &'static str, headers: &HeaderMap) {
        let mut logged = self.0.lock();
        if logged.get(advice).is_none_or(|at| at.elapsed() >= ADVICE_INTERVAL) {
            logged.insert(advice, Instant::now());
            let [origin, host] = [ORIGIN, HOST].map(|name| {
                let text = headers.get(name).and_then(|value| value.to_str().ok());
                format!("{:.100}", text.unwrap_or_default())
            });
            tracing::warn!(origin, host, "a socket was refused. {advice}");
        }
    }
}
