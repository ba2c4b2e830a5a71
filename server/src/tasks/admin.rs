//! `connect4 admin`, a client of the operator's routes.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use connect4_protocol::Token;
use hyper::client::conn::http1;
use hyper::header::{AUTHORIZATION, HOST};
use hyper::{Method, Request, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rustls::{ClientConfig, RootCertStore};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;

use crate::api::limits::origin::Origin;
use crate::features::admin::{Findings, Found, FoundInEvent};
use crate::options::Order;

const PATIENCE: Duration = Duration::from_secs(90);
const LONGEST_ANSWER_BYTES: usize = 4 << 20;

type Answer = Result<(StatusCode, Bytes), Box<dyn Error>>;

/// Both outcomes are for the person at the terminal.
pub(crate) async fn administer(
    server: &Origin,
    secret: Option<Token>,
    order: &Order,
) -> Result<String, String> {
    let secret = secret.ok_or("set CONNECT4_ADMIN_TOKEN to the server's --admin-token")?;
    match order {
        Order::Find { text } => {
            let path = format!("/admin/rooms?name={}", utf8_percent_encode(text, NON_ALPHANUMERIC));
            let answer = call(server, &secret, Method::GET, &path).await?;
            let findings = serde_json::from_slice(&answer);
            findings.map(list).map_err(|_| format!("{server} does not answer as connect4 does"))
        }
        Order::Close { room } => {
            call(server, &secret, Method::DELETE, &format!("/admin/rooms/{room}")).await?;
            Ok(format!("closed {room}, and deleted what was kept under that code"))
        }
        Order::Remove { event, entrant } => {
            let path = format!("/api/events/{event}/entrants/{entrant}");
            call(server, &secret, Method::DELETE, &path).await?;
            Ok(format!("removed entrant {entrant} from event {event}"))
        }
    }
}

fn list(Findings { rooms, events, more }: Findings) -> String {
    let line = |Found { room, players }: Found| {
        format!("{room}\t{}", Vec::from_iter(players.into_iter().flatten()).join("\t"))
    };
    let event_line = |FoundInEvent { event, entrant, name }| match entrant {
        Some(entrant) => format!("{event}\tentrant {entrant}\t{name}"),
        None => format!("{event}\tevent\t{name}"),
    };
    let lines = rooms.into_iter().map(line).chain(events.into_iter().map(event_line));
    let mut lines = Vec::from_iter(lines);
    if lines.is_empty() {
        lines.push("no name has that text".into());
    } else if more {
        lines.push("there are more; try a longer text".into());
    }
    lines.join("\n")
}

async fn call(
    server: &Origin,
    secret: &Token,
    method: Method,
    path: &str,
) -> Result<Bytes, String> {
    let answer = timeout(PATIENCE, send(server, secret, method, path)).await;
    let answer = answer.unwrap_or_else(|_| Err("it does not answer".into()));
    let (status, body) = answer.map_err(|error| format!("cannot reach {server}: {error}"))?;
    if status.is_success() {
        return Ok(body);
    }
    let error: Value = serde_json::from_slice(&body).unwrap_or_default();
    Err(match (error["code"].as_str(), error["message"].as_str()) {
        (Some("not_found"), _) => format!("{server} was started without --admin-token"),
        (_, Some(message)) => format!("{server} answers {status}: {message}"),
        (_, None) => format!("{server} answers {status}"),
    })
}

async fn send(server: &Origin, secret: &Token, method: Method, path: &str) -> Answer {
    let uri: Uri = server.to_string().parse()?;
    let authority = uri.authority().ok_or("it names no host")?;
    let request = Request::builder()
        .method(method)
        .uri(path)
        .header(HOST, authority.as_str())
        .header(AUTHORIZATION, format!("Bearer {}", secret.expose()))
        .body(String::new())?;
    let (host, is_secure) =
        (authority.host().trim_matches(['[', ']']), uri.scheme_str() == Some("https"));
    let port = authority.port_u16().unwrap_or(if is_secure { 443 } else { 80 });
    let stream = TcpStream::connect((host, port)).await?;
    if !is_secure {
        return exchange(stream, request).await;
    }
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but needs only a C compiler"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let tls = TlsConnector::from(Arc::new(config)).connect(host.to_owned().try_into()?, stream);
    exchange(tls.await?, request).await
}

async fn exchange(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    request: Request<String>,
) -> Answer {
    let (mut sender, connection) = http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let (head, body) = sender.send_request(request).await?.into_parts();
    Ok((head.status, to_bytes(Body::new(body), LONGEST_ANSWER_BYTES).await?))
}
