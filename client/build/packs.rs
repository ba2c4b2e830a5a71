//! Joins modules into a few files. Sent one by one, their headers and their separate compression
//! would double the bytes of a page.
//!
//! One pack holds the modules that most pages share. Each entry, which is a page, a worker or a
//! module that is loaded on demand, has a pack with the rest of what it needs. A module is a
//! function that returns a list of its exports. It runs once, when first imported, however many packs hold it.

use std::collections::{BTreeMap, BTreeSet};

use crate::module::{LOADER, Link, Module, Renamed, served};
use crate::names::shorten;
use crate::syntax::Fault;

/// Contents by their paths below `web/`.
pub(crate) type Files = BTreeMap<String, Vec<u8>>;

pub(crate) const SHARED: &str = "packs/shared.js";

pub(crate) struct Packer<'a> {
    modules: BTreeMap<&'a str, Module<'a>>,
    shared: BTreeSet<String>,
    pub(crate) packs: Files,
}

impl<'a> Packer<'a> {
    /// Reads every script, and makes the shared pack of all that `common` imports.
    pub(crate) fn new(sources: &'a Files, common: &str) -> Result<Self, Fault> {
        let mut modules = BTreeMap::new();
        for (path, bytes) in sources.iter().filter(|(path, _)| path.ends_with(".js")) {
            modules.insert(path.as_str(), Module::parse(path, text(path, bytes)?)?);
        }
        let mut links = modules.values().flat_map(|it| it.on_demand.iter().chain(&it.located));
        if let Some(Link { path, place }) = links.find(|link| !sources.contains_key(&link.path)) {
            return Err(format!("{place}{path} does not exist"));
        }
        let mut packer = Self { modules, shared: BTreeSet::new(), packs: Files::new() };
        packer.shared = packer.imported_by(common)?;
        packer.packs.insert(SHARED.into(), packer.join(packer.shared.iter())?.into());
        Ok(packer)
    }

    /// Makes the pack of `entry`, and of all that it may load. Gives the files that it cannot do
    /// without, which are all but those that it loads on demand.
    pub(crate) fn pack(&mut self, entry: &str, shares: bool) -> Result<BTreeSet<String>, Fault> {
        let modules = self.imported_by(entry)?;
        let mut needs = BTreeSet::from([served(entry)]);
        let code = if shares {
            needs.insert(SHARED.into());
            format!("import'../{SHARED}';{}", self.join(modules.difference(&self.shared))?)
        } else {
            self.join(modules.iter())?
        };
        let exports = self.modules[entry].exports.iter().enumerate();
        let exports: String =
            exports.map(|(place, (_, name))| format!("{name}:all[{place}],")).collect();
        let number = self.number(entry);
        let code = format!("{code}const all={LOADER}({number});export default{{{exports}}};\n");
        self.packs.insert(served(entry), code.into());

        let linked = |links: for<'m> fn(&'m Module) -> &'m [Link]| {
            let links = modules.iter().flat_map(|module| links(&self.modules[module.as_str()]));
            Vec::from_iter(links.map(|link| link.path.clone()).filter(|path| path != entry))
        };
        let (located, on_demand) = (linked(|it| &it.located), linked(|it| &it.on_demand));
        for path in located {
            needs.extend(if path.ends_with(".js") {
                self.pack(&path, false)?
            } else {
                [path].into()
            });
        }
        for path in on_demand {
            if !self.packs.contains_key(&served(&path)) {
                self.pack(&path, true)?;
            }
        }
        Ok(needs)
    }

    /// The module and all that it imports, directly or not.
    fn imported_by(&self, entry: &str) -> Result<BTreeSet<String>, Fault> {
        let mut found = BTreeSet::new();
        self.collect(&[entry], &mut found).map(|()| found)
    }

    /// Adds the last of `chain`, which is the imports that led to it, and all that it imports.
    fn collect(&self, chain: &[&str], found: &mut BTreeSet<String>) -> Result<(), Fault> {
        let path = chain[chain.len() - 1];
        let module = self.modules.get(path).ok_or(format!("client/web/{path} is no module"))?;
        for (Link { path, place }, names) in &module.imports {
            let from = self.modules.get(&**path).ok_or(format!("{place}{path} is no module"))?;
            let lacks = |(name, _): &&Renamed| from.exports.iter().all(|it| it.1 != *name);
            if let Some((name, _)) = names.iter().find(lacks) {
                return Err(format!("{place}{path} does not export `{name}`"));
            } else if chain.contains(&path.as_str()) {
                return Err(format!("{place}imports form a cycle: {chain:?}, then {path}"));
            } else if !found.contains(path) {
                self.collect(&[chain, &[path]].concat(), found)?;
            }
        }
        found.insert(path.into());
        Ok(())
    }

    fn join<'p>(&self, paths: impl Iterator<Item = &'p String>) -> Result<String, Fault> {
        let mut code = format!(
            "const {LOADER}=(self.{LOADER}??=n=>{LOADER}[n]=\
            typeof {LOADER}[n]=='function'?{LOADER}[n]():{LOADER}[n]);\n"
        );
        for path in paths {
            let Module { imports, exports, body, .. } = &self.modules[path.as_str()];
            let mut function = format!("{LOADER}[{}]??=()=>{{", self.number(path));
            for (from, names) in imports {
                let offered = &self.modules[from.path.as_str()].exports;
                let field = |(public, name): &Renamed| {
                    let place = offered.iter().take_while(|it| it.1 != *public).count();
                    format!("{place}:{name}")
                };
                let fields = Vec::from_iter(names.iter().map(field)).join(",");
                function += &format!("let{{{fields}}}={LOADER}({});", self.number(&from.path));
            }
            let exports = Vec::from_iter(exports.iter().map(|(name, _)| *name)).join(",");
            function += &format!("{}\nreturn[{exports}]}};\n", body.trim_start_matches(';'));
            code += &shorten(path, &function)?;
        }
        Ok(code)
    }

    /// What packs call a module.
    fn number(&self, module: &str) -> usize {
        self.modules.keys().take_while(|path| **path < module).count()
    }
}

pub(crate) fn text<'a>(path: &str, bytes: &'a [u8]) -> Result<&'a str, Fault> {
    str::from_utf8(bytes).map_err(|error| format!("client/web/{path}: {error}"))
}
