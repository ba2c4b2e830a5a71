//! What is served at which path.

use std::collections::{BTreeMap, BTreeSet};

use crate::module::served;
use crate::names::shorten;
use crate::packs::{Files, Packer, SHARED, text};
use crate::pages::{
    APART, KEPT_AT_ONCE, KEPT_LATER, KEPT_ON_USE, PAGES, SHARED_MODULE, SHARED_STYLES,
};
use crate::syntax::{Fault, minify};

/// Stands for the folder that is named after the release, which is not known yet.
pub(crate) const ASSETS: &str = "{{assets}}";

/// Each content type and body, by its URL path or, for a page that has none, by its name.
pub(crate) type Site = BTreeMap<String, (&'static str, Vec<u8>)>;

pub(crate) fn assemble(sources: &Files) -> Result<Site, Fault> {
    let read = |path: &str| {
        text(path, sources.get(path).ok_or(format!("client/web/{path} does not exist"))?)
    };
    let mut packer = Packer::new(sources, SHARED_MODULE)?;
    let mut sheets = Files::new();
    let mut sheet = |name: &str, styles: &[&str]| {
        let paths = styles.iter().map(|style| format!("styles/{style}.css"));
        let parts = paths.map(|path| minify(&path, read(&path)?));
        let path = format!("packs/{name}.css");
        sheets.insert(path.clone(), parts.collect::<Result<String, _>>()?.into());
        Ok::<_, Fault>(("stylesheet", path))
    };
    let shared = [sheet("shared", SHARED_STYLES)?, ("modulepreload", SHARED.into())];

    let mut site = Site::new();
    let mut offline = BTreeMap::new();
    for page in PAGES {
        let (name, shares) = (page.name, !APART.contains(&page.name));
        let module = format!("pages/{name}.js");
        let mut links = if shares { shared.to_vec() } else { Vec::new() };
        if !page.styles.is_empty() {
            links.push(sheet(name, page.styles)?);
        }
        let tag = |(rel, path): &_| format!("<link rel=\"{rel}\" href=\"{ASSETS}/{path}\">\n");
        let html = read(&format!("pages/{name}.layout.html"))
            .or(read("layout.html"))?
            .replace("{{title}}", page.title)
            .replace("{{links}}\n", &links.iter().map(tag).collect::<String>())
            .replace("{{script}}", &served(&module))
            .replace("{{main}}", read(&format!("pages/{name}.html")).or(read("loading.html"))?);
        let address = page.path.unwrap_or(name);
        site.insert(address.into(), ("text/html; charset=utf-8", html.into()));

        let mut needs = packer.pack(&module, shares)?;
        needs.extend(links.into_iter().map(|(_, path)| path).chain(["images/icon.svg".into()]));
        offline.insert(name, (needs, address));
    }
    // All that these pages load, and then the pages themselves.
    let copy_of = |names: &[&str]| {
        let files = BTreeSet::from_iter(names.iter().flat_map(|name| &offline[name].0));
        let files = files.iter().map(|file| format!("{ASSETS}/{file}"));
        Vec::from_iter(files.chain(names.iter().map(|name| offline[name].1.into()))).join(" ")
    };

    for (path, bytes) in sources.iter().chain(&packer.packs).chain(&sheets) {
        let Some(content_type) = content_type(path)? else { continue };
        let Some(name) = path.strip_prefix("root/") else {
            site.insert(format!("{ASSETS}/{path}"), (content_type, bytes.clone()));
            continue;
        };
        let source = read(path)?;
        // This gives a script's top-level names a scope, within which they can be shortened. In a bare
        // block, an older Safari would hide them from its functions.
        let tight = || shorten(path, &format!("(()=>{{{}}})()", minify(path, source)?));
        let body = if name.ends_with(".js") { tight()? } else { source.into() }
            .replace("{{at once}}", &copy_of(KEPT_AT_ONCE))
            .replace("{{later}}", &copy_of(KEPT_LATER))
            .replace("{{on use}}", &copy_of(&[KEPT_ON_USE]));
        site.insert(format!("/{name}"), (content_type, body.into()));
    }
    Ok(site)
}

/// Nothing for a file that is only served as a part of another, or is only for tools.
fn content_type(path: &str) -> Result<Option<&'static str>, Fault> {
    let is_whole = path.starts_with("packs/") || path.starts_with("root/");
    Ok(Some(match path.rsplit('.').next().unwrap_or_default() {
        "css" if is_whole => "text/css; charset=utf-8",
        "js" if is_whole => "text/javascript; charset=utf-8",
        "css" | "js" | "html" | "ts" | "sha256" => return Ok(None),
        "bin" => "application/octet-stream",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "txt" => "text/plain; charset=utf-8",
        "wasm" => "application/wasm",
        "webmanifest" => "application/manifest+json",
        _ => return Err(format!("client/web/{path}: client/build/site.rs has no type for it")),
    }))
}
