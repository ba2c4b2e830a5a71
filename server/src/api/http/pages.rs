//! Which of the browser client's pages and files answers which path.

use std::ptr;
use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header::{ALLOW, CACHE_CONTROL};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use connect4_client::{File, template};
use connect4_protocol::event::EventView;
use connect4_protocol::{ErrorCode, RoomCode};
use percent_encoding::percent_decode_str;

use super::api::{no_route, wrong_method};
use super::caller::Caller;
use super::delivery::{Framing, deliver, deliver_changed, guard};
use super::error::HttpError;
use super::preview::{event_tags, game_tags, puzzle_tags};
use crate::api::app::App;
use crate::features::about::About;
use crate::features::events::parse_event_code;

#[allow(clippy::disallowed_methods, reason = "pages are for people, and need no description")]
pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/r/{room}", get(room))
        .route("/r/{room}/", get(room))
        .route("/r/{room}/{game}", get(room))
        .route("/r/{room}/{game}/", get(room))
        .route("/embed/{room}", get(embed))
        .route("/embed/{room}/", get(embed))
        .route("/embed/{room}/{game}", get(embed))
        .route("/embed/{room}/{game}/", get(embed))
        .route("/e/{event}", get(event))
        .route("/e/{event}/", get(event))
        .route("/about/{page}", get(about))
        .route("/about/{page}/", get(about))
        .route("/admin", get(admin))
        .route("/admin/", get(admin))
        .fallback(fixed_file)
}

/// The answer that carries `file` as this site has it.
fn deliver_own(
    app: &App,
    file: &'static File,
    status: StatusCode,
    request: &HeaderMap,
) -> Response {
    let dress = match file.content_type {
        _ if app.about.is_usual() => return deliver(file, status, request),
        "text/html; charset=utf-8" => About::dress,
        "application/manifest+json" => About::dress_manifest,
        _ => return deliver(file, status, request),
    };
    deliver_changed(file, dress(&app.about, &String::from_utf8_lossy(file.body)), status, request)
}

fn deliver_with(app: &App, tags: &str, page: &File, request: &HeaderMap) -> Response {
    let html = app.about.dress(&String::from_utf8_lossy(page.body));
    let html = html.replacen("</head>", &format!("{tags}</head>"), 1);
    deliver_changed(page, html, StatusCode::OK, request)
}

async fn about(caller: Caller, request: HeaderMap) -> Response {
    let (app, template) = (&*caller.app, &template::ABOUT);
    let response = match app.about.page(caller.segment(0), &String::from_utf8_lossy(template.body))
    {
        Some(html) => deliver_changed(template, html, StatusCode::OK, &request),
        None => deliver_own(app, &template::MISSING, StatusCode::NOT_FOUND, &request),
    };
    guard(response, Framing::Nobody, &app.site, &request)
}

async fn room(caller: Caller, uri: Uri, request: HeaderMap) -> Response {
    let page = if caller.game_segment().is_empty() { &template::ROOM } else { &template::REPLAY };
    let is_invite = !uri.query().is_some_and(|query| query.contains("watch"));
    lookup_page(page, game_tags(&caller, is_invite, &request).await, &caller.app, &request)
}

async fn embed(caller: Caller, request: HeaderMap) -> Response {
    lookup_page(&template::EMBED, game_tags(&caller, false, &request).await, &caller.app, &request)
}

async fn admin(State(app): State<Arc<App>>, request: HeaderMap) -> Response {
    let response = match app.admin_token {
        Some(_) => deliver_own(&app, &template::ADMIN, StatusCode::OK, &request),
        None => deliver_own(&app, &template::MISSING, StatusCode::NOT_FOUND, &request),
    };
    guard(response, Framing::Nobody, &app.site, &request)
}

/// What the link to an event leads to.
enum Found {
    Itself(Box<EventView>),
    Current(RoomCode),
}

