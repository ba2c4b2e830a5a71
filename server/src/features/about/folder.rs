//! Reading the operator's folder of pages.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;

use super::markdown::Page;

/// Every page has a link to each of them.
const MOST_PAGES: usize = 20;
const MOST_KB: u64 = 250;

/// The pages by their names, in lower case. Hidden files, such as an editor's, are left out.
pub(super) fn read(folder: &Path) -> Result<BTreeMap<String, Page>, String> {
    let listing = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let listing = listing.map_err(|why| format!("cannot read --pages {folder:?}: {why}"))?;
    let mut pages = BTreeMap::new();
    for path in listing.iter().map(fs::DirEntry::path) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if name.starts_with(['.', '#']) {
            continue;
        }
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("md")) {
            tracing::warn!(file = ?path, "this is not served, since its name does not end in .md");
            continue;
        }
        let text = text_of(&path).map_err(|why| format!("cannot read the page {path:?}: {why}"))?;
        if pages.insert(name.to_lowercase(), Page::new(&name, &text)).is_some() {
            return Err(format!("{path:?} and another page differ only in capitals: rename one"));
        }
        if pages.len() > MOST_PAGES {
            return Err(format!("--pages {folder:?} has more than {MOST_PAGES} pages"));
        }
    }
    Ok(pages)
}

fn text_of(path: &Path) -> Result<String, Box<dyn Error>> {
    let found = fs::metadata(path)?;
    if !found.is_file() || found.len() > MOST_KB * 1000 {
        return Err(format!("it must be a file of at most {MOST_KB} kB").into());
    }
    let bytes = fs::read(path)?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    if is_garbled || text.contains('\0') {
        return Err("it is not text in UTF-8: save it in that encoding".into());
    }
    Ok(text.into())
}
