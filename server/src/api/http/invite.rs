//! The link to give an opponent, with its QR code.

use std::fmt::Write;

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::HeaderMap;
use qrcode::{Color, QrCode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::caller::Caller;
use super::error::HttpError;
use crate::api::limits::is_forwarded;
use crate::api::limits::origin::Origin;

#[derive(Deserialize)]
pub(super) struct Page {
    origin: String,
}

/// It stands outside `/api`, where any site could read this machine's LAN address from it.
pub(super) async fn invite(
    caller: Caller,
    headers: HeaderMap,
    page: Result<Query<Page>, QueryRejection>,
) -> Result<Json<Value>, HttpError> {
    let page = page.map_err(|_| HttpError::bad_request("`origin` is missing."))?;
    let page: Origin =
        page.origin.parse().map_err(|why| HttpError::bad_request(format!("`origin`: {why}.")))?;
    let site = &caller.app.site;
    // Seen from outside a container, the container's own address is of no use to anyone.
    let is_local = caller.connection.peer.to_canonical().is_loopback() && !is_forwarded(&headers);
    let reachable = match &site.public_url {
        Some(public) => Some(public.to_string()),
        None if page.is_loopback() => is_local.then(|| site.url_on_the_network()).flatten(),
        None => Some(page.to_string()),
    };
    let local_only = reachable.is_none();
    let url = format!("{}/r/{}", reachable.unwrap_or(page.to_string()), caller.room().await?.room);
    let too_long = || HttpError::bad_request("`origin` is too long.");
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
