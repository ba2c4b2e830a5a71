//! The JSON routes, health and metrics.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use connect4_protocol::{FinishedGame, RoomCode, RoomGames, ServerInfo, ServerMessage};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::caller::Caller;
use super::delivery::listed;
use super::error::HttpError;
use super::paging;
use crate::api::app::App;
use crate::cluster::SERVICE_TIME_HEADER;
use crate::domain::room::TokenHash;
use crate::domain::time::millis;
use crate::live::in_time;

const PATIENCE_FOR_COUNT: Duration = Duration::from_secs(1);

pub(super) async fn rooms(State(app): State<Arc<App>>) -> Result<Json<Value>, HttpError> {
    Ok(Json(json!({ "rooms": in_time(app.lobby.list()).await?.rooms })))
}

pub(super) async fn room(caller: Caller) -> Result<Json<ServerMessage>, HttpError> {
    caller.room().await.map(ServerMessage::State).map(Json)
}

pub(super) async fn game(caller: Caller) -> Result<Json<FinishedGame>, HttpError> {
    caller.game().await.map(Json)
}

pub(super) async fn games(caller: Caller, uri: Uri) -> Result<Json<RoomGames>, HttpError> {
    let (limit, before) = paging::read(&uri)?;
    let (most, before) = (paging::most_games(limit), before.unwrap_or(u32::MAX));
    let lookup =
        in_time(async { caller.app.archive.games_before(caller.code()?, before, most).await });
    Ok(Json(caller.guess().look_up(lookup).await?))
}

#[derive(Deserialize)]
struct Search {
    /// The room that the search has tried to join.
    room: Option<RoomCode>,
}

/// For a client whose socket may be dead, and which may never have learned its room.
pub(super) async fn end_search(caller: Caller, uri: Uri) -> Result<StatusCode, HttpError> {
    let Query(Search { room }) = Query::try_from_uri(&uri)
        .map_err(|_| HttpError::bad_request("`room` must be a room's code."))?;
    let advice = "Send `Authorization: Bearer TOKEN`, with the `new_token` of a `quick`.";
    let token = caller.bearer.as_ref().ok_or_else(|| caller.unauthorized("bad_token", advice))?;
    in_time(caller.app.matchmaker.withdraw(TokenHash::of(token), room)).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn schema() -> impl IntoResponse {
    static SCHEMA: LazyLock<String> = LazyLock::new(|| connect4_protocol::schema().to_string());
    ([(CONTENT_TYPE, "application/json")], SCHEMA.as_str())
}

pub(super) async fn server(State(app): State<Arc<App>>) -> Json<ServerInfo> {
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

pub(super) async fn health(State(app): State<Arc<App>>) -> Result<impl IntoResponse, HttpError> {
    if !app.live.health.is_up() {
        let status = StatusCode::SERVICE_UNAVAILABLE;
        return Err(HttpError::new(status, "unavailable", "The store is not answering."));
    }
    Ok(([(SERVICE_TIME_HEADER, app.live.clock.confirmed().as_micros().to_string())], "ok\n"))
}

/// Prometheus itself asks for OpenMetrics. Whoever does not gets the older format.
pub(super) async fn metrics(
    caller: Caller,
    request: HeaderMap,
) -> Result<impl IntoResponse, HttpError> {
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
    let (content_type, page) =
        if listed(&request, ACCEPT).any(|it| it.starts_with("application/openmetrics-text")) {
            ("application/openmetrics-text; version=1.0.0; charset=utf-8", app.metrics.render())
        } else {
            ("text/plain; version=0.0.4; charset=utf-8", app.metrics.render_in_older_format())
        };
    Ok(([(CONTENT_TYPE, content_type)], page))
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
