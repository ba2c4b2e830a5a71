//! A crate's top-level modules use each other one way only, so there can be no cycle among them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each crate's top-level modules, in order. A module may use only those before it.
const LAYERS: &[(&str, &str)] = &[
    // The command line knows every command, and no command knows it.
    (
        "server/src",
        "supervisor signals runtime metrics secret cause domain ws store cluster live features api options tasks run fuzz",
    ),
    ("bots/src", "engines solve contest duel tournament play cli fuzz"),
    ("bots/client/src", "error wire tls endpoint http liveness client"),
    ("bots/common/src", "arguments fault files format html rules runtime secret terminal scripts"),
    (
        "bots/load/src",
        "headers stages options browser alarms times tally lobbies openings replica timesheet probe run witness chat habits standings arena shared shift socket link seating pair crowd room steady people table clock_check threads timeline cleanup report trial search fuzz",
    ),
];

#[test]
fn each_module_uses_only_those_before_it() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    for (source, order) in LAYERS {
        let breaches = breaches(&project.join(source), order);
        assert!(breaches.is_empty(), "in {source}, whose order is `{order}`: {breaches:#?}");
    }
}

#[test]
fn a_cycle_is_found_however_its_path_is_written() {
    let upwards = [
        ("low/mod.rs", "use crate::high::Thing;"),
        ("low/mod.rs", "use crate::{low::a, high::{b, c}};"),
        ("low/mod.rs", "use {std::fmt, crate::{{high}}};"),
        ("low/mod.rs", "use super::high;"),
        ("low/mod.rs", "use crate::Exported;"),
        ("low/mod.rs", "use crate::Renamed;"),
        ("low/mod.rs", "use crate::*;"),
        ("low/mod.rs", "use crate as root;"),
        ("low/mod.rs", "fn f() { println!(\"{}\", crate::high::f()) }"),
        ("low/mod.rs", "mod inner { use super::super::high; }"),
        ("low/deep.rs", "fn f() -> self::super::super::high::Thing {}"),
        ("low/deep.rs", "use super::{a, super::high};"),
    ];
    let harmless = [
        ("low/mod.rs", "pub(crate) fn f() {} pub(super) use crate::low::high;"),
        ("low/mod.rs", "/// See [`crate::high`].\nconst A: &str = \"crate::high\";"),
        ("low/mod.rs", "mod tests { use super::*; use super::high; }"),
        ("low/deep.rs", "use super::{high, a::{self, high}};"),
    ];
    let found_in = |file: &str, code: &str, order: &str| {
        let source = tempfile::tempdir().unwrap();
        let write = |file, code| fs::write(source.path().join(file), code).unwrap();
        fs::create_dir(source.path().join("low")).unwrap();
        write("lib.rs", "mod low; mod high; pub use high::{Exported, Other as Renamed};");
        write("high.rs", "use crate::low;");
        write(file, code);
        breaches(source.path(), order)
    };
    for (file, code) in upwards {
        assert_eq!(found_in(file, code, "low high").len(), 1, "{code}");
    }
    for (file, code) in harmless {
        assert_eq!(found_in(file, code, "low high"), BTreeSet::new(), "{code}");
    }
    for order in ["high low", "low", "low high gone"] {
        assert_eq!(found_in("low/mod.rs", "", order).len(), 1, "{order}");
    }
}

/// Whatever in the folder `source` goes against `order`.
fn breaches(source: &Path, order: &str) -> BTreeSet<String> {
    let order: Vec<&str> = order.split_whitespace().collect();
    let rank = |module: &str| order.iter().position(|&listed| listed == module);
    let exports = exports(&tokens_of(&source.join("lib.rs")));
    let mut unseen: BTreeSet<&str> = order.iter().copied().collect();
    let mut breaches = BTreeSet::new();

    for file in files_in(source, "rs") {
        let name = file.strip_prefix(source).unwrap().to_str().unwrap();
        let path: Vec<&str> =
            name.trim_end_matches(".rs").split('/').filter(|&part| part != "mod").collect();
        if matches!(path[..], ["lib" | "main"]) {
            continue;
        }
        unseen.remove(path[0]);
        let Some(own_rank) = rank(path[0]) else {
            breaches.insert(format!("`{}` has no place in the order", path[0]));
            continue;
        };
        for used in root_names(&tokens_of(&file), path.len()) {
            let module = exports.get(&used).filter(|_| rank(&used).is_none()).unwrap_or(&used);
            // What the root itself defines may use any module, so it counts as the last of all.
            if rank(module).is_none_or(|rank| rank > own_rank) {
                breaches.insert(format!("{name} uses `{module}`, which does not come before it"));
            }
        }
    }
    breaches.extend(unseen.iter().map(|module| format!("there is no module `{module}`")));
    breaches
}

/// For each name in the root's `use` items, the module that it comes from.
fn exports(root: &[TokenTree]) -> BTreeMap<String, String> {
    let mut exports = BTreeMap::new();
    for item in root.split(|token| is(token, ";")) {
        let Some(start) = item.iter().position(|token| is(token, "use")) else { continue };
        let text = TokenStream::from_iter(item[start + 1..].iter().cloned()).to_string();
        let mut words = text
            .split(|character: char| !character.is_alphanumeric() && character != '_')
            .filter(|word| !["", "self", "crate"].contains(word));
        let module = words.next().unwrap();
        exports.extend(words.map(|name| (name.to_owned(), module.to_owned())));
    }
    exports
}

/// The names in the crate's root that are used by code which lies `depth` modules below it.
fn root_names(tokens: &[TokenTree], depth: usize) -> Vec<String> {
    let mut names = Vec::new();
    let mut rest = tokens;
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            (_, [_name, TokenTree::Group(body), after @ ..]) if is(first, "mod") => {
                names.extend(root_names(&Vec::from_iter(body.stream()), depth + 1));
                after
            }
            (_, [next, ..])
                if (is(first, "crate") || is(first, "super"))
                    && (is(next, ":") || is(next, "as")) =>
            {
                follow(rest, depth, &mut names)
            }
            (TokenTree::Group(group), _) => {
                names.extend(root_names(&Vec::from_iter(group.stream()), depth));
                after
            }
            _ => after,
        };
    }
    names
}

/// Follows a path from `depth` modules below the root, noting the names that it takes from the
/// root. Returns the tokens that it has not read.
fn follow<'a>(path: &'a [TokenTree], depth: usize, names: &mut Vec<String>) -> &'a [TokenTree] {
    let [first, rest @ ..] = path else { return path };
    match first {
        _ if is(first, "crate") => return follow(rest, 0, names),
        _ if is(first, "super") => return follow(rest, depth - 1, names),
        _ if is(first, ":") => return follow(rest, depth, names),
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            for branch in Vec::from_iter(group.stream()).split(|token| is(token, ",")) {
                follow(branch, depth, names);
            }
        }
        _ if depth == 0 => names.push(first.to_string()),
        _ => {}
    }
    rest
}

pub(crate) fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

fn tokens_of(file: &Path) -> Vec<TokenTree> {
    Vec::from_iter(fs::read_to_string(file).unwrap().parse::<TokenStream>().unwrap())
}

pub(crate) fn files_in(folder: &Path, extension: &str) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| if path.is_dir() { files_in(&path, extension) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect()
}
