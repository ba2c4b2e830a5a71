//! Turns `web/` into a table of compressed files, so that serving one costs no work.

mod module;
mod names;
mod packs;
mod pages;
mod site;
mod syntax;

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use flate2::Compression;
use flate2::read::GzEncoder;
use sha2::{Digest, Sha256};

use crate::packs::Files;
use crate::site::ASSETS;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=web");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    let mut sources = Files::new();
    read_folder(Path::new("web"), "", &mut sources)?;
    let site = site::assemble(&sources)?;
    // One hash for all assets, so that they can name each other by relative path.
    let release = fingerprint(site.iter().flat_map(|(path, (_, body))| [path.as_bytes(), body]));
    let assets = format!("/assets/{release}");

    let mut table = BTreeMap::new();
    let mut templates = fs::File::create(out.join("templates.rs"))?;
    for (path, (content_type, mut body)) in site {
        let (name, immutable) = (path.replace('/', "+"), path.starts_with(ASSETS));
        if !immutable {
            body = String::from_utf8(body)?.replace(ASSETS, &assets).into();
        }
        // An unoptimised Brotli takes seconds to do its best with the books, and a lint serves nothing.
        let is_hurried = path.ends_with(".bin") && env::var("PROFILE")? == "debug";
        let quality = if is_hurried || cfg!(clippy) { 4 } else { 11 };
        compress(&body, quality, |extension| out.join(format!("{name}.{extension}")))?;
        let file = format!(
            r#"File {{ content_type: {content_type:?}, etag: "W/\"{}\"", immutable: {immutable},
                body: include_bytes!("{name}.raw"), gzip: include_bytes!("{name}.gz"),
                brotli: include_bytes!("{name}.br") }}"#,
            fingerprint([&*body]),
        );
        if path.contains('/') {
            table.insert(path.replace(ASSETS, &assets), file);
        } else {
            let name = path.to_uppercase();
            writeln!(templates, "/// The page `{path}`.\npub static {name}: File = {file};")?;
        }
    }
    let rows: String = table.iter().map(|(path, file)| format!("({path:?}, {file}),\n")).collect();
    Ok(fs::write(out.join("files.rs"), format!("&[{rows}]"))?)
}

/// Hidden files, such as an editor's, are left out.
fn read_folder(folder: &Path, prefix: &str, sources: &mut Files) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{prefix}{name}/"), sources)?;
        } else if !name.starts_with(['.', '#']) && !name.ends_with('~') {
            sources.insert(format!("{prefix}{name}"), fs::read(entry.path())?);
        }
    }
    Ok(())
}

fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    hash[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Brotli takes seconds, so a file is left alone if the last build finished it with the same body.
fn compress(body: &[u8], quality: u32, file: impl Fn(&str) -> PathBuf) -> io::Result<()> {
    if fs::read(file("raw")).is_ok_and(|last| last == body) && !body.is_empty() {
        return Ok(());
    }
    fs::write(file("raw"), "")?;
    io::copy(&mut GzEncoder::new(body, Compression::best()), &mut fs::File::create(file("gz"))?)?;
    let mut brotli = brotli::CompressorReader::new(body, 1 << 16, quality, 18);
    io::copy(&mut brotli, &mut fs::File::create(file("br"))?)?;
    fs::write(file("raw"), body)
}
