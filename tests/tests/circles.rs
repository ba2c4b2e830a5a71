//! No source files use each other in a circle.
//!
//! A Rust file uses another if it names something that is defined there, by whatever path. Declaring
//! a module and exporting its names are no use of it. A script uses each file that it imports.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

use crate::layers::{files_in, is};

type Uses = BTreeMap<PathBuf, BTreeSet<PathBuf>>;
type Names = Vec<String>;

const DEFINING: [&str; 8] = ["struct", "enum", "trait", "fn", "const", "static", "type", "!"];

#[test]
fn no_rust_files_use_each_other_in_a_circle() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let bots = ["bots/src", "bots/client/src", "bots/common/src", "bots/load/src"];
    for source in ["protocol/src", "engine/src", "client/build", "server/src"].iter().chain(&bots) {
        let uses = rust_uses(&project.join(source));
        assert!(uses.values().any(|used| !used.is_empty()), "nothing was found in {source}");
        assert_eq!(in_circles(&uses), Uses::new());
    }
}

#[test]
fn no_scripts_use_each_other_in_a_circle() {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("../client/web");
    let uses = script_uses(&web.canonicalize().unwrap());
    assert!(uses.values().any(|used| !used.is_empty()));
    assert_eq!(in_circles(&uses), Uses::new());
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let count_with = |file: &str, code: &str| {
        let source = tempfile::tempdir().unwrap();
        let folder = source.path().canonicalize().unwrap();
        fs::create_dir(folder.join("part")).unwrap();
        for (file, code) in [
            ("lib.rs", "mod part; pub use part::High as Top;"),
            ("part/mod.rs", "mod high; mod low; pub use self::{high::High, low::Low};"),
            ("part/high.rs", "pub struct High(super::Low);"),
            ("part/low.rs", "pub struct Low;"),
            ("high.js", "import { low } from './part/low.js';"),
            ("part/low.js", ""),
        ] {
            fs::write(folder.join(file), code).unwrap();
        }
        let before = fs::read_to_string(folder.join(file)).unwrap();
        fs::write(folder.join(file), before + code).unwrap();
        in_circles(&rust_uses(&folder)).len() + in_circles(&script_uses(&folder)).len()
    };
    for (file, code, count) in [
        ("part/low.rs", "use super::High;", 2),
        ("part/low.rs", "use crate::{part::{self, high}}; fn f(_: high::High) {}", 2),
        ("part/low.rs", "fn f() { println!(\"{}\", crate::Top::new()) }", 2),
        ("part/low.rs", "use super::high::*;", 2),
        ("part/low.rs", "/// See [`super::High`].\n#[cfg(test)] mod tests { use crate::Top; }", 0),
        ("part/mod.rs", "pub fn both(_: High, _: Low) {}", 0),
        ("part/low.js", "/** @import { High } from '../high.js' */", 2),
        ("part/low.js", "await import('../high.js');", 2),
    ] {
        assert_eq!(count_with(file, code), count, "{code}");
    }
}

/// The files that lead back to themselves, each with its next steps on the way.
fn in_circles(uses: &Uses) -> Uses {
    let leads_to = |from: &PathBuf, to: &PathBuf| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![from]);
        while let Some(file) = next.pop() {
            next.extend(uses.get(file).into_iter().flatten().filter(|&it| seen.insert(it)));
        }
        seen.contains(to)
    };
    let circling = uses.iter().filter(|(file, _)| leads_to(file, file));
    circling
        .map(|(file, used)| {
            (file.clone(), used.iter().filter(|it| leads_to(it, file)).cloned().collect())
        })
        .collect()
}

fn script_uses(folder: &Path) -> Uses {
    let imports = |file: PathBuf| {
        let text = fs::read_to_string(&file).unwrap();
        let starts = ["from '", "import '", "import('"].map(|it| text.split(it).skip(1));
        let paths = starts.into_iter().flatten().filter_map(|rest| rest.split('\'').next());
        let used = paths.filter_map(|path| file.with_file_name(path).canonicalize().ok()).collect();
        (file, used)
    };
    files_in(folder, "js").into_iter().map(imports).collect()
}

