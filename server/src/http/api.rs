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

pub(super) async fn schema() -> Json<&'static Value> {
    static SCHEMA: LazyLock<Value> = LazyLock::new(connect4_protocol::schema);
    Json(&SCHEMA)
}

pub(super) async fn health(State(app): State<Arc<App>>) -> Result<&'static str, HttpError> {
    let status = StatusCode::SERVICE_UNAVAILABLE;
    let failing = || HttpError::new(status, "unavailable", "The store is not answering.");
    app.hub.is_healthy().then_some("ok\n").ok_or_else(failing)
}

/// The same lines are valid in both formats, but only Prometheus itself asks for the newer.
pub(super) async fn metrics(State(app): State<Arc<App>>, request: HeaderMap) -> impl IntoResponse {
    let accepted = request.get(ACCEPT).and_then(|types| types.to_str().ok()).unwrap_or_default();
    let content_type = if accepted.contains("application/openmetrics-text") {
        "application/openmetrics-text; version=1.0.0; charset=utf-8"
    } else {
        "text/plain; version=0.0.4; charset=utf-8"
    };
    ([(CONTENT_TYPE, content_type)], app.metrics.render())
}

pub(super) async fn no_route() -> HttpError {
    HttpError::new(StatusCode::NOT_FOUND, "not_found", "There is no such route.")
}

pub(super) async fn wrong_method() -> HttpError {
    HttpError::new(StatusCode::METHOD_NOT_ALLOWED, "bad_method", "Every route here takes GET.")
}
