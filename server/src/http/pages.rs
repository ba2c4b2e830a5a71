//! The browser client's pages and files.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;

use super::api;
use super::caller::Caller;
use crate::app::App;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/r/{room}", get(room))
        .route("/r/{room}/{game}", get(replay))
        .fallback(api::no_route)
}

async fn room(caller: Caller) -> StatusCode {
    caller.room().await.map_or_else(|error| error.status, |_| StatusCode::OK)
}

async fn replay(caller: Caller) -> StatusCode {
    caller.game().await.map_or_else(|error| error.status, |_| StatusCode::OK)
}
