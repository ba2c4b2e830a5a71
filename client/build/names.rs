//! Shortens the names that a script declares for itself, which saves a sixth of its compressed size.
//!
//! Each scope takes the first short names that hide nothing it uses, so functions come out alike.
//! A name that is used anywhere outside the scopes that declare it may be a global's, and stays as it is.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use std::ops::Range;

use tree_sitter::Node;

use crate::syntax::{Fault, Source, children};

const LETTERS: &[u8] = b"etnrisoaculdhpfmgvbywxkjzqETNRISOACULDHPFMGVBYWXKJZQ";
/// The outermost scope starts at the capitals, and so leaves the same letters free in every script.
const FIRST_CAPITAL: usize = 26;
/// The words of the language that are as short as our names get.
const KEYWORDS: [&str; 5] = ["as", "do", "if", "in", "of"];
/// The scope that stands for that of all `#private` names.
const PRIVATE: usize = 0;

#[derive(Default)]
struct Scope<'s> {
    names: Vec<&'s str>,
    /// Those of the script's uses that lie within it.
    uses: Range<usize>,
    is_outermost: bool,
    /// The scope of the parameters whose body this is. It may not declare one of them again.
    head: Option<usize>,
}

struct Names<'s> {
    source: &'s Source<'s>,
    /// Outer ones come first.
    scopes: Vec<Scope<'s>>,
    /// Each use of a name, in order, with the scope that declares it.
    uses: Vec<(Node<'s>, Option<usize>)>,
    kept: BTreeSet<&'s str>,
}

/// `code` must declare nothing at its top level that others use.
pub(crate) fn shorten(path: &str, code: &str) -> Result<String, Fault> {
    let source = Source::parse(path, code)?;
    let (scopes, uses, kept) = (vec![Scope::default()], Vec::new(), BTreeSet::new());
    let mut names = Names { source: &source, scopes, uses, kept };
    names.collect(source.root(), &[], None);
    let short = names.choose().ok_or(source.fault(source.root(), "it has too many names"))?;
    let (mut tight, mut written) = (String::new(), 0);
    for &(node, scope) in &names.uses {
        let Some(name) = scope.and_then(|it| short.get(&(it, source.text(node)))) else { continue };
        // `{ a }` also names a property, and `#a` keeps its sign.
        let (end, sign) = match node.kind() {
            "identifier" => (node.start_byte(), ""),
            "private_property_identifier" => (node.start_byte(), "#"),
            _ => (node.end_byte(), ":"),
        };
        tight.extend([&code[written..end], sign, name]);
        written = node.end_byte();
    }
    Ok(tight + &code[written..])
}

impl<'s> Names<'s> {
    /// `around` is the scopes that `node` lies in, and `head` that of its parent, if it has one.
    fn collect(&mut self, node: Node<'s>, around: &[usize], head: Option<usize>) {
        let source = self.source;
        let text = source.text(node);
        match node.kind() {
            "identifier"
            | "shorthand_property_identifier"
            | "shorthand_property_identifier_pattern" => {
                let scope = around.iter().rev().find(|&&it| self.scopes[it].names.contains(&text));
                self.kept.extend(scope.is_none().then_some(text));
                return self.uses.push((node, scope.copied()));
            }
            "private_property_identifier" => {
                self.scopes[PRIVATE].names.push(text);
                return self.uses.push((node, Some(PRIVATE)));
            }
            // A `var` reaches beyond its block.
            "variable_declaration" => {
                let names = children(node).filter_map(|it| it.child_by_field_name("name"));
                self.kept.extend(names.flat_map(bound_by).map(|it| source.text(it)));
            }
            _ => {}
        }
        let declared = declared_in(node).into_iter().flat_map(bound_by);
        let names = Vec::from_iter(declared.map(|it| source.text(it)));
        if names.is_empty() {
            return children(node).for_each(|child| self.collect(child, around, None));
        }
        let (own, first) = (self.scopes.len(), self.uses.len());
        let head = head.filter(|_| node.kind() == "statement_block");
        self.scopes.push(Scope { names, uses: 0..0, is_outermost: around.is_empty(), head });
        let within = [around, &[own]].concat();
        for child in children(node) {
            // A function's name is outside the scope of its parameters.
            let is_name = node.child_by_field_name("name") == Some(child);
            self.collect(child, if is_name { around } else { &within }, Some(own));
        }
        self.scopes[own].uses = first..self.uses.len();
    }

    /// The short form of each name in each scope.
    fn choose(&self) -> Option<BTreeMap<(usize, &'s str), String>> {
        let mut short = BTreeMap::new();
        for (index, scope) in self.scopes.iter().enumerate() {
            let used = self.uses[scope.uses.clone()].iter();
            let used = used.filter_map(|&(node, from)| Some((from?, self.source.text(node))));
            let of_head = |head: usize| self.scopes[head].names.iter().map(move |&it| (head, it));
            let visible =
                used.filter(|it| it.0 != PRIVATE).chain(scope.head.into_iter().flat_map(of_head));
            let taken: BTreeSet<String> =
                visible.filter_map(|it| short.get(&it).cloned()).collect();
            let is_free = |it: &String| {
                !taken.contains(it) && !self.kept.contains(&**it) && !KEYWORDS.contains(&&**it)
            };
            let skipped = if scope.is_outermost { FIRST_CAPITAL } else { 0 };
            let mut free = short_names().skip(skipped).filter(is_free);
            for &name in &scope.names {
                if !self.kept.contains(name) && !short.contains_key(&(index, name)) {
                    short.insert((index, name), free.next()?);
                }
            }
        }
        Some(short)
    }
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
