//! What every request pays under its address's `--request-rate`, whatever its route.

use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::header::{ACCEPT, ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::TryStreamExt;

use super::body::LONGEST_BYTES;
use super::delivery::listed;
use super::error::HttpError;
use crate::api::app::App;
use crate::api::limits::{ConnectionTicket, price};

pub(super) async fn for_request(
    State(app): State<Arc<App>>,
    request: Request,
    next: Next,
) -> Response {
    let Some(connection) = request.extensions().get::<Arc<ConnectionTicket>>() else {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    };
    let source = app.limits.identify(connection.peer, request.headers());
    if source.is_exempt() {
        return next.run(request).await;
    }
    let price = price_of(request.uri().path());
    let _ticket = match app.limits.admit_request(source, price.base + for_body(&request)).await {
        Ok(ticket) => ticket,
        Err(refusal) => {
            app.metrics.count_refusal(refusal.code);
            return refuse(refusal.into(), &request);
        }
    };
    let (response, limits) = (next.run(request).await, Arc::clone(&app.limits));
    let charge = move |bytes| limits.charge_for_request(source, price.of_answer(bytes));
    match response.body().size_hint().exact() {
        Some(bytes) => {
            charge(bytes);
            response
        }
        None => response.map(|body| {
            Body::from_stream(body.into_data_stream().inspect_ok(move |it| charge(it.len() as u64)))
        }),
    }
}

fn price_of(path: &str) -> price::Request {
    match path {
        "/ws" => price::Request::SOCKET,
        _ if path.starts_with("/api/me") || path == "/api/leaders" => price::Request::PLAYERS_DATA,
        _ if path.starts_with("/api/rooms/") && path.ends_with("/games") => {
            price::Request::PLAYERS_DATA
        }
        _ if connect4_client::file(path).is_some() => price::Request::FILE,
        _ => price::Request::OTHER,
    }
}

/// A body that does not give its length counts as the longest.
fn for_body(request: &Request) -> u32 {
    let bytes = request.body().size_hint().exact().unwrap_or(u64::MAX).min(LONGEST_BYTES as u64);
    (bytes / price::Request::BODY_BYTES_PER_UNIT) as u32
}

/// Someone who asks for a page gets a sentence to read until the wait is over, and any other caller the usual JSON.
fn refuse(refusal: HttpError, request: &Request) -> Response {
    let wants_a_page = request.method() == Method::GET
        && listed(request.headers(), ACCEPT).any(|kind| kind == "text/html");
    let headers = [(ACCESS_CONTROL_ALLOW_ORIGIN, "*"), (CACHE_CONTROL, "no-store")];
    (headers, if wants_a_page { refusal.into_text() } else { refusal.into_response() })
        .into_response()
}