/// The link of a series' first event leads on to the current one, even when the first has gone.
async fn event(caller: Caller, uri: Uri, request: HeaderMap) -> Response {
    let mut parameters = uri.query().unwrap_or_default().split(['&', '=']);
    let stays = parameters.any(|it| it == "stay");
    let (App { events, .. }, typed) = (&*caller.app, caller.segment(0));
    let lookup = async {
        let code = parse_event_code(typed)?;
        let view = events.snapshot(code).await.map(|it| it.view);
        let may_lead_on = match &view {
            Ok(view) => view.series == Some(code),
            Err(error) => error.code == ErrorCode::NoEvent,
        };
        let current = if may_lead_on && !stays { events.current(code).await? } else { None };
        match current.filter(|&it| it != code) {
            Some(current) => Ok(Found::Current(current)),
            None => view.map(|it| Found::Itself(Box::new(it))),
        }
    };
    let tags = match caller.guess().look_up(lookup).await {
        Ok(Found::Current(code)) => {
            let query = uri.query().map(|it| format!("?{it}")).unwrap_or_default();
            let redirect = Redirect::temporary(&format!("/e/{code}{query}"));
            return ([(CACHE_CONTROL, "no-store")], redirect).into_response();
        }
        Ok(Found::Itself(view)) => Ok(event_tags(&view, &caller.app, &request)),
        Err(error) => Err(error.into()),
    };
    lookup_page(&template::EVENT, tags, &caller.app, &request)
}

/// Only a lookup that finds nothing makes a link unknown. After one that fails, the page keeps trying.
fn lookup_page(
    page: &'static File,
    tags: Result<String, HttpError>,
    app: &App,
    request: &HeaderMap,
) -> Response {
    let framing = if ptr::eq(page, &template::EMBED) { Framing::Anyone } else { Framing::Nobody };
    let response = match tags.map_err(|error| error.status) {
        Ok(tags) => deliver_with(app, &tags, page, request),
        // The page for unknown links cannot be framed, so an embed says so itself.
        Err(status @ StatusCode::NOT_FOUND) if framing == Framing::Nobody => {
            deliver_own(app, &template::MISSING, status, request)
        }
        Err(status) => deliver_own(app, page, status, request),
    };
    // robots.txt keeps crawlers out. This is for those that it lets in to make a preview.
    ([("x-robots-tag", "noindex")], guard(response, framing, &app.site, request)).into_response()
}

async fn fixed_file(
    State(app): State<Arc<App>>,
    method: Method,
    uri: Uri,
    request: HeaderMap,
) -> Response {
    let file = connect4_client::file(uri.path());
    let response = match (file, matches!(method, Method::GET | Method::HEAD)) {
        (Some(_), false) => return ([(ALLOW, "GET,HEAD")], wrong_method().await).into_response(),
        (None, false) => return no_route().await.into_response(),
        (Some(file), true) if uri.path() == "/puzzles" => {
            deliver_with(&app, &puzzle_tags(&uri, &app, &request), file, &request)
        }
        (Some(file), true) => deliver_own(&app, file, StatusCode::OK, &request),
        (None, true) => match page_meant_by(&uri) {
            Some(address) => return Redirect::temporary(&address).into_response(),
            None => deliver_own(&app, &template::MISSING, StatusCode::NOT_FOUND, &request),
        },
    };
    // A module or a stylesheet comes under its page's policy. A worker has its own.
    let is_part = file.is_some_and(|file| file.immutable) && !uri.path().ends_with("worker.js");
    if is_part { response } else { guard(response, Framing::Nobody, &app.site, &request) }
}

/// A page's own address, if this is that in capitals, or with a slash or the end of a sentence after it.
fn page_meant_by(uri: &Uri) -> Option<String> {
    let typed = percent_decode_str(uri.path()).decode_utf8_lossy().to_lowercase();
    let path = format!("/{}", typed.trim_matches(|it: char| !it.is_alphanumeric()));
    connect4_client::file(&path).filter(|file| file.content_type.starts_with("text/html"))?;
    Some(uri.query().map_or(path.clone(), |query| format!("{path}?{query}")))
}
