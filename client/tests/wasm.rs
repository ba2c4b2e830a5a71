//! The committed WebAssembly modules were built from the sources as they are now.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Adds the lines that `shasum` prints for a file, or for all files in a folder.
fn add_checksums(path: &str, lines: &mut BTreeSet<String>) -> io::Result<()> {
    let place = root().join(path);
    if place.is_file() {
        let hash = Sha256::digest(fs::read(place)?);
        let hex: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        lines.insert(format!("{hex}  {path}"));
        return Ok(());
    }
    fs::read_dir(place)?.try_for_each(|entry| {
        add_checksums(&format!("{path}/{}", entry?.file_name().to_string_lossy()), lines)
    })
}

#[test]
fn every_module_is_as_new_as_its_sources() {
    let modules = include_str!("../wasm-modules.txt").lines().filter(|line| !line.starts_with('#'));
    let modules: Vec<Vec<&str>> = modules.map(|line| line.split_whitespace().collect()).collect();
    assert!(!modules.is_empty());
    for module in modules {
        let [name, _crate, _level, sources @ ..] = module.as_slice() else {
            panic!("bad line {module:?}")
        };
        let stem = format!("client/web/wasm/{name}");
        let outputs = [format!("{stem}.js"), format!("{stem}_bg.wasm")];
        let mut now = BTreeSet::new();
        for path in sources.iter().copied().chain(outputs.iter().map(String::as_str)) {
            add_checksums(path, &mut now).unwrap();
        }
        let built = fs::read_to_string(root().join(format!("{stem}.sha256"))).unwrap();
        let built: BTreeSet<String> = built.lines().map(String::from).collect();
        let changed: BTreeSet<&str> =
            now.symmetric_difference(&built).map(|line| &line[66..]).collect();
        assert!(changed.is_empty(), "run `client/build-wasm {name}`: {changed:?} changed");
    }
}
