//! Turns `web/` into a table of compressed files, so that serving one costs no work.

mod packs;
mod pages;
mod script;
mod site;
mod sources;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::sources::Sources;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=web");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo did not set OUT_DIR")?);
    let mut sources = Sources::read(Path::new("web"))?;
    let entries = pages::PAGES.iter().map(pages::Page::module).collect();
    sources.extend(packs::pack(&sources, entries)?);
    // One hash for all assets, so that modules can import each other by relative path.
    let release = fingerprint(sources.iter().flat_map(|(path, bytes)| [path.as_bytes(), bytes]));
    let assets = format!("/assets/{release}");

    fs::write(out.join("templates.rs"), pages::template_source())?;
    let mut table = fs::File::create(out.join("files.rs"))?;
    writeln!(table, "&[")?;
    for (number, (path, resource)) in site::assemble(&sources, &assets)?.iter().enumerate() {
        fs::write(out.join(format!("{number}.raw")), &resource.body)?;
        fs::write(out.join(format!("{number}.gz")), gzip(&resource.body)?)?;
        writeln!(
            table,
            r#"({path:?}, File {{ content_type: {:?}, etag: {:?}, immutable: {},
                body: include_bytes!("{number}.raw"), gzip: include_bytes!("{number}.gz") }}),"#,
            resource.content_type,
            format!("W/\"{}\"", fingerprint([resource.body.as_slice()])),
            path.starts_with(&assets),
        )?;
    }
    Ok(writeln!(table, "]")?)
}

fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), Sha256::chain_update).finalize();
    hash[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    encoder.finish()
}
