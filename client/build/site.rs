//! What is served at which path.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use crate::packs::pack_of_entry;
use crate::pages::{Kept, PAGES, Page};
use crate::script::without_spaces;
use crate::sources::Sources;

/// One answer, before compression.
pub(crate) struct Resource {
    pub(crate) content_type: &'static str,
    pub(crate) body: Vec<u8>,
}

/// Every resource by its URL path. `assets` is the folder that is named after this release.
pub(crate) fn assemble(sources: &Sources, assets: &str) -> io::Result<BTreeMap<String, Resource>> {
    let mut site = BTreeMap::new();
    let at_once = offline_paths(sources, Kept::AtOnce)?;
    let later = offline_paths(sources, Kept::Later)?;
    for (path, bytes) in sources.iter() {
        let Some(content_type) = content_type(path) else { continue };
        let (url, body) = match path.strip_prefix("root/") {
            Some(name) => {
                let text = sources.text(path)?;
                let text = text.replace("{{at once}}", &at_once).replace("{{later}}", &later);
                (format!("/{name}"), text.replace("{{assets}}", assets).into_bytes())
            }
            None if path.starts_with("packs/") => {
                (format!("{assets}/{path}"), without_spaces(sources.text(path)?).into_bytes())
            }
            None => (format!("{assets}/{path}"), bytes.to_vec()),
        };
        site.insert(url, Resource { content_type, body });
    }
    for page in PAGES {
        let body = html(page, sources)?.replace("{{assets}}", assets).into_bytes();
        site.insert(page.key().into(), Resource { content_type: "text/html; charset=utf-8", body });
    }
    Ok(site)
}

/// Nothing for files that are not served as they are: templates, type declarations, checksums.
fn content_type(path: &str) -> Option<&'static str> {
    Some(match path.rsplit_once('.')?.1 {
        "bin" => "application/octet-stream",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "txt" => "text/plain; charset=utf-8",
        "wasm" => "application/wasm",
        "webmanifest" => "application/manifest+json",
        _ => return None,
    })
}

fn html(page: &Page, sources: &Sources) -> io::Result<String> {
    let styles = stylesheets(page).map(|path| ("stylesheet", path));
    // Naming every pack up front saves a round trip for each level of imports.
    let modules = sources.modules(&script(page))?.into_iter().map(|path| ("modulepreload", path));
    let links: Vec<String> = styles
        .chain(modules)
        .map(|(rel, path)| format!(r#"<link rel="{rel}" href="{{{{assets}}}}/{path}">"#))
        .collect();
    let main =
        sources.text(&format!("pages/{}.html", page.name)).or(sources.text("loading.html"))?;
    let layout =
        sources.text(&format!("pages/{}.layout.html", page.name)).or(sources.text("layout.html"))?;
    Ok(layout
        .replace("{{title}}", page.title)
        .replace("{{links}}", &links.join("\n"))
        .replace("{{script}}", &script(page))
        .replace("{{main}}", main))
}

/// All that these pages load, and then the pages themselves, separated by spaces.
fn offline_paths(sources: &Sources, kept: Kept) -> io::Result<String> {
    let pages = || PAGES.iter().filter(|page| page.kept == kept);
    let mut files = BTreeSet::from(["images/icon.svg".to_owned()]);
    for page in pages() {
        files.extend(stylesheets(page).chain(sources.needs(&script(page))?));
    }
    let files = files.iter().map(|file| format!("{{{{assets}}}}/{file}"));
    Ok(Vec::from_iter(files.chain(pages().map(|page| page.key().to_owned()))).join(" "))
}

fn script(page: &Page) -> String {
    pack_of_entry(&page.module())
}

fn stylesheets(page: &Page) -> impl Iterator<Item = String> {
    ["base"].iter().chain(page.styles).map(|name| format!("styles/{name}.css"))
}