#[derive(Default)]
struct Module {
    file: PathBuf,
    defines: BTreeSet<String>,
    imports: BTreeMap<String, Names>,
    mentions: Vec<Names>,
}

fn rust_uses(source: &Path) -> Uses {
    let mut modules = BTreeMap::new();
    for file in files_in(source, "rs") {
        let name = file.strip_prefix(source).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let path = Names::from_iter(parts.filter(|it| !["mod", "lib", "main"].contains(&&**it)));
        let is_binary = name == Path::new("main") && source.join("lib.rs").exists();
        if !is_binary && !path.contains(&"tests".into()) {
            let tokens = fs::read_to_string(&file).unwrap().parse::<TokenStream>().unwrap();
            let mut module = Module { file, ..Module::default() };
            module.read(&Vec::from_iter(tokens));
            modules.insert(path, module);
        }
    }
    let used_by = |(path, module): (&Names, &Module)| {
        let used = module.mentions.iter().filter_map(|it| definer(&modules, path, it, 0));
        (module.file.clone(), used.filter(|&it| *it != module.file).cloned().collect())
    };
    modules.iter().map(used_by).collect()
}

/// The file that defines what `path` names in the module `at`. `hops` counts the imports followed.
fn definer<'a>(
    modules: &'a BTreeMap<Names, Module>,
    at: &[String],
    path: &[String],
    hops: usize,
) -> Option<&'a PathBuf> {
    let ((name, rest), module) = (path.split_first()?, modules.get(at)?);
    let child = [at, &path[..1]].concat();
    match (name.as_str(), module.imports.get(name)) {
        ("crate", _) => definer(modules, &[], rest, hops),
        ("super", _) => definer(modules, at.split_last()?.1, rest, hops),
        ("self", _) => definer(modules, at, rest, hops),
        _ if !rest.is_empty() && modules.contains_key(&child) => {
            definer(modules, &child, rest, hops)
        }
        (_, Some(import)) if hops < 9 => definer(modules, at, &[import, rest].concat(), hops + 1),
        _ => (name == "*" || module.defines.contains(name)).then_some(&module.file),
    }
}

impl Module {
    fn read(&mut self, mut tokens: &[TokenTree]) {
        let (mut path, mut before, mut is_public) = (Names::new(), String::new(), false);
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            match (token, rest) {
                (_, [name, _, rest @ ..]) if is(token, "mod") && is(name, "tests") => tokens = rest,
                _ if is(token, "use") && rest.first().is_some_and(|next| !is(next, "<")) => {
                    let end = rest.iter().position(|it| is(it, ";")).unwrap();
                    self.import(Names::new(), &rest[..end], is_public);
                    tokens = &rest[end..];
                }
                (TokenTree::Group(group), _) => self.read(&Vec::from_iter(group.stream())),
                (TokenTree::Ident(name), _) if before != "." => {
                    if DEFINING.contains(&before.as_str()) {
                        self.defines.insert(name.to_string());
                    }
                    path.push(name.to_string());
                    if !matches!(rest, [a, b, ..] if is(a, ":") && is(b, ":")) {
                        self.mentions.push(std::mem::take(&mut path));
                    }
                }
                _ if !is(token, ":") => path.clear(),
                _ => {}
            }
            if !matches!(token, TokenTree::Group(_)) {
                (before, is_public) = (token.to_string(), is(token, "pub"));
            }
        }
    }

    /// Reads one branch of a `use`, which follows `path`.
    fn import(&mut self, mut path: Names, branch: &[TokenTree], is_public: bool) {
        let Some(last) = branch.last() else { return };
        for token in branch.iter().take_while(|it| !is(it, "as")).filter(|it| !is(it, ":")) {
            if let TokenTree::Group(group) = token {
                let branches = Vec::from_iter(group.stream());
                let branches = branches.split(|it| is(it, ","));
                return branches.for_each(|branch| self.import(path.clone(), branch, is_public));
            }
            path.push(token.to_string());
        }
        path.pop_if(|it| it == "self");
        let name = if is(last, "self") { path.last().unwrap().clone() } else { last.to_string() };
        if !is_public {
            self.mentions.push(path.clone());
        }
        if name != "*" {
            self.imports.insert(name, path);
        }
    }
}
