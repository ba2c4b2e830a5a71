//! The HTTP side: routes, pages and the way in to a WebSocket.

mod admin;
mod api;
mod body;
mod caller;
mod challenges;
mod costly;
mod csv;
mod delivery;
mod error;
mod events;
mod handshake;
mod invite;
mod key_cookie;
mod knight;
pub(crate) mod listener;
mod me;
mod notices;
mod pages;
mod paging;
mod pictures;
mod port;
mod preview;
mod ratings;
mod reports;
mod secure;
mod toll;
mod upgrade;

use std::sync::Arc;

use axum::http::HeaderValue;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, X_CONTENT_TYPE_OPTIONS};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::{delete, get, post};
use axum::{Extension, Router};

pub(crate) use self::port::Port;
use crate::api::app::App;

fn router(app: Arc<App>) -> Router {
    let api = Router::new()
        .route("/rooms", get(api::rooms))
        .route("/rooms/{room}", get(api::room))
        .route("/rooms/{room}/games", get(api::games))
        .route("/rooms/{room}/games/{game}", get(api::game))
        .route("/rooms/{room}/board.png", get(pictures::picture))
        .route("/rooms/{room}/board.svg", get(pictures::picture))
        .route("/rooms/{room}/games/{game}/board.png", get(pictures::picture))
        .route("/rooms/{room}/games/{game}/board.svg", get(pictures::picture))
        .route("/knight/", get(knight::moves))
        .route("/knight/{*square}", get(knight::moves))
        .route("/quick", delete(api::end_search).options(me::preflight))
        .route("/server", get(api::server))
        .route("/schema", get(api::schema))
        .merge(me::routes())
        .merge(challenges::routes())
        .merge(notices::routes())
        .merge(ratings::routes())
        .merge(reports::routes())
        .merge(events::routes())
        .fallback(api::no_route)
        .method_not_allowed_fallback(api::wrong_method)
        .layer(map_response(allow_any_origin));
    Router::new()
        .nest("/api", api)
        .route("/invite/{room}", get(invite::invite))
        .route("/qr", post(invite::private_link))
        .route("/key", key_cookie::route())
        .merge(admin::routes(&app))
        .route("/healthz", get(api::health))
        .route("/metrics", get(api::metrics))
        .layer(map_response(mark_as_live_data))
        .route("/ws", get(upgrade::upgrade).layer(Extension(Arc::<upgrade::Advised>::default())))
        .merge(pages::routes())
        .method_not_allowed_fallback(api::wrong_method)
        .layer(Extension(Arc::new(costly::Workshop::new())))
        .layer(from_fn_with_state(Arc::clone(&app), toll::collect))
        .with_state(app)
}

async fn allow_any_origin(mut response: Response) -> Response {
    response.headers_mut().insert(ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    response
}

async fn mark_as_live_data(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
