//! Markdown as HTML, in which nothing of the author's is anything but text and links.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

use crate::domain::markup::escape;

/// A longer heading is cut, since it stands in every footer.
const LONGEST_TITLE: usize = 80;

pub(super) struct Page {
    pub(super) title: String,
    pub(super) html: String,
}

impl Page {
    /// The title is the heading that the text begins with, or else `name`.
    pub(super) fn new(name: &str, markdown: &str) -> Self {
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        // Where `#` is typed with the Option key, the space after it often is too, and does not break.
        let markdown = markdown.replace("#\u{a0}", "# ");
        let events = Vec::from_iter(Parser::new_ext(&markdown, options).map(defuse));
        let heading = opening_heading(&events).filter(|it| !it.trim().is_empty());
        let mut html = match heading {
            Some(_) => String::new(),
            None => format!("<h1>{}</h1>\n", escape(name)),
        };
        html::push_html(&mut html, events.into_iter());
        Self {
            title: heading.as_deref().unwrap_or(name).chars().take(LONGEST_TITLE).collect(),
            html,
        }
    }
}

fn opening_heading(events: &[Event]) -> Option<String> {
    let [Event::Start(Tag::Heading { .. }), rest @ ..] = events else { return None };
    let heading = rest.iter().take_while(|it| !matches!(it, Event::End(TagEnd::Heading(_))));
    let words = heading.map(|event| match event {
        Event::Text(text) | Event::Code(text) => text,
        Event::SoftBreak | Event::HardBreak => " ",
        _ => "",
    });
    Some(words.collect())
}

/// HTML is shown as it was typed. A picture becomes a link, as pages load nothing from elsewhere.
fn defuse(event: Event) -> Event {
    match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(
            Tag::Link { link_type, dest_url, title, id }
            | Tag::Image { link_type, dest_url, title, id },
        ) => {
            let dest_url = match dest_url.split_once(':') {
                Some((scheme, _)) if scheme.contains('/') || is_harmless(scheme) => dest_url,
                Some(_) => "".into(),
                // A link to another file of the folder leads to its page.
                None => page_of(&dest_url).into(),
            };
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        other => other,
    }
}

fn page_of(link: &str) -> String {
    let (file, rest) = link.split_at(link.find(['?', '#']).unwrap_or(link.len()));
    [file.strip_suffix(".md").unwrap_or(file), rest].concat()
}

fn is_harmless(scheme: &str) -> bool {
    ["https", "http", "mailto", "tel"].iter().any(|it| it.eq_ignore_ascii_case(scheme))
}
