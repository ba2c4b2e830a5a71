//! Joins modules into a few files. Sent one by one, their headers and their separate compression
//! would double the bytes of a page.
//!
//! Modules that the same pages need form one pack, so no page loads a module that it does not use,
//! and no module is in two packs. In its pack a module is a function that returns its exports.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use crate::script::{Script, loaded_on_demand, located, resolve};
use crate::sources::Sources;

/// A pack's source, by its path below `web/`.
pub(crate) type Packs = BTreeMap<String, String>;

/// The packs for these entry modules, and for all that they load on demand.
pub(crate) fn pack(sources: &Sources, mut entries: Vec<String>) -> io::Result<Packs> {
    // Every module comes after those that it imports.
    let mut order = Vec::new();
    let mut users = BTreeMap::<String, BTreeSet<String>>::new();
    while let Some(entry) = entries.pop() {
        let mut needed = Vec::new();
        collect(sources, &entry, &mut Vec::new(), &mut needed)?;
        for module in needed {
            if !users.contains_key(&module) {
                let on_demand = loaded_on_demand(sources.text(&module)?);
                entries.extend(on_demand.map(|relative| resolve(&module, relative)));
                order.push(module.clone());
            }
            users.entry(module).or_default().insert(entry.clone());
        }
    }

    let mut groups = BTreeMap::<_, Vec<&str>>::new();
    for module in &order {
        groups.entry(&users[module]).or_default().push(module);
    }
    // A pack is named after its last module, which for an entry's own pack is the entry.
    let named = || groups.values().filter_map(|group| Some((pack_of_entry(group.last()?), group)));
    let homes: BTreeMap<&str, String> = named()
        .flat_map(|(pack, group)| group.iter().map(move |module| (*module, pack.clone())))
        .collect();
    named().map(|(pack, group)| Ok((pack, join(sources, group, &homes)?))).collect()
}

/// The path of the pack that runs this entry module.
pub(crate) fn pack_of_entry(module: &str) -> String {
    format!("packs/{}", module.replace('/', "-"))
}

/// Adds `module` to `needed`, after all that it imports. `chain` is the imports that led to it.
fn collect(
    sources: &Sources,
    module: &str,
    chain: &mut Vec<String>,
    needed: &mut Vec<String>,
) -> io::Result<()> {
    if is_generated(module) || needed.iter().any(|known| known == module) {
        return Ok(());
    }
    if chain.iter().any(|importer| importer == module) {
        return Err(io::Error::other(format!("imports form a cycle: {chain:?}, then {module}")));
    }
    chain.push(module.to_owned());
    for import in Script::parse(module, sources.text(module)?)?.imports {
        collect(sources, &import.from, chain, needed)?;
    }
    needed.extend(chain.pop());
    Ok(())
}

fn join(sources: &Sources, modules: &[&str], homes: &BTreeMap<&str, String>) -> io::Result<String> {
    let mut imports = BTreeSet::new();
    let mut code = String::new();
    for module in modules {
        let Script { imports: wanted, exports, body } =
            Script::parse(module, sources.text(module)?)?;
        code += &format!("export const {} = (() => {{\n", variable(module));
        for import in wanted {
            let from = variable(&import.from);
            if is_generated(&import.from) {
                imports.insert(format!("import * as {from} from '../{}';\n", import.from));
            } else if !modules.contains(&import.from.as_str()) {
                imports.insert(format!(
                    "import {{ {from} }} from '../{}';\n",
                    homes[import.from.as_str()]
                ));
            }
            code += &format!("const {{{}}} = {from};\n", import.names.replace(" as ", ": "));
        }
        code += &relocated(module, &body, homes);
        code += &format!("return {{ {} }};\n}})();\n", exports.join(", "));
    }
    Ok(String::from_iter(imports) + &code)
}

/// The body of `module`, with its paths made right for a file in `packs/`.
fn relocated(module: &str, body: &str, homes: &BTreeMap<&str, String>) -> String {
    let mut moved = body.to_owned();
    for relative in located(body) {
        let path = resolve(module, relative);
        moved = moved.replace(&format!("new URL('{relative}'"), &format!("new URL('../{path}'"));
    }
    for relative in loaded_on_demand(body) {
        let path = resolve(module, relative);
        let load = format!(
            "import('../{}').then((pack) => pack.{})",
            homes[path.as_str()],
            variable(&path)
        );
        moved = moved.replace(&format!("import('{relative}')"), &load);
    }
    moved
}

/// The name under which a pack holds a module's exports.
fn variable(module: &str) -> String {
    format!("${}", module.trim_end_matches(".js").replace(['/', '-'], "_"))
}

/// What `wasm-bindgen` wrote is served as a file of its own.
fn is_generated(module: &str) -> bool {
    module.starts_with("wasm/")
}
