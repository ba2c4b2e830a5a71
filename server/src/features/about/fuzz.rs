//! The fuzz target for the operator's pages and contact.

use super::contact;
use super::markdown::Page;

const TAGS: &str = "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre strong table \
    tbody td th thead tr ul";
const ATTRIBUTES: [&str; 5] = ["class", "href", "start", "style", "title"];

/// Whatever the text, its HTML has only tags, attributes and links that can run nothing.
pub(crate) fn pages(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for html in [Page::new(&text, &text).html, contact(&text)] {
        for tag in html.split('<').skip(1) {
            let (tag, _) = tag.split_once('>').expect("each tag is closed");
            let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
            assert!(TAGS.split(' ').any(|it| it == name.trim_start_matches('/')), "<{tag}>");
            for pair in Vec::from_iter(attributes.split('"')).chunks_exact(2) {
                let attribute = pair[0].trim().trim_end_matches('=');
                assert!(ATTRIBUTES.contains(&attribute), "<{tag}>");
                assert!(attribute != "href" || is_harmless(pair[1]), "<{tag}>");
            }
        }
    }
}

fn is_harmless(link: &str) -> bool {
    link.split_once(':').is_none_or(|(scheme, _)| {
        scheme.contains('/')
            || ["http", "https", "mailto", "tel"].contains(&&*scheme.to_lowercase())
    })
}
