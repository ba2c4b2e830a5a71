//! The JSON routes, health and metrics.

use std::sync::{Arc, LazyLock};

use axum::Json;
use axum::extract::State;
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use connect4_protocol::{FinishedGame, ServerMessage};
use serde_json::{Value, json};

use super::caller::Caller;
use super::delivery::listed;
use super::error::HttpError;
use crate::app::App;
use crate::hub::in_time;

pub(super) async fn rooms(State(app): State<Arc<App>>) -> Result<Json<Value>, HttpError> {
    Ok(Json(json!({ "rooms": in_time(app.hub.lobby()).await?.rooms })))
}

pub(super) async fn room(caller: Caller) -> Result<Json<ServerMessage>, HttpError> {
    caller.room().await.map(ServerMessage::State).map(Json)
}

pub(super) async fn game(caller: Caller) -> Result<Json<FinishedGame>, HttpError> {
    caller.game().await.map(Json)
}

pub(super) async fn schema() -> impl IntoResponse {
    static SCHEMA: LazyLock<String> = LazyLock::new(|| connect4_protocol::schema().to_string());
    ([(CONTENT_TYPE, "application/json")], SCHEMA.as_str())
}

pub(super) async fn health(State(app): State<Arc<App>>) -> Result<&'static str, HttpError> {
    let status = StatusCode::SERVICE_UNAVAILABLE;
    let failing = || HttpError::new(status, "unavailable", "The store is not answering.");
    app.hub.is_healthy().then_some("ok\n").ok_or_else(failing)
}

/// Prometheus itself asks for OpenMetrics. Whoever does not gets the older format.
pub(super) async fn metrics(State(app): State<Arc<App>>, request: HeaderMap) -> impl IntoResponse {
    let (content_type, page) =
        if listed(&request, ACCEPT).any(|it| it.starts_with("application/openmetrics-text")) {
            ("application/openmetrics-text; version=1.0.0; charset=utf-8", app.metrics.render())
        } else {
            ("text/plain; version=0.0.4; charset=utf-8", app.metrics.render_in_older_format())
        };
    ([(CONTENT_TYPE, content_type)], page)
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
