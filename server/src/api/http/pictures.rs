//! The routes that answer with a picture of a position.

use std::sync::Arc;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, ETAG};
use schemars::JsonSchema;
use serde::Deserialize;

use super::caller::Caller;
use super::delivery::is_cached;
use super::described::Access::Open;
use super::described::media::{Media, Png, Svg};
use super::described::{Answer, File, NotModified, Or, Routes};
use super::error::HttpError;
use crate::features::pictures::{Format, Subject};

/// An SVG that is opened by itself is a document, and this one has nothing to load or run.
const POLICY: &str = "default-src 'none'; frame-ancestors 'none'";

#[derive(Deserialize, JsonSchema)]
struct Position {
    /// After how many moves to show it. By default, after all.
    ply: Option<usize>,
}

type Asked = Result<Query<Position>, QueryRejection>;

trait Picture: Media {
    const FORMAT: Format;
}

impl Picture for Png {
    const FORMAT: Format = Format::Png;
}

impl Picture for Svg {
    const FORMAT: Format = Format::Svg;
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes
        .add(Open, "getRoomPng", "A picture of a room")
        .get("/rooms/{room}/board.png", picture::<Png>);
    routes
        .add(Open, "getRoomSvg", "A drawing of a room")
        .get("/rooms/{room}/board.svg", picture::<Svg>);
    routes
        .add(Open, "getGamePng", "A picture of a finished game")
        .get("/rooms/{room}/games/{game}/board.png", picture::<Png>);
    routes
        .add(Open, "getGameSvg", "A drawing of a finished game")
        .get("/rooms/{room}/games/{game}/board.svg", picture::<Svg>);
}

/// Shows the finished game if the path names one, and otherwise the room.
async fn picture<Kind: Picture>(
    caller: Caller,
    asked: Asked,
    request: HeaderMap,
) -> Result<impl Answer, HttpError> {
    let subject = match caller.path.get(1) {
        Some(_) => caller.game().await?.into(),
        None => caller.room().await?.into(),
    };
    let subject = at_asked_ply(subject, asked).ok_or_else(|| {
        HttpError::bad_request("`ply` must be a number from 0 to that of the moves made.")
    })?;
    let format = Kind::FORMAT;
    let picture = match caller.app.pictures.kept(&subject, format) {
        Some(picture) => picture,
        None => {
            let app = Arc::clone(&caller.app);
            caller.costly(move || app.pictures.draw(subject, format)).await?
        }
    };
    let etag = format!("\"{:x}-{:08x}\"", picture.len(), crc32fast::hash(&picture));
    // Even a finished game changes, when a name in it is erased.
    let cache = [(CACHE_CONTROL, "no-cache".to_owned()), (ETAG, etag.clone())];
    if is_cached(&etag, &request) {
        return Ok((cache, Or::That(NotModified)));
    }
    Ok((cache, Or::This(([(CONTENT_SECURITY_POLICY, POLICY)], File::<Kind>::new(picture)))))
}

fn at_asked_ply(subject: Subject, asked: Asked) -> Option<Subject> {
    match asked.ok()?.ply {
        Some(ply) => subject.at(ply),
        None => Some(subject),
    }
}
