//! Reads a script or a stylesheet, and writes it again without its comments and spare spaces.
//!
//! `oxc` and `swc` would save a little more, but they are whole compilers that every `cargo run`
//! would have to build, and `oxc` needs a newer Rust than ours.

use std::iter;

use tree_sitter::{Node, Parser, Tree};

/// What is wrong with a source, beginning with its file and line.
pub(crate) type Fault = String;

pub(crate) struct Source<'a> {
    pub(crate) path: &'a str,
    text: &'a str,
    tree: Tree,
}

impl<'a> Source<'a> {
    pub(crate) fn parse(path: &'a str, text: &'a str) -> Result<Self, Fault> {
        let is_css = path.ends_with(".css");
        let language =
            if is_css { tree_sitter_css::LANGUAGE } else { tree_sitter_javascript::LANGUAGE };
        let mut parser = Parser::new();
        let tree =
            parser.set_language(&language.into()).ok().and_then(|()| parser.parse(text, None));
        let source = Self { path, text, tree: tree.ok_or("the grammar does not fit tree-sitter")? };
        let faulty =
            iter::successors(Some(source.root()), |node| children(*node).find(Node::has_error));
        match faulty.last().filter(Node::has_error) {
            Some(node) => Err(source.fault(node, "the build cannot read this")),
            None => Ok(source),
        }
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub(crate) fn text(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    pub(crate) fn fault(&self, node: Node, problem: &str) -> Fault {
        format!("client/web/{}:{}: {problem}", self.path, node.start_position().row + 1)
    }

    /// `rewrite` sees every node before its parts, and may give other text for it.
    pub(crate) fn minify(
        &self,
        mut rewrite: impl FnMut(Node) -> Result<Option<String>, Fault>,
    ) -> Result<String, Fault> {
        let kept_gap = if self.path.ends_with(".css") { style_gap } else { script_gap };
        let (mut tight, mut written, mut queue) = (String::new(), 0, vec![self.root()]);
        // Whether `tight` ends in a separator that a closing brace would make spare.
        let mut ends_in_separator = false;
        while let Some(node) = queue.pop() {
            let text = match rewrite(node)? {
                Some(text) => text,
                None if node.kind() == "comment" => String::new(),
                None if self.is_whole(node) => self.text(node).into(),
                None => {
                    queue.extend(children(node).rev());
                    continue;
                }
            };
            if !text.is_empty() {
                if ends_in_separator && text == "}" {
                    tight.pop();
                }
                ends_in_separator = matches!(node.kind(), ";" | ",")
                    && node.parent().is_some_and(|it| it.kind() != "empty_statement");
                let gap = &self.text[written..node.start_byte()];
                tight += if gap.is_empty() { "" } else { kept_gap(&tight, gap, &text) };
                tight += &text;
                written = node.end_byte();
            }
        }
        Ok(tight)
    }

    /// Whether it has text that is in none of its parts, as `12px` has beside its unit.
    fn is_whole(&self, node: Node) -> bool {
        let starts = children(node).map(|part| part.start_byte()).chain([node.end_byte()]);
        let ends = iter::once(node.start_byte()).chain(children(node).map(|part| part.end_byte()));
        let mut between = ends.zip(starts).map(|(end, start)| &self.text[end..start]);
        node.child_count() == 0
            || matches!(node.kind(), "string" | "string_value" | "regex")
            || between.any(|text| !text.trim().is_empty())
    }
}

/// A script or a stylesheet that is no module, and so can name no other file.
pub(crate) fn minify(path: &str, text: &str) -> Result<String, Fault> {
    let source = Source::parse(path, text)?;
    source.minify(|node| match node.kind() {
        "import" | "import_statement" | "js_comment" => {
            Err(source.fault(node, "this cannot be packed"))
        }
        "function_name" if source.text(node).eq_ignore_ascii_case("url") => {
            Err(source.fault(node, "a stylesheet cannot name another file"))
        }
        _ => Ok(None),
    })
}

pub(crate) fn children(node: Node) -> impl DoubleEndedIterator<Item = Node> {
    Vec::from_iter(node.children(&mut node.walk())).into_iter()
}

/// What must stay of the spaces and comments between two pieces of code.
fn script_gap(before: &str, gap: &str, after: &str) -> &'static str {
    let is_word = |it: char| it.is_alphanumeric() || !it.is_ascii() || "_$\\".contains(it);
    let is_open = before.is_empty() || before.ends_with(['{', '(', '[', ',', ';', ':', '=', '?']);
    // A line break can end a statement.
    if gap.contains('\n') && !is_open && !after.starts_with([')', ']', '}']) {
        return "\n";
    }
    let would_join = (before.ends_with(|it| is_word(it) || it == '/')
        && after.starts_with(is_word))
        || (before.ends_with(|it: char| it.is_ascii_digit()) && after.starts_with('.'))
        || ['+', '-', '/']
            .into_iter()
            .any(|sign| before.ends_with(sign) && after.starts_with(sign));
    if would_join { " " } else { "" }
}

fn style_gap(before: &str, gap: &str, after: &str) -> &'static str {
    let is_spare = before.ends_with(['{', '}', ';', ',', ':']) || after.starts_with(['{', '}']);
    // Within a selector, a comment is no space.
    let is_comment = gap.starts_with("/*") && gap.ends_with("*/");
    if is_spare || before.is_empty() {
        ""
    } else if is_comment {
        "/**/"
    } else {
        " "
    }
}
