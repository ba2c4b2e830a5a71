//! The routes of ratings and leaderboards.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{RawQuery, State};
use axum::http::StatusCode;
use axum::routing::{get, put};
use axum::{Json, Router};
use connect4_protocol::{Careers, Leaders, Name, Size};
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use super::body::read_json;
use super::error::HttpError;
use super::me::{Me, preflight};
use crate::api::app::App;
use crate::api::limits::price::bytes;
use crate::domain::names;
use crate::domain::rating::{Kind, Ladder};

#[derive(Deserialize)]
struct Listing {
    name: String,
}

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/leaders", get(leaders))
        .route("/me/ratings", get(careers).options(preflight))
        .route("/me/listing", put(list).delete(unlist).options(preflight))
}

async fn leaders(
    State(app): State<Arc<App>>,
    RawQuery(query): RawQuery,
) -> Result<Json<Leaders>, HttpError> {
    let ladder = read_ladder(&query.unwrap_or_default()).map_err(HttpError::bad_request)?;
    Ok(Json(app.ratings.leaders(ladder).await?))
}

async fn careers(me: Me) -> Result<Json<Careers>, HttpError> {
    let player = me.player().await?;
    let careers = me.caller.app.ratings.careers(player).await?;
    me.count_guess(player, careers.ratings.is_empty() && careers.listed_as.is_none())?;
    Ok(Json(careers))
}

async fn list(me: Me, body: Body) -> Result<StatusCode, HttpError> {
    let Listing { name } = read_json(body, r#"{"name": "…"}"#).await?;
    if name.trim().is_empty() {
        return Err(HttpError::bad_request("`name` is empty."));
    }
    let name = Name::new(&name).map_err(|why| HttpError::bad_request(format!("`name` {why}.")))?;
    me.caller.app.limits.store(me.caller.source, bytes::RECORD)?;
    let player = me.player().await?;
    let generated = me.restriction(player).await?.map(|_| names::seed_of(player));
    let name = generated.map_or(name, |seed| names::generate(seed, None));
    me.caller.app.ratings.list(player, name).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn unlist(me: Me) -> Result<StatusCode, HttpError> {
    me.caller.app.ratings.unlist(me.player().await?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A bare `pop_out` is true, as in the pages' addresses, and an empty `pop_out=` is absent. The usual
/// reader of queries cannot tell those two apart.
fn read_ladder(query: &str) -> Result<Ladder, String> {
    let mut ladder = Ladder { size: Size::CLASSIC, pop_out: false, kind: Kind::People };
    for part in query.split('&') {
        let (name, value) = part.split_once('=').unwrap_or((part, "true"));
        let value = percent_decode_str(value).decode_utf8_lossy().to_lowercase();
        let flag = match &*value {
            "true" | "1" => Ok(true),
            "false" | "0" | "" => Ok(false),
            _ => Err(format!("`{name}` must be true or false.")),
        };
        match name {
            "board" if value.is_empty() => {}
            "board" => ladder.size = value.parse().map_err(|why| format!("`board`: {why}."))?,
            "pop_out" => ladder.pop_out = flag?,
            "bots" => ladder.kind = Kind::of(flag?),
            _ => {}
        }
    }
    Ok(ladder)
}
