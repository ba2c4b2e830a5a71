//! The operator's own site: its name, whom to contact, and its pages under `/about`.

mod folder;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
mod markdown;
mod options;
mod privacy;

use std::collections::BTreeMap;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use self::markdown::Page;
pub(crate) use self::options::AboutOptions;
pub(crate) use self::privacy::Practices;
use crate::domain::markup::escape;

/// As the client's files have it.
const USUAL_NAME: &str = "Connect Four";
const USUAL_FOOTER: &str = "<p><a href=\"/about/privacy\">Privacy</a></p>";

pub(crate) struct About {
    name: String,
    footer: String,
    /// By their names, in lower case.
    pages: BTreeMap<String, Page>,
}

impl About {
    pub(crate) fn new(options: &AboutOptions, practices: &Practices) -> Result<Self, String> {
        let mut pages = options.pages().map(folder::read).transpose()?.unwrap_or_default();
        let notice = || Page::new("Privacy", &privacy::notice(practices));
        pages.entry("privacy".into()).or_insert_with(notice);
        let links =
            pages.iter().map(|(name, page)| link(&format!("/about/{}", encode(name)), &page.title));
        let links = Vec::from_iter(links).join(" · ");
        let footer =
            format!("<p>{links}</p>{}", options.contact().map(contact).unwrap_or_default());
        let name = options.site_name().unwrap_or(USUAL_NAME).into();
        Ok(Self { name, footer, pages })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whether the client's files are right as they were built.
    pub(crate) fn is_usual(&self) -> bool {
        self.name == USUAL_NAME && self.footer == USUAL_FOOTER
    }

    /// One of the client's pages, with this site's title, header and footer.
    pub(crate) fn dress(&self, page: &str) -> String {
        if self.is_usual() {
            return page.into();
        }
        let title = |usual: &str| match usual.strip_suffix(" · Connect Four") {
            _ if self.name == USUAL_NAME => usual.into(),
            _ if usual == USUAL_NAME => escape(&self.name),
            subject => format!("{} · {}", subject.unwrap_or(usual), escape(&self.name)),
        };
        let page = rewrite(page, "title", title);
        let page = rewrite(&page, "span", |_| escape(&self.name));
        rewrite(&page, "footer", |_| self.footer.clone())
    }

    pub(crate) fn dress_manifest(&self, manifest: &str) -> String {
        manifest.replace(&format!("\"{USUAL_NAME}\""), &serde_json::json!(self.name).to_string())
    }

    /// The client's `template`, filled with the page of this name.
    pub(crate) fn page(&self, name: &str, template: &str) -> Option<String> {
        let Page { title, html } = self.pages.get(&name.to_lowercase())?;
        let page = rewrite(&self.dress(template), "title", |_| {
            escape(&format!("{title} · {}", self.name))
        });
        Some(rewrite(&page, "main", |_| format!("<article>\n{html}</article>")))
    }
}

/// Changes what is in the first `tag` that has no attributes, if there is one.
fn rewrite(html: &str, tag: &str, change: impl FnOnce(&str) -> String) -> String {
    let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
    let parts = html.split_once(&open).and_then(|(head, it)| Some((head, it.split_once(&close)?)));
    let Some((head, (content, tail))) = parts else { return html.into() };
    [head, &open, &change(content), &close, tail].concat()
}

/// An address by itself becomes a link.
fn contact(text: &str) -> String {
    let shown = match text {
        _ if text.contains(char::is_whitespace) => escape(text),
        _ if text.starts_with("https://") || text.starts_with("mailto:") => link(text, text),
        _ if text.split_once('@').is_some_and(|(it, _)| !it.is_empty() && !it.contains(':')) => {
            link(&format!("mailto:{text}"), text)
        }
        _ => escape(text),
    };
    format!("<p>Contact: {shown}</p>")
}

fn link(address: &str, text: &str) -> String {
    format!("<a href=\"{}\">{}</a>", escape(address), escape(text))
}

fn encode(name: &str) -> String {
    const RESERVED: percent_encoding::AsciiSet =
        NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(name, &RESERVED).to_string()
}
