//! The embedded table is complete and consistent.

use std::io::read_to_string;

use connect4_client::{File, file, template};
use flate2::read::GzDecoder;

fn pages() -> impl Iterator<Item = &'static File> {
    let fixed = ["/", "/local", "/knight", "/service-worker.js", "/manifest.webmanifest"];
    let templates = [&template::ROOM, &template::REPLAY, &template::MISSING];
    fixed.map(|path| file(path).expect(path)).into_iter().chain(templates)
}

#[test]
fn every_asset_that_a_page_names_exists_and_is_immutable() {
    for page in pages() {
        let text = str::from_utf8(page.body).unwrap();
        assert!(!page.immutable && !text.contains("{{"), "{text}");
        let words = text.split(['"', '\'', ' ']);
        let assets: Vec<&str> =
            words.filter(|word| word.starts_with("/assets/") && word.contains('.')).collect();
        assert!(!assets.is_empty(), "{text}");
        for path in assets {
            assert!(file(path).is_some_and(|asset| asset.immutable), "{path}");
        }
    }
}

#[test]
fn the_compressed_forms_are_the_same_content() {
    for page in pages() {
        assert_eq!(read_to_string(GzDecoder::new(page.gzip)).unwrap().as_bytes(), page.body);
        let brotli = brotli::Decompressor::new(page.brotli, 4096);
        assert_eq!(read_to_string(brotli).unwrap().as_bytes(), page.body);
    }
}

#[test]
fn a_template_is_not_served_at_its_pattern() {
    assert!(file("/r/{room}").is_none());
    assert!(file("room").is_none());
}
