//! The table of pages. A new page is its module in `web/pages/` and one entry here.

/// An HTML document: `web/layout.html` around `web/pages/NAME.js` and, if it exists, `NAME.html`.
/// A page that has a `NAME.layout.html` gets that layout instead.
pub(crate) struct Page {
    pub(crate) name: &'static str,
    pub(crate) address: Address,
    pub(crate) title: &'static str,
    /// Files of `web/styles/`, loaded after `base.css`.
    pub(crate) styles: &'static [&'static str],
    pub(crate) kept: Kept,
}

pub(crate) enum Address {
    /// One path, at which the server serves the page with no route of its own.
    Path(&'static str),
    /// Many paths. The page becomes this variant of `Template`, by which a route asks for it.
    Template { variant: &'static str, doc: &'static str },
}

/// When the service worker takes a copy of a page for offline use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kept {
    /// On the first visit to any page, so its bytes count towards a first online game.
    AtOnce,
    /// Once that is in the way of no online game.
    Later,
    /// It needs the server.
    No,
}

pub(crate) const PAGES: &[Page] = &[
    Page {
        name: "start",
        address: Address::Path("/"),
        title: "Connect Four",
        styles: &["start", "board", "game", "fit", "online", "game-card"],
        kept: Kept::AtOnce,
    },
    Page {
        name: "local",
        address: Address::Path("/local"),
        title: "One device · Connect Four",
        styles: &["board", "game", "fit"],
        kept: Kept::AtOnce,
    },
    Page {
        name: "computer",
        address: Address::Path("/computer"),
        title: "The computer · Connect Four",
        styles: &["board", "game", "fit"],
        kept: Kept::Later,
    },
    Page {
        name: "analysis",
        address: Address::Path("/analysis"),
        title: "Analysis · Connect Four",
        styles: &["board", "game", "fit", "analysis"],
        kept: Kept::Later,
    },
    Page {
        name: "offline",
        address: Address::Path("/offline"),
        title: "Offline · Connect Four",
        styles: &[],
        kept: Kept::AtOnce,
    },
    Page {
        name: "knight",
        address: Address::Path("/knight"),
        title: "The knight board",
        styles: &["knight"],
        kept: Kept::No,
    },
    Page {
        name: "me",
        address: Address::Path("/me"),
        title: "Your games · Connect Four",
        styles: &["online", "me"],
        kept: Kept::No,
    },
    Page {
        name: "room",
        address: Address::Template { variant: "Room", doc: "A room that exists." },
        title: "Play Connect Four with me",
        styles: &["board", "game", "fit", "online"],
        kept: Kept::No,
    },
    Page {
        name: "replay",
        address: Address::Template {
            variant: "Replay",
            doc: "The replay of a finished game that exists.",
        },
        title: "Replay · Connect Four",
        styles: &["board", "game", "fit"],
        kept: Kept::No,
    },
    Page {
        name: "embed",
        address: Address::Template {
            variant: "Embed",
            doc: "A room or a replay, for a frame on another site.",
        },
        title: "Connect Four",
        styles: &["board", "game-card", "embed"],
        kept: Kept::No,
    },
    Page {
        name: "tv",
        address: Address::Path("/tv"),
        title: "Live games · Connect Four",
        styles: &["board", "game-card", "tv"],
        kept: Kept::No,
    },
    Page {
        name: "organise",
        address: Address::Path("/organise"),
        title: "Run an event · Connect Four",
        styles: &["start", "online", "event"],
        kept: Kept::No,
    },
    Page {
        name: "event",
        address: Address::Template { variant: "Event", doc: "An event that exists." },
        title: "A Connect Four event",
        styles: &["board", "game", "fit", "online", "game-card", "event", "projector"],
        kept: Kept::No,
    },
    Page {
        name: "missing",
        address: Address::Template { variant: "Missing", doc: "An unknown or expired link." },
        title: "Not found · Connect Four",
        styles: &[],
        kept: Kept::No,
    },
];

impl Page {
    /// The path of its module below `web/`.
    pub(crate) fn module(&self) -> String {
        format!("pages/{}.js", self.name)
    }

    /// Its key in the table of files. A template's has no leading slash, so no request can name it.
    pub(crate) fn key(&self) -> &'static str {
        match self.address {
            Address::Path(path) => path,
            Address::Template { variant, .. } => variant,
        }
    }
}

/// The Rust source of the `Template` enum, and of the keys of its variants in the same order.
pub(crate) fn template_source() -> String {
    let (mut variants, mut keys) = (String::new(), Vec::new());
    for page in PAGES {
        if let Address::Template { variant, doc } = page.address {
            variants += &format!("#[doc = {doc:?}] {variant},\n");
            keys.push(page.key());
        }
    }
    format!(
        "/// A page that is served at many paths.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Template {{ {variants} }}
        const TEMPLATE_KEYS: &[&str] = &{keys:?};"
    )
}
