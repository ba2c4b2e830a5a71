//! The routes of ratings and leaderboards.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use connect4_protocol::{Careers, Leaders, Name, Size};
use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::Deserialize;

use super::body::JsonBody;
use super::described::Access::{Key, Open};
use super::described::{Input, NoContent, Operation, Routes};
use super::error::HttpError;
use super::me::Me;
use crate::api::app::App;
use crate::api::limits::price::bytes;
use crate::domain::names;
use crate::domain::rating::{Kind, Ladder};

#[derive(Deserialize, JsonSchema)]
struct NewListing {
    name: String,
}

/// Which leaderboard is asked for.
#[derive(Default, JsonSchema)]
struct Choice {
    /// Columns and then rows, such as the default `7x6`.
    board: Option<String>,
    /// Whether to give that of PopOut.
    pop_out: Option<bool>,
    /// Whether to give that of bots.
    bots: Option<bool>,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes.add(Open, "getLeaders", "A leaderboard").get("/leaders", leaders);
    routes
        .add(Key, "getMyRatings", "The player's ratings, with their past")
        .get("/me/ratings", careers);
    routes.add(Key, "joinLeaderboards", "Joins the leaderboards").put("/me/listing", list);
    routes.add(Key, "leaveLeaderboards", "Leaves the leaderboards").delete("/me/listing", unlist);
}

async fn leaders(
    State(app): State<Arc<App>>,
    Choice { board, pop_out, bots }: Choice,
) -> Result<Json<Leaders>, HttpError> {
    let size = board.map_or(Ok(Size::CLASSIC), |board| board.parse());
    let size = size.map_err(|why| HttpError::bad_request(format!("`board`: {why}.")))?;
    let ladder =
        Ladder { size, pop_out: pop_out == Some(true), kind: Kind::of(bots == Some(true)) };
    Ok(Json(app.ratings.leaders(ladder).await?))
}

async fn careers(me: Me) -> Result<Json<Careers>, HttpError> {
    let player = me.player().await?;
    let careers = me.caller.app.ratings.careers(player).await?;
    me.count_guess(player, careers.ratings.is_empty() && careers.listed_as.is_none())?;
    Ok(Json(careers))
}

async fn list(me: Me, body: JsonBody<NewListing>) -> Result<NoContent, HttpError> {
    let NewListing { name } = body.read(r#"{"name": "…"}"#).await?;
    if name.trim().is_empty() {
        return Err(HttpError::bad_request("`name` is empty."));
    }
    let name = Name::new(&name).map_err(|why| HttpError::bad_request(format!("`name` {why}.")))?;
    me.caller.app.limits.store(me.caller.source, bytes::RECORD)?;
    let player = me.player().await?;
    let generated = me.restriction(player).await?.map(|_| names::seed_of(player));
    let name = generated.map_or(name, |seed| names::generate(seed, None));
    me.caller.app.ratings.list(player, name).await?;
    Ok(NoContent)
}

async fn unlist(me: Me) -> Result<NoContent, HttpError> {
    me.caller.app.ratings.unlist(me.player().await?).await?;
    Ok(NoContent)
}

/// A bare `pop_out` is true, as in the pages' addresses, and an empty `pop_out=` is absent. The usual
/// reader of queries cannot tell those two apart.
impl FromRequestParts<Arc<App>> for Choice {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self, HttpError> {
        let mut choice = Self::default();
        for part in parts.uri.query().unwrap_or_default().split('&') {
            let (name, value) = part.split_once('=').unwrap_or((part, "true"));
            let value = percent_decode_str(value).decode_utf8_lossy().to_lowercase();
            let flag = match &*value {
                "true" | "1" => Ok(true),
                "false" | "0" | "" => Ok(false),
                _ => Err(HttpError::bad_request(format!("`{name}` must be true or false."))),
            };
            match name {
                "board" if !value.is_empty() => choice.board = Some(value),
                "pop_out" => choice.pop_out = Some(flag?),
                "bots" => choice.bots = Some(flag?),
                _ => {}
            }
        }
        Ok(choice)
    }
}

impl Input for Choice {
    fn describe(operation: &mut Operation<'_>) {
        operation.takes_query::<Self>();
    }
}
