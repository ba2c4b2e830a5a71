//! `connect4 admin`, a client of the operator's routes.

use std::error::Error;
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use connect4_protocol::Token;
use hyper::header::AUTHORIZATION;
use hyper::{Method, Request, StatusCode};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tokio::time::timeout;

use super::cause::root_of;
use crate::api::limits::origin::Origin;
use crate::features::admin::{Findings, Found, FoundInEvent, FoundListing};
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
            let (_, answer) = call(server, &secret, Method::GET, &path).await?;
            let findings = serde_json::from_slice(&answer);
            findings.map(list).map_err(|_| format!("{server} does not answer as connect4 does"))
        }
        Order::Close { room } => {
            let path = format!("/admin/rooms/{room}");
            Ok(match call(server, &secret, Method::DELETE, &path).await?.0 {
                StatusCode::ACCEPTED => {
                    format!("closed {room}; the server goes on deleting its games")
                }
                _ => format!("closed {room}, and deleted what was kept under that code"),
            })
        }
        Order::Remove { event, entrant } => {
            let path = format!("/api/events/{event}/entrants/{entrant}");
            call(server, &secret, Method::DELETE, &path).await?;
            Ok(format!("removed entrant {entrant} from event {event}"))
        }
        Order::Unlist { player } => {
            call(server, &secret, Method::DELETE, &format!("/admin/listings/{player}")).await?;
            Ok(format!("took {player} off the leaderboards"))
        }
    }
}

fn list(Findings { rooms, events, listings, more }: Findings) -> String {
    let line = |Found { room, players }: Found| {
        format!("{room}\t{}", Vec::from_iter(players.into_iter().flatten()).join("\t"))
    };
    let event_line = |FoundInEvent { event, entrant, name }| match entrant {
        Some(entrant) => format!("{event}\tentrant {entrant}\t{name}"),
        None => format!("{event}\tevent\t{name}"),
    };
    let lines = rooms.into_iter().map(line).chain(events.into_iter().map(event_line));
    let listing_line = |FoundListing { player, name }| format!("{player}\tleaderboards\t{name}");
    let mut lines = Vec::from_iter(lines.chain(listings.into_iter().map(listing_line)));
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
) -> Result<(StatusCode, Bytes), String> {
    let answer = timeout(PATIENCE, send(server, secret, method, path)).await;
    let answer = answer.unwrap_or_else(|_| Err("it does not answer".into()));
    let (status, body) = answer.map_err(|error| {
        let cause = root_of(&*error).to_string();
        let is_stranger = ["UnknownIssuer", "BadSignature"].iter().any(|it| cause.contains(it));
        let cure = if is_stranger { "; name its root certificate in SSL_CERT_FILE" } else { "" };
        format!("cannot reach {server}: {cause}{cure}")
    })?;
    if status.is_redirection() && !server.is_secure() {
        return Err(format!("{server} redirects; give the site's address as --url https://…"));
    }
    if status.is_success() {
        return Ok((status, body));
    }
    let error: Value = serde_json::from_slice(&body).unwrap_or_default();
    Err(match (error["code"].as_str(), error["message"].as_str()) {
        (Some("not_found"), _) => format!("{server} was started without --admin-token"),
        (_, Some(message)) => format!("{server} answers {status}: {message}"),
        (_, None) => format!("{server} answers {status}"),
    })
}

async fn send(server: &Origin, secret: &Token, method: Method, path: &str) -> Answer {
    let request = Request::builder()
        .method(method)
        .uri(format!("{server}{path}"))
        .header(AUTHORIZATION, format!("Bearer {}", secret.expose()))
        .body(String::new())?;
    let client = Client::builder(TokioExecutor::new());
    // Plain HTTP must work on a machine that has no certificates.
    let answer = if server.is_secure() {
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is quick to build")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = HttpsConnectorBuilder::new().with_provider_and_native_roots(provider)?;
        client.build(tls.https_only().enable_http1().build()).request(request)
    } else {
        client.build_http().request(request)
    };
    let (head, body) = answer.await?.into_parts();
    Ok((head.status, to_bytes(Body::new(body), LONGEST_ANSWER_BYTES).await?))
}
