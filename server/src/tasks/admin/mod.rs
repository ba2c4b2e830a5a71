//! `connect4 admin`, a client of the operator's routes.

mod print;

use std::error::Error;
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use connect4_protocol::{AdminStatus, NewRestriction, Reports, Token};
use hyper::header::{AUTHORIZATION, CONTENT_TYPE};
use hyper::{Method, Request, StatusCode};
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use percent_encoding::{NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::timeout;

use crate::api::limits::origin::Origin;
use crate::cause::root_of;
use crate::options::Order;

const PATIENCE: Duration = Duration::from_secs(90);
const LONGEST_ANSWER_BYTES: usize = 16 << 20;

type Answer = Result<(StatusCode, Bytes), Box<dyn Error>>;

/// Both outcomes are for the person at the terminal.
pub(crate) async fn administer(
    server: &Origin,
    secret: Option<Token>,
    order: &Order,
) -> Result<String, String> {
    let secret = &secret.ok_or("set CONNECT4_ADMIN_TOKEN to the server's --admin-token")?;
    let delete = async |path: String| call(server, secret, (Method::DELETE, &path), None).await;
    match order {
        Order::Status => {
            let status: AdminStatus = read(server, secret, "/admin/status").await?;
            if status.healthy { Ok(print::status(&status)) } else { Err(print::status(&status)) }
        }
        Order::Reports => {
            let mut page: Reports = read(server, secret, "/admin/reports").await?;
            let mut reports = page.reports;
            while let Some(next) = page.next {
                page = read(server, secret, &format!("/admin/reports?before={}", quoted(&next)))
                    .await?;
                reports.extend(page.reports);
            }
            Ok(print::reports(&reports))
        }
        Order::Dismiss { report } => {
            delete(format!("/admin/reports/{report}")).await?;
            Ok(format!("no report {report} waits any more"))
        }
        Order::Show { room } => {
            Ok(print::writings(&read(server, secret, &format!("/admin/rooms/{room}")).await?))
        }
        Order::Restrict { room, seat, days } => {
            let path = format!("/admin/rooms/{room}/seats/{}/restrict", quoted(seat));
            let body = serde_json::to_string(&NewRestriction { days: *days }).ok();
            call(server, secret, (Method::POST, &path), body).await?;
            Ok(format!("restricted {seat} in {room}; `restrictions` shows how far that reaches"))
        }
        Order::Restrictions => {
            read(server, secret, "/admin/restrictions").await.map(print::restrictions)
        }
        Order::Lift { restriction, address } => {
            let (below, whom) = if *address { ("/address", "an address") } else { ("", "anyone") };
            delete(format!("/admin/restrictions/{restriction}{below}")).await?;
            Ok(format!("no restriction {restriction} holds for {whom} any more"))
        }
        Order::Find { text } => {
            let path = format!("/admin/rooms?name={0}&chat={0}", quoted(text));
            read(server, secret, &path).await.map(print::findings)
        }
        Order::Close { room } => Ok(match delete(format!("/admin/rooms/{room}")).await?.0 {
            StatusCode::ACCEPTED => format!("closed {room}; the server goes on deleting its games"),
            _ => format!("closed {room}, and deleted its names, chat and games"),
        }),
        Order::Remove { event, entrant } => {
            delete(format!("/api/events/{event}/entrants/{entrant}")).await?;
            Ok(format!("removed entrant {entrant} from event {event}"))
        }
        Order::Unlist { player } => {
            delete(format!("/admin/listings/{player}")).await?;
            Ok(format!("took {player} off the leaderboards"))
        }
    }
}

fn quoted(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, NON_ALPHANUMERIC)
}

async fn read<T: DeserializeOwned>(
    server: &Origin,
    secret: &Token,
    path: &str,
) -> Result<T, String> {
    let (_, answer) = call(server, secret, (Method::GET, path), None).await?;
    serde_json::from_slice(&answer)
        .map_err(|_| format!("{server} does not answer as connect4 does"))
}

async fn call(
    server: &Origin,
    secret: &Token,
    route: (Method, &str),
    body: Option<String>,
) -> Result<(StatusCode, Bytes), String> {
    let answer = timeout(PATIENCE, send(server, secret, route, body)).await;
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

async fn send(
    server: &Origin,
    secret: &Token,
    (method, path): (Method, &str),
    body: Option<String>,
) -> Answer {
    let request = Request::builder()
        .method(method)
        .uri(format!("{server}{path}"))
        .header(AUTHORIZATION, format!("Bearer {}", secret.expose()))
        .header(CONTENT_TYPE, "application/json")
        .body(body.unwrap_or_default())?;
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
