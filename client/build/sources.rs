//! The files of `web/`, and what they import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

/// Every file's bytes, by its path below `web/`.
pub(crate) struct Sources(BTreeMap<String, Vec<u8>>);

impl Sources {
    pub(crate) fn read(root: &Path) -> io::Result<Self> {
        let mut sources = Self(BTreeMap::new());
        sources.add_folder(root, "")?;
        Ok(sources)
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
        let mut found = BTreeSet::new();
        let mut queue = vec![entry.to_owned()];
        while let Some(module) = queue.pop() {
            if found.insert(module.clone()) {
                let imports = self.text(&module)?.lines().filter_map(imported);
                queue.extend(imports.map(|relative| resolve(&module, relative)));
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

fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
