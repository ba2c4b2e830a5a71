//! Links for another device, with their QR codes: an opponent's invite, and a player's private link.

use std::fmt::Write;

use axum::Json;
use axum::body::Body;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::HeaderMap;
use qrcode::{Color, QrCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::body::read_json;
use super::caller::Caller;
use super::error::HttpError;
use crate::api::limits::is_forwarded;
use crate::api::limits::origin::Origin;

#[derive(Deserialize)]
pub(super) struct Page {
    origin: String,
}

#[derive(Deserialize)]
struct Link {
    origin: String,
    path: String,
}

/// It stands outside `/api`, where any site could read this machine's LAN address from it.
pub(super) async fn invite(
    caller: Caller,
    headers: HeaderMap,
    page: Result<Query<Page>, QueryRejection>,
) -> Result<Json<Value>, HttpError> {
    let page = page.map_err(|_| HttpError::bad_request("`origin` is missing."))?;
    let page = parse_origin(&page.origin)?;
    let path = format!("/r/{}", caller.room().await?.room);
    draw(&caller, &headers, &page, &path).await
}

/// The link comes in a body, since it holds a key, and proxies log URLs.
pub(super) async fn private_link(
    caller: Caller,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Value>, HttpError> {
    let Link { origin, path } = read_json(body, r#"{"origin": "https://…", "path": "/…"}"#).await?;
    if !path.starts_with('/') {
        return Err(HttpError::bad_request("`path` must start with a slash."));
    }
    draw(&caller, &headers, &parse_origin(&origin)?, &path).await
}

fn parse_origin(origin: &str) -> Result<Origin, HttpError> {
    origin.parse().map_err(|why| HttpError::bad_request(format!("`origin`: {why}.")))
}

/// The address under which other devices reach `path`, as seen from a page at this origin.
async fn draw(
    caller: &Caller,
    headers: &HeaderMap,
    page: &Origin,
    path: &str,
) -> Result<Json<Value>, HttpError> {
    let site = &caller.app.site;
    // Seen from outside a container, the container's own address is of no use to anyone.
    let is_local = caller.connection.peer.to_canonical().is_loopback() && !is_forwarded(headers);
    let reachable = match &site.public_url {
        Some(public) => Some(public.to_string()),
        None if page.is_loopback() => is_local.then(|| site.url_on_the_network()).flatten(),
        None => Some(page.to_string()),
    };
    let local_only = reachable.is_none();
    let url = reachable.unwrap_or(page.to_string()) + path;
    let too_long = || HttpError::bad_request("`origin` is too long, or the path after it is.");
    let text = Some(url.clone()).filter(|url| url.len() < 300).ok_or_else(too_long)?;
    let draw =
        || QrCode::new(text).map(|code| json!({ "size": code.width(), "path": svg_path(&code) }));
    let qr = caller.costly(draw).await?.map_err(|_| too_long())?;
    Ok(Json(json!({ "url": url, "local_only": local_only, "qr": qr })))
}

/// One rectangle for each run of dark modules.
fn svg_path(code: &QrCode) -> String {
    let mut path = String::new();
    for (y, row) in code.to_colors().chunks(code.width()).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(PartialEq::eq) {
            if run[0] == Color::Dark {
                let _ = write!(path, "M{x} {y}h{0}v1h-{0}z", run.len());
            }
            x += run.len();
        }
    }
    path
}
