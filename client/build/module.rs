//! Takes a module apart. Whatever would mean something else in a pack fails the build.

use std::iter;

use tree_sitter::Node;

use crate::syntax::{Fault, Source, children};

/// The one name that a pack adds to the scope of its modules.
pub(crate) const LOADER: &str = "$load";

#[derive(Default)]
pub(crate) struct Module<'a> {
    pub(crate) imports: Vec<(Link, Vec<Renamed<'a>>)>,
    pub(crate) exports: Vec<Renamed<'a>>,
    pub(crate) on_demand: Vec<Link>,
    /// What it names by `new URL('…', import.meta.url)`: workers, WebAssembly and data.
    pub(crate) located: Vec<Link>,
    /// The rest of its code, with its paths made right for a file in `packs/`.
    pub(crate) body: String,
}

/// `a as b` in a list of imports or exports. A plain `a` is `a as a`.
pub(crate) type Renamed<'a> = (&'a str, &'a str);

/// A file's path below `web/`, and the start of a fault about the line that names it.
pub(crate) struct Link {
    pub(crate) path: String,
    pub(crate) place: Fault,
}

/// Where a file is served. For a module, that is the pack that runs it.
pub(crate) fn served(path: &str) -> String {
    if path.ends_with(".js") { format!("packs/{}", path.replace('/', "-")) } else { path.into() }
}

impl<'a> Module<'a> {
    pub(crate) fn parse(path: &'a str, text: &'a str) -> Result<Self, Fault> {
        let source = Source::parse(path, text)?;
        let mut module = Self::default();
        module.body = source.minify(|node| {
            module.take(&source, node).ok_or_else(|| source.fault(node, "this cannot be packed"))
        })?;
        Ok(module)
    }

    /// Notes what `node` imports or exports, and gives the text, if any, that takes its place.
    /// The outer `None` refuses it.
    fn take(&mut self, source: &Source<'a>, node: Node) -> Option<Option<String>> {
        let field = |name| node.child_by_field_name(name);
        let is = |name, text| field(name).is_some_and(|it| source.text(it) == text);
        let arguments = || Vec::from_iter(field("arguments").into_iter().flat_map(parts));
        Some(match node.kind() {
            "import_statement" | "export_statement" if node.parent()? != source.root() => {
                return None;
            }
            "import_statement" => {
                let names = parts(node).filter(|part| part.kind() != "string");
                let names =
                    names.map(|clause| names_in(source, clause)).collect::<Option<Vec<_>>>()?;
                self.imports.push((link(source, field("source")?)?, names.concat()));
                Some(";".into())
            }
            "export_statement"
                if children(node).any(|it| matches!(it.kind(), "default" | "from")) =>
            {
                return None;
            }
            "export_statement" if field("declaration").is_some() => {
                let names = constants(source, field("declaration")?)?;
                self.exports.extend(names.into_iter().map(|name| (name, name)));
                None
            }
            "export_statement" => {
                let declared = parts(source.root()).filter_map(|it| constants(source, it));
                let declared = Vec::from_iter(declared.flatten());
                for names in names_in(source, parts(node).next()?)? {
                    self.exports.push(Some(names).filter(|(name, _)| declared.contains(name))?);
                }
                Some(";".into())
            }
            "export" => Some(String::new()),
            // One word for both compresses better, and ESLint keeps constants from being assigned to.
            "const" => Some("let".into()),
            "call_expression" if is("function", "import") => {
                let [path] = arguments()[..] else { return None };
                self.on_demand.push(link(source, path).filter(|it| it.path.ends_with(".js"))?);
                let pack = served(&self.on_demand.last()?.path);
                Some(format!("import('../{pack}').then(pack=>pack.default)"))
            }
            "new_expression" if is("constructor", "URL") => match arguments()[..] {
                [path, base] if source.text(base) == "import.meta.url" => {
                    self.located.push(link(source, path)?);
                    Some(format!(
                        "new URL('../{}',import.meta.url)",
                        served(&self.located.last()?.path)
                    ))
                }
                _ => None,
            },
            "await" if !iter::successors(Some(node), Node::parent).any(is_async) => return None,
            "import" => return None,
            _ if source.text(node) == LOADER => return None,
            _ => None,
        })
    }
}

/// The children that are neither punctuation, keywords nor comments.
fn parts(node: Node) -> impl Iterator<Item = Node> {
    children(node).filter(|child| child.is_named() && !child.is_extra())
}

fn is_async(node: Node) -> bool {
    children(node).any(|child| child.kind() == "async")
}

/// What a clause of an `import` or `export` statement lists.
fn names_in<'a>(source: &Source<'a>, node: Node) -> Option<Vec<Renamed<'a>>> {
    match node.kind() {
        "identifier" => Some(vec![("default", source.text(node))]),
        "import_specifier" | "export_specifier" => {
            let field = |name| node.child_by_field_name(name).map(|it| source.text(it));
            Some(vec![(field("name")?, field("alias").or(field("name"))?)])
        }
        "import_clause" | "named_imports" | "export_clause" => Some(
            parts(node).map(|part| names_in(source, part)).collect::<Option<Vec<_>>>()?.concat(),
        ),
        _ => None,
    }
}

/// The names that a statement declares, unless it could change them: an importer gets a copy.
/// ESLint keeps functions and classes from being assigned to.
fn constants<'a>(source: &Source<'a>, node: Node) -> Option<Vec<&'a str>> {
    let name = |node: Node| {
        let name = node.child_by_field_name("name").filter(|name| name.kind() == "identifier");
        name.map(|name| source.text(name))
    };
    match node.child(0)?.kind() {
        "const" => parts(node).map(name).collect(),
        _ => Some(vec![name(node)?]),
    }
}

/// Only a plain relative path within `web/` is one.
fn link(source: &Source, string: Node) -> Option<Link> {
    let string = Some(string).filter(|node| node.kind() == "string")?;
    let relative = source.text(string).trim_matches(['\'', '"']);
    let mut path: Vec<&str> = source.path.split('/').collect();
    path.pop();
    for step in relative.split('/') {
        match step {
            "" => return None,
            "." => {}
            ".." => drop(path.pop()?),
            name => path.push(name),
        }
    }
    Some(Link { path: path.join("/"), place: source.fault(string, "") })
}
