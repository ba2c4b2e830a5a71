//! The operator's routes.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::{StatusCode, Uri};
use axum::routing::{any, delete, get, post};
use axum::{Json, Router};
use connect4_protocol::{AdminStatus, Findings, NewRestriction, Reports, Restrictions, Writings};
use serde::Deserialize;

use super::api::no_route;
use super::body::read_json;
use super::caller::Caller;
use super::error::HttpError;
use super::paging;
use crate::api::app::App;
use crate::features::moderation::MOST_DAYS;
use crate::live::unavailable;

const USUAL_REPORTS: usize = 100;
const MOST_REPORTS: usize = 500;

#[derive(Deserialize)]
struct Search {
    name: Option<String>,
    chat: Option<String>,
}

pub(super) fn routes(app: &App) -> Router<Arc<App>> {
    let routes = Router::new().route("/admin/{*rest}", any(no_route));
    if app.admin_token.is_none() {
        return routes;
    }
    routes
        .route("/admin/rooms", get(find))
        .route("/admin/rooms/{room}", get(show).delete(close))
        .route("/admin/rooms/{room}/seats/{seat}/restrict", post(restrict))
        .route("/admin/status", get(status))
        .route("/admin/reports", get(reports))
        .route("/admin/reports/{id}", delete(dismiss))
        .route("/admin/restrictions", get(restrictions))
        .route("/admin/restrictions/{id}", delete(lift))
        .route("/admin/restrictions/{id}/address", delete(lift_from_address))
        .route("/admin/listings/{player}", delete(unlist))
}

async fn find(
    caller: Caller,
    search: Result<Query<Search>, QueryRejection>,
) -> Result<Json<Findings>, HttpError> {
    check_secret(&caller)?;
    let search = search.ok().filter(|it| it.name.is_some() || it.chat.is_some());
    let advice = || HttpError::bad_request("Give the text to find as `name`, `chat` or both.");
    let (Query(Search { name, chat }), admin) = (search.ok_or_else(advice)?, &caller.app.admin);
    let mut findings = match name {
        Some(text) => admin.find(&text).await?,
        None => Findings::default(),
    };
    if let Some(text) = chat {
        admin.find_in_chat(&text, &mut findings).await?;
    }
    Ok(Json(findings))
}

async fn show(caller: Caller) -> Result<Json<Writings>, HttpError> {
    check_secret(&caller)?;
    Ok(Json(caller.app.moderation.writings_in(caller.code()?).await?))
}

async fn status(caller: Caller) -> Result<Json<AdminStatus>, HttpError> {
    check_secret(&caller)?;
    let App { live, admin, moderation, nodes, sockets, .. } = &*caller.app;
    let (reports, (store_bytes, free_bytes)) =
        tokio::join!(moderation.count_reports(), admin.disk_use());
    Ok(Json(AdminStatus {
        version: env!("CARGO_PKG_VERSION").into(),
        healthy: live.health.is_up(),
        online: nodes.census(sockets.count()).sockets as u64,
        rooms: live.rooms.stored(),
        reports: reports.ok(),
        store_bytes,
        free_bytes,
    }))
}

async fn reports(caller: Caller, uri: Uri) -> Result<Json<Reports>, HttpError> {
    check_secret(&caller)?;
    let (limit, before) = paging::read(&uri)?;
    let most = limit.unwrap_or(USUAL_REPORTS).min(MOST_REPORTS) as u32;
    Ok(Json(caller.app.moderation.reports(before.unwrap_or(i64::MAX), most).await?))
}

async fn dismiss(caller: Caller) -> Result<StatusCode, HttpError> {
    check_secret(&caller)?;
    caller.app.moderation.dismiss(id_in_path(&caller)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// It runs as a task of its own, so that hanging up does not leave it half done.
async fn restrict(caller: Caller, body: Body) -> Result<StatusCode, HttpError> {
    check_secret(&caller)?;
    let (code, who) = (caller.code()?, caller.segment(1).parse().map_err(HttpError::bad_request)?);
    let NewRestriction { days } = read_json(body, r#"{"days": 7}"#).await?;
    if !(1..=MOST_DAYS).contains(&days) {
        return Err(HttpError::bad_request(format!("`days` must be from 1 to {MOST_DAYS}.")));
    }
    let work = tokio::spawn(async move {
        let App { moderation, events, .. } = &*caller.app;
        let Some(culprit) = moderation.restrict(code, who, days).await? else { return Ok(false) };
        let index =
            (culprit.place.number as usize).checked_sub(1).filter(|_| culprit.seat.is_none());
        events.replace_names(index.map(|it| (code, it)), culprit.player).await.map(|()| true)
    });
    let nobody = || HttpError::new(StatusCode::NOT_FOUND, "no_player", "Nobody has that seat.");
    work.await.map_err(|_| unavailable())??.then_some(StatusCode::NO_CONTENT).ok_or_else(nobody)
}

async fn restrictions(caller: Caller) -> Result<Json<Restrictions>, HttpError> {
    check_secret(&caller)?;
    Ok(Json(caller.app.moderation.restrictions().await?))
}

async fn lift(caller: Caller) -> Result<StatusCode, HttpError> {
    check_secret(&caller)?;
    caller.app.moderation.lift(id_in_path(&caller)?, false).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn lift_from_address(caller: Caller) -> Result<StatusCode, HttpError> {
    check_secret(&caller)?;
    caller.app.moderation.lift(id_in_path(&caller)?, true).await?;
    Ok(StatusCode::NO_CONTENT)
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

fn id_in_path(caller: &Caller) -> Result<i64, HttpError> {
    caller.segment(0).parse().map_err(|_| HttpError::bad_request("An id is a whole number."))
}

fn check_secret(caller: &Caller) -> Result<(), HttpError> {
    let refuse = || caller.unauthorized("bad_token", "That is not this server's admin token.");
    caller.is_operator().then_some(()).ok_or_else(refuse)
}
