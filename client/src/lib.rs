//! The browser pages of connect4, embedded with their compressed forms.
//!
//! ```
//! let page = connect4_client::file("/local").expect("the one-device page");
//! assert!(page.content_type.starts_with("text/html"));
//! ```

/// A page or an asset, ready to send.
#[derive(Debug)]
pub struct File {
    /// The value for `Content-Type`.
    pub content_type: &'static str,
    /// The value for `ETag`. It is weak, so it stands for both encodings.
    pub etag: &'static str,
    /// Whether its path holds a content hash, so that it may be cached for ever.
    pub immutable: bool,
    /// The content.
    pub body: &'static [u8],
    /// The content, compressed with gzip.
    pub gzip: &'static [u8],
}

include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// Sorted by path.
static FILES: &[(&str, File)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The file at a fixed URL path, such as `/local`.
pub fn file(path: &str) -> Option<&'static File> {
    find(path).filter(|_| path.starts_with('/'))
}

impl Template {
    /// The page.
    pub fn file(self) -> &'static File {
        find(TEMPLATE_KEYS[self as usize]).expect("every template is in the table of pages")
    }
}

fn find(path: &str) -> Option<&'static File> {
    FILES.binary_search_by_key(&path, |(path, _)| path).ok().map(|index| &FILES[index].1)
}
