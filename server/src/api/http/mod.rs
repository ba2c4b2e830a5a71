//! The HTTP side: routes, pages and the way in to a WebSocket.

mod admin;
mod api;
mod body;
mod caller;
mod challenges;
mod charge;
mod costly;
mod csv;
mod delivery;
mod described;
mod detached;
mod error;
mod events;
mod handshake;
mod invite;
mod key_cookie;
mod knight;
pub(crate) mod listener;
mod me;
mod my_games;
mod my_keys;
mod notices;
mod pages;
mod paging;
mod pictures;
mod port;
mod preview;
mod ratings;
mod reports;
mod secure;
mod upgrade;

use std::sync::Arc;

use axum::http::HeaderValue;
use axum::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, CACHE_CONTROL, X_CONTENT_TYPE_OPTIONS};
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};

use self::described::{Document, Routes};
pub(crate) use self::port::Port;
use crate::api::app::App;

fn router(app: Arc<App>) -> Router {
    let mut document = Document::default();
    let mut routes = Routes::of_api(&mut document);
    api::add_routes(&mut routes);
    pictures::add_routes(&mut routes);
    knight::add_routes(&mut routes);
    me::add_routes(&mut routes);
    my_games::add_routes(&mut routes);
    my_keys::add_routes(&mut routes);
    challenges::add_routes(&mut routes);
    notices::add_routes(&mut routes);
    ratings::add_routes(&mut routes);
    reports::add_routes(&mut routes);
    events::add_routes(&mut routes);
    let api = routes
        .into_router()
        .fallback(api::no_route)
        .method_not_allowed_fallback(api::wrong_method)
        .layer(map_response(allow_any_origin));
    let admin = admin::routes(&app, &mut document);
    let mut routes = Routes::at_root(&mut document);
    invite::add_routes(&mut routes);
    key_cookie::add_routes(&mut routes);
    api::add_monitoring_routes(&mut routes);
    #[allow(clippy::disallowed_methods, reason = "OpenAPI cannot describe a WebSocket")]
    let socket = Router::new()
        .route("/ws", get(upgrade::upgrade).layer(Extension(Arc::<upgrade::Advised>::default())));
    routes
        .into_router()
        .nest("/api", api.layer(Extension(Arc::new(document))))
        .merge(admin)
        .layer(map_response(mark_as_live_data))
        .merge(socket)
        .merge(pages::routes())
        .method_not_allowed_fallback(api::wrong_method)
        .layer(Extension(Arc::new(costly::CostlyJobs::new())))
        .layer(from_fn_with_state(Arc::clone(&app), charge::for_request))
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
