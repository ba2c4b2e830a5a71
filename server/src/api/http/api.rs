//! The JSON routes, health and metrics.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::header::ACCEPT;
use axum::http::{HeaderMap, StatusCode};
use axum::{Extension, Json};
use connect4_protocol::{FinishedGame, Listing, RoomCode, RoomGames, ServerInfo, StateMessage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::caller::Caller;
use super::delivery::listed;
use super::described::Access::{MaybeAdmin, Open, Search};
use super::described::media::{self, Metrics, OpenMetrics, Text};
use super::described::{Answer, Document, File, NoContent, Or, Routes};
use super::error::HttpError;
use super::paging::{self, Paging};
use crate::api::app::App;
use crate::cluster::SERVICE_TIME_HEADER;
use crate::domain::room::TokenHash;
use crate::domain::time::millis;
use crate::live::in_time;

const PATIENCE_FOR_COUNT: Duration = Duration::from_secs(1);

/// The public rooms.
#[derive(Serialize, JsonSchema)]
struct RoomList {
    /// As in the message `lobby`.
    rooms: Vec<Listing>,
}

pub(super) fn add_routes(routes: &mut Routes<'_>) {
    routes.add(Open, "listRooms", "The public rooms").get("/rooms", rooms);
    routes.add(Open, "getRoom", "A room's state").get("/rooms/{room}", room);
    routes.add(Open, "listRoomGames", "A room's finished games").get("/rooms/{room}/games", games);
    routes.add(Open, "getGame", "A finished game").get("/rooms/{room}/games/{game}", game);
    routes.add(Search, "endSearch", "Ends a search for a quick match").delete("/quick", end_search);
    routes.add(Open, "getServer", "The service as a whole").get("/server", server);
    routes.add(Open, "getSchema", "The JSON Schema of the messages").get("/schema", schema);
    routes.add(Open, "getOpenApi", "This document").get("/openapi.json", openapi);
}

pub(super) fn add_monitoring_routes(routes: &mut Routes<'_>) {
    routes.add(Open, "getHealth", "Whether the store takes writes").get("/healthz", health);
    routes.add(MaybeAdmin, "getMetrics", "Metrics for Prometheus").get("/metrics", metrics);
}

async fn rooms(State(app): State<Arc<App>>) -> Result<Json<RoomList>, HttpError> {
    Ok(Json(RoomList { rooms: in_time(app.lobby.list()).await?.rooms.clone() }))
}

async fn room(caller: Caller) -> Result<Json<StateMessage>, HttpError> {
    caller.room().await.map(StateMessage::from).map(Json)
}

async fn game(caller: Caller) -> Result<Json<FinishedGame>, HttpError> {
    caller.game().await.map(Json)
}

async fn games(caller: Caller, paging: Paging) -> Result<Json<RoomGames>, HttpError> {
    let (limit, before) = paging::read(paging)?;
    let (most, before) = (paging::most_games(limit), before.unwrap_or(u32::MAX));
    let lookup =
        in_time(async { caller.app.archive.games_before(caller.code()?, before, most).await });
    Ok(Json(caller.guess().look_up(lookup).await?))
}

#[derive(Deserialize, JsonSchema)]
struct Asked {
    /// The room that the search has tried to join.
    room: Option<RoomCode>,
}

/// For a client whose socket may be dead, and which may never have learned its room.
async fn end_search(
    caller: Caller,
    asked: Result<Query<Asked>, QueryRejection>,
) -> Result<NoContent, HttpError> {
    let Query(Asked { room }) =
        asked.map_err(|_| HttpError::bad_request("`room` must be a room's code."))?;
    let advice = "Send `Authorization: Bearer TOKEN`, with the `new_token` of a `quick`.";
    let token = caller.bearer.as_ref().ok_or_else(|| caller.unauthorized("bad_token", advice))?;
    in_time(caller.app.matchmaker.withdraw(TokenHash::of(token), room)).await?;
    Ok(NoContent)
}

async fn schema() -> File<media::Json> {
    static SCHEMA: LazyLock<String> = LazyLock::new(|| connect4_protocol::schema().to_string());
    File::new(SCHEMA.as_str())
}

async fn openapi(Extension(document): Extension<Arc<Document>>) -> File<media::Json> {
    File::new(document.text())
}

async fn server(State(app): State<Arc<App>>) -> Json<ServerInfo> {
    let census = app.nodes.census(app.sockets.count());
    Json(ServerInfo {
        name: app.about.name().into(),
        online: census.sockets as u64,
        seeking: census.seeking as u64,
        max_lag_ms: millis(app.settings.max_lag),
        chat: app.settings.policy.has_chat,
        generated_names: app.settings.policy.generates_names,
        moderated: app.admin_token.is_some(),
        push_key: app.notices.public_key(),
    })
}

async fn health(State(app): State<Arc<App>>) -> Result<impl Answer, HttpError> {
    if !app.live.health.is_up() {
        let status = StatusCode::SERVICE_UNAVAILABLE;
        return Err(HttpError::new(status, "unavailable", "The store is not answering."));
    }
    Ok((
        [(SERVICE_TIME_HEADER, app.live.clock.confirmed().as_micros().to_string())],
        File::<Text>::new("ok\n"),
    ))
}

/// Prometheus itself asks for OpenMetrics. Whoever does not gets the older format.
async fn metrics(
    caller: Caller,
    request: HeaderMap,
) -> Result<Or<File<OpenMetrics>, File<Metrics>>, HttpError> {
    let app = &caller.app;
    if !caller.is_operator() && !app.limits.may_read_metrics(caller.connection.peer, &request) {
        if caller.bearer.is_some() {
            app.limits.count_wrong_key(caller.source, None)?;
        }
        let advice = "The metrics are for the admin token, and for addresses in --metrics-from.";
        return Err(HttpError::new(StatusCode::FORBIDDEN, "not_allowed", advice));
    }
    app.metrics.seeking.set(app.nodes.census(app.sockets.count()).seeking as i64);
    app.metrics.store_up.set(app.live.health.is_up().into());
    // In an outage the other figures matter most, and this one keeps its last value.
    if let Ok(Ok(count)) = timeout(PATIENCE_FOR_COUNT, app.moderation.count_reports()).await {
        app.metrics.reports.set(count.cast_signed());
    }
    Ok(if listed(&request, ACCEPT).any(|it| it.starts_with("application/openmetrics-text")) {
        Or::This(File::new(app.metrics.render()))
    } else {
        Or::That(File::new(app.metrics.render_in_older_format()))
    })
}

pub(super) async fn no_route() -> HttpError {
    HttpError::new(StatusCode::NOT_FOUND, "not_found", "There is no such route.")
}

pub(super) async fn wrong_method() -> HttpError {
    HttpError::new(
        StatusCode::METHOD_NOT_ALLOWED,
        "bad_method",
        "This route does not take that method.",
    )
}
