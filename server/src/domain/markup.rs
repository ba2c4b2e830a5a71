//! People's text inside HTML and XML.

/// Makes text safe for an element or a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    // XML has no way to write these two.
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let mut escaped = String::new();
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html(&mut escaped, &text);
    escaped
}
