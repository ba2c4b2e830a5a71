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
    /// The value for `ETag`. It is weak, so it stands for every encoding.
    pub etag: &'static str,
    /// Whether its path holds a content hash, so that it may be cached for ever.
    pub immutable: bool,
    /// The content.
    pub body: &'static [u8],
    /// The content, compressed with gzip.
    pub gzip: &'static [u8],
    /// The content, compressed with Brotli.
    pub brotli: &'static [u8],
}

/// The pages that are served at many paths.
pub mod template {
    use super::File;

    include!(concat!(env!("OUT_DIR"), "/templates.rs"));
}

/// Sorted by path.
static FILES: &[(&str, File)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The file at a fixed URL path, such as `/local`.
pub fn file(path: &str) -> Option<&'static File> {
    FILES.binary_search_by_key(&path, |(path, _)| path).ok().map(|index| &FILES[index].1)
}
