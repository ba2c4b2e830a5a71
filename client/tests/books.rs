//! A crate cannot embed files from outside its folder, so the browser's opening books are copies.

use std::fs;
use std::path::Path;

#[test]
fn the_books_are_the_engines() {
    let read = |path: String| fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    for name in ["scores.bin", "moves.bin", "NOTICE.txt"] {
        let same = read(format!("web/engine/{name}")) == read(format!("../engine/books/{name}"));
        assert!(same, "run `cp engine/books/* client/web/engine/`: {name} differs");
    }
}
