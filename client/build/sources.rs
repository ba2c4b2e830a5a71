//! The files of `web/`, and what they import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use crate::packs::Packs;
use crate::script::{located, resolve, without_comments};

/// Every file's bytes, by its path below `web/`. Scripts and styles have lost their comments.
pub(crate) struct Sources(BTreeMap<String, Vec<u8>>);

impl Sources {
    pub(crate) fn read(root: &Path) -> io::Result<Self> {
        let mut sources = Self(BTreeMap::new());
        sources.add_folder(root, "")?;
        Ok(sources)
    }

    pub(crate) fn extend(&mut self, packs: Packs) {
        self.0.extend(packs.into_iter().map(|(path, source)| (path, source.into_bytes())));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    pub(crate) fn text(&self, path: &str) -> io::Result<&str> {
        let bytes = self.0.get(path);
        let bytes = bytes.ok_or_else(|| io::Error::other(format!("web/{path} does not exist")))?;
        str::from_utf8(bytes).map_err(io::Error::other)
    }

    /// The module and all that it imports statically, directly or not.
    pub(crate) fn modules(&self, entry: &str) -> io::Result<BTreeSet<String>> {
        self.reach(entry, |source| source.lines().filter_map(imported).collect())
    }

    /// Its modules, and all that those name by a URL beside their own: workers, WebAssembly and data.
    pub(crate) fn needs(&self, entry: &str) -> io::Result<BTreeSet<String>> {
        self.reach(entry, |source| {
            source.lines().filter_map(imported).chain(located(source)).collect()
        })
    }

    fn reach(&self, entry: &str, links: fn(&str) -> Vec<&str>) -> io::Result<BTreeSet<String>> {
        let mut found = BTreeSet::new();
        let mut queue = vec![entry.to_owned()];
        while let Some(file) = queue.pop() {
            if found.insert(file.clone()) && file.ends_with(".js") {
                let linked = links(self.text(&file)?);
                queue.extend(linked.iter().map(|relative| resolve(&file, relative)));
            }
        }
        Ok(found)
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() {
                self.add_folder(&entry.path(), &format!("{path}/"))?;
            } else if path.ends_with(".js") || path.ends_with(".css") {
                self.0.insert(
                    path,
                    without_comments(&fs::read_to_string(entry.path())?).into_bytes(),
                );
            } else {
                self.0.insert(path, fs::read(entry.path())?);
            }
        }
        Ok(())
    }
}

/// The path on a line that ends an `import` statement.
fn imported(line: &str) -> Option<&str> {
    let is_import = line.starts_with("import ") || line.starts_with("} from ");
    is_import.then(|| line.split(['\'', '"']).nth(1)).flatten()
}
