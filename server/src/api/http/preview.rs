//! The Open Graph tags from which a chat app or a social site makes its preview of a link.

use axum::http::header::HOST;
use axum::http::{HeaderMap, Uri};
use connect4_protocol::event::{EventStatus, EventView};

use super::caller::Caller;
use super::error::HttpError;
use crate::api::app::App;
use crate::api::limits::origin::Origin;
use crate::api::site::Site;
use crate::domain::markup::escape;
use crate::features::pictures::{HEIGHT, Subject, WIDTH};

/// The tags of the finished game if the path names one, and otherwise of the room.
pub(super) async fn game_tags(
    caller: &Caller,
    is_invite: bool,
    request: &HeaderMap,
) -> Result<String, HttpError> {
    let (page, route, subject): (_, _, Subject) = if caller.game_segment().is_empty() {
        let state = caller.room().await?;
        // A site that shares the link by this address must not turn a watch link into an invite.
        let query = if is_invite { "" } else { "?watch" };
        (format!("/r/{}{query}", state.room), format!("/api/rooms/{}", state.room), state.into())
    } else {
        let game = caller.game().await?;
        let (room, number) = (game.room, game.game);
        (format!("/r/{room}/{number}"), format!("/api/rooms/{room}/games/{number}"), game.into())
    };
    let (caption, origin) = (subject.caption(), origin(&caller.app.site, request));
    let variant = subject.variant().map_or(String::new(), |rules| format!("{rules}. "));
    let properties = [
        ("title", subject.title()),
        ("description", format!("{variant}{caption}.")),
        ("url", format!("{origin}{page}")),
        ("image", format!("{origin}{route}/board.png")),
        ("image:width", WIDTH.to_string()),
        ("image:height", HEIGHT.to_string()),
        ("image:alt", format!("A Connect Four board. {variant}{caption}.")),
    ];
    Ok(open_graph(&caller.app, properties)
        + "<meta name=\"twitter:card\" content=\"summary_large_image\">\n")
}

/// An event has no one board to picture, so its preview is words alone.
pub(super) fn event_tags(event: &EventView, app: &App, request: &HeaderMap) -> String {
    let description = match event.status {
        EventStatus::Waiting => "A Connect Four event. Open the link to enter, with no account.",
        EventStatus::Running => "A Connect Four event is under way, with live games and standings.",
        EventStatus::Over => "The final standings and the games of a Connect Four event.",
    };
    let url = format!("{}/e/{}", origin(&app.site, request), event.event);
    open_graph(
        app,
        [("title", event.name.as_str().into()), ("description", description.into()), ("url", url)],
    )
}

/// Only the page knows which puzzle a link means, so the words hold for any.
pub(super) fn puzzle_tags(uri: &Uri, app: &App, request: &HeaderMap) -> String {
    let query = uri.query().map_or(String::new(), |query| format!("?{query}"));
    open_graph(
        app,
        [
            ("title", "A Connect Four puzzle".into()),
            ("description", "Find the forced win, and play it out against best defence.".into()),
            ("url", format!("{}{}{query}", origin(&app.site, request), uri.path())),
        ],
    )
}

fn open_graph(app: &App, properties: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let of_site = [("type", "website".to_owned()), ("site_name", app.about.name().to_owned())];
    let tags = of_site.into_iter().chain(properties).map(|(property, content)| {
        format!("<meta property=\"og:{property}\" content=\"{}\">\n", escape(&content))
    });
    tags.collect()
}

/// Where the sender reaches this server. Its headers need no trust, since they shape only its own
/// answer, which no cache serves to another without asking.
pub(super) fn origin(site: &Site, request: &HeaderMap) -> String {
    let as_asked = || {
        let was_secure = request.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        let scheme = if was_secure { "https" } else { site.scheme() };
        format!("{scheme}://{}", request.get(HOST)?.to_str().ok()?).parse::<Origin>().ok()
    };
    let origin = site.public_url.clone().or_else(as_asked);
    origin.map_or_else(|| site.url_on_this_machine(), |origin| origin.to_string())
}
