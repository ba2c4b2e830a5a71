//! Shortens the names that a script declares for itself, which saves an eighth of its compressed size.
//!
//! A name gets one short form throughout the script, so whatever hid another name still does. A name
//! that is used anywhere outside the scopes that declare it may be a global's, and stays as it is.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use tree_sitter::Node;

use crate::syntax::{Fault, Source, children};

const LETTERS: &[u8] = b"etnrisoaculdhpfmgvbywxkjzqETNRISOACULDHPFMGVBYWXKJZQ";
/// The words of the language that are as short as our names get.
const KEYWORDS: [&str; 5] = ["as", "do", "if", "in", "of"];

/// `code` must declare nothing at its top level that others use.
pub(crate) fn shorten(path: &str, code: &str) -> Result<String, Fault> {
    let source = Source::parse(path, code)?;
    let mut uses = Vec::new();
    collect(&source, source.root(), &mut Vec::new(), &mut uses);
    let kept = BTreeSet::from_iter(uses.iter().filter(|it| !it.1).map(|it| source.text(it.0)));
    let mut unused = short_names().filter(|it| !kept.contains(&**it) && !KEYWORDS.contains(&&**it));
    let mut short = BTreeMap::new();
    let (mut tight, mut written) = (String::new(), 0);
    for (node, _) in uses.into_iter().filter(|it| !kept.contains(source.text(it.0))) {
        let name = source.text(node);
        if !short.contains_key(name) {
            short.insert(name, unused.next().ok_or(source.fault(node, "it has too many names"))?);
        }
        // `{ a }` also names a property, and `#a` keeps its sign.
        let (end, sign) = match node.kind() {
            "identifier" => (node.start_byte(), ""),
            "private_property_identifier" => (node.start_byte(), "#"),
            _ => (node.end_byte(), ":"),
        };
        tight.extend([&code[written..end], sign, &short[name]]);
        written = node.end_byte();
    }
    Ok(tight + &code[written..])
}

/// Adds each use of a name within `node`, in order, and whether the script declares it there.
fn collect<'s>(
    source: &'s Source,
    node: Node<'s>,
    in_scope: &mut Vec<&'s str>,
    uses: &mut Vec<(Node<'s>, bool)>,
) {
    match node.kind() {
        "identifier"
        | "shorthand_property_identifier"
        | "shorthand_property_identifier_pattern" => {
            return uses.push((node, in_scope.contains(&source.text(node))));
        }
        "private_property_identifier" => return uses.push((node, true)),
        _ => {}
    }
    let outer = in_scope.len();
    in_scope.extend(declared_in(node).into_iter().flat_map(bound_by).map(|it| source.text(it)));
    children(node).for_each(|child| collect(source, child, in_scope, uses));
    in_scope.truncate(outer);
}

/// The names and patterns whose scope is `node`. To miss one only leaves a name long.
fn declared_in(node: Node) -> Vec<Node> {
    let field = |name| node.child_by_field_name(name);
    match node.kind() {
        "statement_block" | "for_statement" => children(node)
            .filter(|child| child.kind().ends_with("_declaration"))
            .flat_map(|declaration| iter::once(declaration).chain(children(declaration)))
            .filter_map(|part| part.child_by_field_name("name"))
            .collect(),
        "for_in_statement" => Vec::from_iter(field("kind").and(field("left"))),
        // A computed name is outside the scope of its method's parameters.
        _ if field("name").is_some_and(|it| it.kind() == "computed_property_name") => Vec::new(),
        _ => Vec::from_iter(field("parameters").or(field("parameter"))),
    }
}

/// The names that a pattern declares, without those in its defaults and keys.
fn bound_by(pattern: Node) -> Vec<Node> {
    let within = |name| pattern.child_by_field_name(name).map(bound_by).unwrap_or_default();
    match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => vec![pattern],
        "assignment_pattern" | "object_assignment_pattern" => within("left"),
        "pair_pattern" => within("value"),
        "formal_parameters" | "array_pattern" | "object_pattern" | "rest_pattern" => {
            children(pattern).flat_map(bound_by).collect()
        }
        _ => Vec::new(),
    }
}

fn short_names() -> impl Iterator<Item = String> {
    let letters = || LETTERS.iter().map(|&letter| char::from(letter));
    let pairs = letters().flat_map(move |one| letters().map(move |other| format!("{one}{other}")));
    letters().map(String::from).chain(pairs)
}
