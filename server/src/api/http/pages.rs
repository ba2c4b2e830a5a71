//! Which of the browser client's pages and files answers which path.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header::ALLOW;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use connect4_client::Template;

use super::api;
use super::caller::Caller;
use super::delivery::{deliver, guard};
use super::error::HttpError;
use crate::api::app::App;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/r/{room}", get(room))
        .route("/r/{room}/", get(room))
        .route("/r/{room}/{game}", get(replay))
        .route("/r/{room}/{game}/", get(replay))
        .fallback(fixed_file)
}

async fn room(caller: Caller, request: HeaderMap) -> Response {
    lookup_page(Template::Room, caller.room().await.err(), &caller.app, &request)
}

async fn replay(caller: Caller, request: HeaderMap) -> Response {
    if caller.game_segment().is_empty() {
        return room(caller, request).await;
    }
    lookup_page(Template::Replay, caller.game().await.err(), &caller.app, &request)
}

/// Only a lookup that finds nothing makes a link unknown. After one that fails, the page keeps trying.
fn lookup_page(
    page: Template,
    failure: Option<HttpError>,
    app: &App,
    request: &HeaderMap,
) -> Response {
    let status = failure.map_or(StatusCode::OK, |error| error.status);
    let page = if status == StatusCode::NOT_FOUND { Template::Missing } else { page };
    guard(deliver(page.file(), status, request), &app.site, request)
}

async fn fixed_file(
    State(app): State<Arc<App>>,
    method: Method,
    uri: Uri,
    request: HeaderMap,
) -> Response {
    let file = connect4_client::file(uri.path());
    match (file, matches!(method, Method::GET | Method::HEAD)) {
        (Some(_), false) => ([(ALLOW, "GET,HEAD")], api::wrong_method().await).into_response(),
        (None, false) => api::no_route().await.into_response(),
        // A module or a stylesheet comes under its page's policy. A worker has its own.
        (Some(file), true) if file.immutable && !uri.path().ends_with("worker.js") => {
            deliver(file, StatusCode::OK, &request)
        }
        (Some(file), true) => guard(deliver(file, StatusCode::OK, &request), &app.site, &request),
        (None, true) => {
            let page = deliver(Template::Missing.file(), StatusCode::NOT_FOUND, &request);
            guard(page, &app.site, &request)
        }
    }
}
