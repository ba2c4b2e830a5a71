//! The table of pages.

/// An HTML document: `web/layout.html` around `web/pages/NAME.js` and, if it exists, `NAME.html`.
pub(crate) struct Page {
    pub(crate) name: &'static str,
    /// Where it is served. Braces mark a pattern, for which the server asks by `Template`.
    pub(crate) path: &'static str,
    pub(crate) title: &'static str,
    /// Files of `web/styles/`, loaded after `base.css`.
    pub(crate) styles: &'static [&'static str],
}

pub(crate) const PAGES: &[Page] = &[
    page("start", "/", "Connect Four", &["start", "board", "game", "online"]),
    page("local", "/local", "One device · Connect Four", &["board", "game"]),
    page("computer", "/computer", "The computer · Connect Four", &["board", "game", "computer"]),
    page("analysis", "/analysis", "Analysis · Connect Four", &["board", "game", "analysis"]),
    page("room", "/r/{room}", "Play Connect Four with me", &["board", "game", "online"]),
    page("replay", "/r/{room}/{game}", "Replay · Connect Four", &["board", "game"]),
    page("knight", "/knight", "The knight board", &["knight"]),
    page("missing", "/{missing}", "Not found · Connect Four", &[]),
];

/// The pages that the service worker fetches ahead of need. It keeps others once they are opened.
pub(crate) const OFFLINE: &[&str] = &["start", "local"];

const fn page(
    name: &'static str,
    path: &'static str,
    title: &'static str,
    styles: &'static [&'static str],
) -> Page {
    Page { name, path, title, styles }
}
