//! The operator's routes.

use std::sync::Arc;

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use axum::routing::any;
use axum::{Json, Router};
use connect4_protocol::{AdminStatus, Findings, NewRestriction, Reports, Restrictions, Writings};
use schemars::JsonSchema;
use serde::Deserialize;

use super::api::no_route;
use super::body::JsonBody;
use super::caller::Caller;
use super::described::Access::Admin;
use super::described::{Accepted, Document, NoContent, Or, Routes};
use super::detached;
use super::error::HttpError;
use super::paging::{self, Paging};
use crate::api::app::App;
use crate::features::moderation::MOST_DAYS;

const USUAL_REPORTS: usize = 100;
const MOST_REPORTS: usize = 500;

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// A text to find in names.
    name: Option<String>,
    /// A text to find in the players' chat. Give either, or both.
    chat: Option<String>,
}

/// They are described on every server, so that one client serves for all.
pub(super) fn routes(app: &App, document: &mut Document) -> Router<Arc<App>> {
    let mut routes = Routes::at_root(document);
    routes
        .add(Admin, "findRooms", "Finds rooms, events and listings by a text in them")
        .get("/admin/rooms", find);
    routes
        .add(Admin, "closeRoom", "Deletes a room with its games, or an event")
        .delete("/admin/rooms/{room}", close);
    routes
        .add(Admin, "unlistPlayer", "Takes a player off the leaderboards")
        .delete("/admin/listings/{player}", unlist);
    routes
        .add(Admin, "getWritings", "What people have typed into a room or an event")
        .get("/admin/rooms/{room}", show);
    routes
        .add(Admin, "restrictPlayer", "Restricts a player")
        .post("/admin/rooms/{room}/seats/{seat}/restrict", restrict);
    routes.add(Admin, "getStatus", "How the server is doing").get("/admin/status", status);
    routes.add(Admin, "listReports", "The reports that wait").get("/admin/reports", reports);
    routes.add(Admin, "dismissReport", "Deletes a report").delete("/admin/reports/{id}", dismiss);
    routes
        .add(Admin, "listRestrictions", "The restrictions in force")
        .get("/admin/restrictions", restrictions);
    routes
        .add(Admin, "liftRestriction", "Lifts a restriction")
        .delete("/admin/restrictions/{id}", lift);
    routes
        .add(Admin, "liftFromAddress", "Lifts it from the address alone")
        .delete("/admin/restrictions/{id}/address", lift_from_address);
    let router = if app.admin_token.is_some() { routes.into_router() } else { Router::new() };
    #[allow(clippy::disallowed_methods, reason = "this says that there is no route")]
    router.route("/admin/{*rest}", any(no_route))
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

async fn reports(caller: Caller, paging: Paging) -> Result<Json<Reports>, HttpError> {
    check_secret(&caller)?;
    let (limit, before) = paging::read(paging)?;
    let most = limit.unwrap_or(USUAL_REPORTS).min(MOST_REPORTS) as u32;
    Ok(Json(caller.app.moderation.reports(before.unwrap_or(i64::MAX), most).await?))
}

async fn dismiss(caller: Caller) -> Result<NoContent, HttpError> {
    check_secret(&caller)?;
    caller.app.moderation.dismiss(id_in_path(&caller)?).await?;
    Ok(NoContent)
}

async fn restrict(caller: Caller, body: JsonBody<NewRestriction>) -> Result<NoContent, HttpError> {
    check_secret(&caller)?;
    let (code, who) = (caller.code()?, caller.segment(1).parse().map_err(HttpError::bad_request)?);
    let NewRestriction { days } = body.read(r#"{"days": 7}"#).await?;
    if !(1..=MOST_DAYS).contains(&days) {
        return Err(HttpError::bad_request(format!("`days` must be from 1 to {MOST_DAYS}.")));
    }
    let work = detached::run(async move {
        let App { moderation, events, .. } = &*caller.app;
        let Some(culprit) = moderation.restrict(code, who, days).await? else { return Ok(false) };
        let index =
            (culprit.place.number as usize).checked_sub(1).filter(|_| culprit.seat.is_none());
        events.replace_names(index.map(|it| (code, it)), culprit.player).await.map(|()| true)
    });
    let nobody = || HttpError::new(StatusCode::NOT_FOUND, "no_player", "Nobody has that seat.");
    work.await?.then_some(NoContent).ok_or_else(nobody)
}

async fn restrictions(caller: Caller) -> Result<Json<Restrictions>, HttpError> {
    check_secret(&caller)?;
    Ok(Json(caller.app.moderation.restrictions().await?))
}

async fn lift(caller: Caller) -> Result<NoContent, HttpError> {
    check_secret(&caller)?;
    caller.app.moderation.lift(id_in_path(&caller)?, false).await?;
    Ok(NoContent)
}

async fn lift_from_address(caller: Caller) -> Result<NoContent, HttpError> {
    check_secret(&caller)?;
    caller.app.moderation.lift(id_in_path(&caller)?, true).await?;
    Ok(NoContent)
}

async fn close(caller: Caller) -> Result<Or<NoContent, Accepted>, HttpError> {
    check_secret(&caller)?;
    let code = caller.code()?;
    let work = detached::run(async move { caller.app.close(code).await });
    let is_done = work.await?;
    Ok(if is_done { Or::This(NoContent) } else { Or::That(Accepted) })
}

async fn unlist(caller: Caller) -> Result<NoContent, HttpError> {
    check_secret(&caller)?;
    let player = caller.segment(0).parse().map_err(HttpError::bad_request)?;
    if !caller.app.ratings.unlist(player).await? {
        let cause = "That player is not on the leaderboards.";
        return Err(HttpError::new(StatusCode::NOT_FOUND, "not_listed", cause));
    }
    Ok(NoContent)
}

fn id_in_path(caller: &Caller) -> Result<i64, HttpError> {
    caller.segment(0).parse().map_err(|_| HttpError::bad_request("An id is a whole number."))
}

fn check_secret(caller: &Caller) -> Result<(), HttpError> {
    let refuse = || caller.unauthorized("bad_token", "That is not this server's admin token.");
    caller.is_operator().then_some(()).ok_or_else(refuse)
}
