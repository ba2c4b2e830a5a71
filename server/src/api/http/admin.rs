//! The operator's routes.

use std::sync::Arc;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use axum::routing::{any, delete, get};
use axum::{Json, Router};
use serde::Deserialize;

use super::api::no_route;
use super::caller::Caller;
use super::error::HttpError;
use crate::api::app::App;
use crate::features::admin::Findings;
use crate::live::unavailable;

#[derive(Deserialize)]
struct Search {
    name: String,
}

pub(super) fn routes(app: &App) -> Router<Arc<App>> {
    let routes = Router::new().route("/admin/{*rest}", any(no_route));
    if app.admin_token.is_none() {
        return routes;
    }
    routes
        .route("/admin/rooms", get(find))
        .route("/admin/rooms/{room}", delete(close))
        .route("/admin/listings/{player}", delete(unlist))
}

async fn find(
    caller: Caller,
    search: Result<Query<Search>, QueryRejection>,
) -> Result<Json<Findings>, HttpError> {
    check_secret(&caller)?;
    let search = search.map_err(|_| HttpError::bad_request("Give the text to find as `name`."))?;
    Ok(Json(caller.app.admin.find(&search.name).await?))
}

/// It runs as a task of its own, so that hanging up does not leave it half done.
async fn close(caller: Caller) -> Result<StatusCode, HttpError> {
    check_secret(&caller)?;
    let code = caller.code()?;
    let work = tokio::spawn(async move { caller.app.close(code).await });
    let is_done = work.await.map_err(|_| unavailable())??;
    Ok(if is_done { StatusCode::NO_CONTENT } else { StatusCode::ACCEPTED })
}

async fn unlist(caller: Caller) -> Result<StatusCode, HttpError> {
    check_secret(&caller)?;
    let player = caller.segment(0).parse().map_err(HttpError::bad_request)?;
    if !caller.app.ratings.unlist(player).await? {
        let cause = "That player is not on the leaderboards.";
        return Err(HttpError::new(StatusCode::NOT_FOUND, "not_listed", cause));
    }
    Ok(StatusCode::NO_CONTENT)
}

fn check_secret(caller: &Caller) -> Result<(), HttpError> {
    let refuse = || caller.unauthorized("bad_token", "That is not this server's admin token.");
    caller.is_operator().then_some(()).ok_or_else(refuse)
}
