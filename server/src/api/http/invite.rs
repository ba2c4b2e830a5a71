//! Links for another device, with their QR codes: an opponent's invite, and a player's private link.

use std::fmt::Write;

use axum::Json;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::HeaderMap;
use qrcode::{Color, QrCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::body::JsonBody;
use super::caller::Caller;
use super::described::Access::Open;
use super::described::Routes;
use super::error::HttpError;
use crate::api::limits::is_forwarded;
use crate::api::limits::origin::Origin;

#[derive(Deserialize, JsonSchema)]
struct Page {
    /// That of the page which asks, such as `https://example.org`.
    origin: String,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "NewLink")]
struct Link {
    origin: String,
    path: String,
}

/// A link for another device.
#[derive(Serialize, JsonSchema)]
struct SharedLink {
    /// Whether no other machine can open it.
    local_only: bool,
    qr: Qr,
    url: String,
}

/// A QR code.
#[derive(Serialize, JsonSchema)]
struct Qr {
    /// Its dark modules, as SVG path data.
    path: String,
    /// Its modules along one side.
    size: usize,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes
        .add(Open, "getInvite", "A room's invite, with its QR code")
        .get("/invite/{room}", invite);
    routes.add(Open, "drawLink", "Any link, with its QR code").post("/qr", private_link);
}

/// It stands outside `/api`, where any site could read this machine's LAN address from it.
async fn invite(
    caller: Caller,
    headers: HeaderMap,
    page: Result<Query<Page>, QueryRejection>,
) -> Result<Json<SharedLink>, HttpError> {
    let page = page.map_err(|_| HttpError::bad_request("`origin` is missing."))?;
    let page = parse_origin(&page.origin)?;
    let path = format!("/r/{}", caller.room().await?.room);
    draw(&caller, &headers, &page, &path).await
}

/// The link comes in a body, since it holds a key, and proxies log URLs.
async fn private_link(
    caller: Caller,
    headers: HeaderMap,
    body: JsonBody<Link>,
) -> Result<Json<SharedLink>, HttpError> {
    let Link { origin, path } = body.read(r#"{"origin": "https://…", "path": "/…"}"#).await?;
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
) -> Result<Json<SharedLink>, HttpError> {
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
    let draw = || QrCode::new(text).map(|code| Qr { size: code.width(), path: svg_path(&code) });
    let qr = caller.costly(draw).await?.map_err(|_| too_long())?;
    Ok(Json(SharedLink { url, local_only, qr }))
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
