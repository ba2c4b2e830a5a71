//! The table of pages. A new page is its module in `web/pages/` and one entry here.

/// An HTML document: `web/layout.html` around `web/pages/NAME.js` and, if it exists, `NAME.html`.
/// A page that has a `NAME.layout.html` gets that layout instead.
pub(crate) struct Page {
    pub(crate) name: &'static str,
    /// Where the server serves it with no route of its own. A route finds a page that has no path
    /// as `connect4_client::template::NAME`.
    pub(crate) path: Option<&'static str>,
    pub(crate) title: &'static str,
    /// Files of `web/styles/`, loaded after the shared ones.
    pub(crate) styles: &'static [&'static str],
}

/// The page whose modules most others need too, and the styles that go with them.
pub(crate) const SHARED_MODULE: &str = "pages/room.js";
pub(crate) const SHARED_STYLES: &[&str] = &["base", "board", "game", "fit", "online"];
/// These need so little of what is shared that they load only what they use.
pub(crate) const APART: &[&str] = &["embed", "tv", "knight"];

/// The service worker copies these on the first visit, so they count towards a first online game.
pub(crate) const KEPT_AT_ONCE: &[&str] = &["start", "local", "offline"];
/// It copies these once that is in the way of no online game.
pub(crate) const KEPT_LATER: &[&str] = &["computer", "analysis"];
/// It copies this only for someone who opens it.
pub(crate) const KEPT_ON_USE: &str = "puzzles";

pub(crate) const PAGES: &[Page] = &[
    page("start", Some("/"), "Connect Four", &["start", "options", "game-card"]),
    page("local", Some("/local"), "One device · Connect Four", &[]),
    page("computer", Some("/computer"), "The computer · Connect Four", &[]),
    page("analysis", Some("/analysis"), "Analysis · Connect Four", &["analysis"]),
    page("puzzles", Some("/puzzles"), "Puzzles · Connect Four", &["analysis"]),
    page("offline", Some("/offline"), "Offline · Connect Four", &[]),
    page("knight", Some("/knight"), "The knight board", &["base", "knight"]),
    page("me", Some("/me"), "Your games · Connect Four", &["options", "me"]),
    page("leaders", Some("/leaders"), "Leaderboards · Connect Four", &["options", "leaders"]),
    page("tv", Some("/tv"), "Live games · Connect Four", &["base", "board", "game-card", "tv"]),
    page(
        "organise",
        Some("/organise"),
        "Run an event · Connect Four",
        &["start", "options", "event"],
    ),
    page("room", None, "Play Connect Four with me", &[]),
    page("replay", None, "Replay · Connect Four", &["options"]),
    page("embed", None, "Connect Four", &["base", "board", "game-card", "embed"]),
    page(
        "event",
        None,
        "A Connect Four event",
        &["options", "game-card", "event", "bracket", "projector"],
    ),
    page("about", None, "Connect Four", &["about"]),
    page("admin", None, "Admin · Connect Four", &["admin"]),
    page("missing", None, "Not found · Connect Four", &[]),
];

const fn page(
    name: &'static str,
    path: Option<&'static str>,
    title: &'static str,
    styles: &'static [&'static str],
) -> Page {
    Page { name, path, title, styles }
}
