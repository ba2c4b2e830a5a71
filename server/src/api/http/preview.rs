//! The Open Graph tags from which a chat app or a social site makes its preview of a link.

use axum::http::HeaderMap;
use axum::http::header::HOST;
use connect4_protocol::event::{EventStatus, EventView};

use super::caller::Caller;
use super::error::HttpError;
use crate::api::limits::origin::Origin;
use crate::api::site::Site;
use crate::features::pictures::{HEIGHT, Subject, WIDTH, escape};

/// The tags of the finished game if the path names one, and otherwise of the room.
pub(super) async fn game_tags(caller: &Caller, request: &HeaderMap) -> Result<String, HttpError> {
    let (route, subject): (_, Subject) = if caller.game_segment().is_empty() {
        let state = caller.room().await?;
        (format!("/api/rooms/{}", state.room), state.into())
    } else {
        let game = caller.game().await?;
        (format!("/api/rooms/{}/games/{}", game.room, game.game), game.into())
    };
    let caption = subject.caption();
    let properties = [
        ("title", subject.title()),
        ("description", format!("{caption}.")),
        ("image", format!("{}{route}/board.png", origin(&caller.app.site, request))),
        ("image:width", WIDTH.to_string()),
        ("image:height", HEIGHT.to_string()),
        ("image:alt", format!("A Connect Four board. {caption}.")),
    ];
    Ok(open_graph(properties) + "<meta name=\"twitter:card\" content=\"summary_large_image\">\n")
}

/// An event has no one board to picture, so its preview is words alone.
pub(super) fn event_tags(event: &EventView) -> String {
    let description = match event.status {
        EventStatus::Waiting => "A Connect Four event. Open the link to enter, with no account.",
        EventStatus::Running => "A Connect Four event is under way, with live games and standings.",
        EventStatus::Over => "The final standings and the games of a Connect Four event.",
    };
    open_graph([("title", event.name.as_str().into()), ("description", description.into())])
}

fn open_graph(properties: impl IntoIterator<Item = (&'static str, String)>) -> String {
    let of_site = [("type", "website".to_owned()), ("site_name", "Connect Four".to_owned())];
    let tags = of_site.into_iter().chain(properties).map(|(property, content)| {
        format!("<meta property=\"og:{property}\" content=\"{}\">\n", escape(&content))
    });
    tags.collect()
}

/// Where the sender reaches this server. Its headers need no trust, since they shape only its own
/// answer, which no cache serves to another without asking.
fn origin(site: &Site, request: &HeaderMap) -> String {
    let as_asked = || {
        let is_secure = request.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        let scheme = if is_secure { "https" } else { "http" };
        format!("{scheme}://{}", request.get(HOST)?.to_str().ok()?).parse::<Origin>().ok()
    };
    let origin = site.public_url.clone().or_else(as_asked);
    origin.map_or_else(|| site.url_on_this_machine(), |origin| origin.to_string())
}
