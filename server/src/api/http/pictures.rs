//! The routes that answer with a picture of a position.

use std::sync::Arc;

use axum::extract::Query;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::caller::Caller;
use super::delivery::is_cached;
use super::error::HttpError;
use crate::features::pictures::{Format, Subject};

/// An SVG that is opened by itself is a document, and this one has nothing to load or run.
const POLICY: &str = "default-src 'none'; frame-ancestors 'none'";

#[derive(Deserialize)]
struct Position {
    ply: Option<usize>,
}

/// Shows the finished game if the path names one, and otherwise the room.
pub(super) async fn picture(
    caller: Caller,
    uri: Uri,
    request: HeaderMap,
) -> Result<Response, HttpError> {
    let subject = match caller.path.get(1) {
        Some(_) => caller.game().await?.into(),
        None => caller.room().await?.into(),
    };
    let subject = at_asked_ply(subject, &uri).ok_or_else(|| {
        HttpError::bad_request("`ply` must be a number from 0 to that of the moves made.")
    })?;
    let (format, content_type) = match uri.path().ends_with(".svg") {
        true => (Format::Svg, "image/svg+xml; charset=utf-8"),
        false => (Format::Png, "image/png"),
    };
    let picture = match caller.app.pictures.kept(&subject, format) {
        Some(picture) => picture,
        None => {
            let app = Arc::clone(&caller.app);
            caller.costly(move || app.pictures.draw(subject, format)).await?
        }
    };
    let etag = format!("\"{:x}-{:08x}\"", picture.len(), crc32fast::hash(&picture));
    // Even a finished game changes, when a name in it is erased.
    let cache = [(CACHE_CONTROL, "no-cache"), (ETAG, &etag)];
    if is_cached(&etag, &request) {
        return Ok((StatusCode::NOT_MODIFIED, cache).into_response());
    }
    let content = [(CONTENT_TYPE, content_type), (CONTENT_SECURITY_POLICY, POLICY)];
    Ok((cache, content, picture).into_response())
}

fn at_asked_ply(subject: Subject, uri: &Uri) -> Option<Subject> {
    match Query::<Position>::try_from_uri(uri).ok()?.ply {
        Some(ply) => subject.at(ply),
        None => Some(subject),
    }
}
