//! Reads the few forms in which our scripts name other files, and offer names to them.
//!
//! It reads lines, not syntax. That is safe because ESLint lets no string in `web/` span lines, and
//! a form that it does not know fails the build.

use std::io;

/// A module, taken apart.
pub(crate) struct Script<'a> {
    pub(crate) imports: Vec<Import<'a>>,
    pub(crate) exports: Vec<&'a str>,
    /// The rest, with no `import` statement and no `export` keyword.
    pub(crate) body: String,
}

pub(crate) struct Import<'a> {
    /// What stands between the braces, which is nothing if the module is imported for its effects.
    pub(crate) names: &'a str,
    pub(crate) from: String,
}

impl<'a> Script<'a> {
    /// `source` has no comments or indentation, and its imports come first.
    pub(crate) fn parse(path: &str, source: &'a str) -> io::Result<Self> {
        let unknown = |text: &str| {
            io::Error::other(format!("web/{path}: the build cannot pack `{}`", text.trim()))
        };
        let mut script = Self { imports: Vec::new(), exports: Vec::new(), body: String::new() };
        let mut rest = source;
        while rest.starts_with("import ") {
            let (statement, after) = rest.split_once(";\n").ok_or_else(|| unknown(rest))?;
            script.imports.push(Import::parse(path, statement).ok_or_else(|| unknown(statement))?);
            rest = after;
        }
        for line in rest.split_inclusive('\n') {
            let declaration = line.strip_prefix("export ");
            if let Some(declaration) = declaration {
                script.exports.push(declared_name(declaration).ok_or_else(|| unknown(line))?);
            } else if line.starts_with("import ") {
                return Err(unknown(line));
            }
            script.body += declaration.unwrap_or(line);
        }
        Ok(script)
    }
}

impl<'a> Import<'a> {
    fn parse(importer: &str, statement: &'a str) -> Option<Self> {
        let (clause, relative) = statement.strip_suffix('\'')?.split_once('\'')?;
        let names = match clause {
            "import " => "",
            _ => clause.strip_prefix("import {")?.strip_suffix("} from ")?,
        };
        Some(Self { names, from: resolve(importer, relative) })
    }
}

/// `let` is left out, because an importer would not see it change.
fn declared_name(declaration: &str) -> Option<&str> {
    let keywords = ["function ", "async function ", "const ", "class "];
    let rest = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    rest.split([' ', '(']).next().filter(|name| name.starts_with(char::is_alphabetic))
}

/// The path in each `import('…')`, except in a JSDoc type such as `import('…').Name`.
pub(crate) fn loaded_on_demand(source: &str) -> impl Iterator<Item = &str> {
    let is_type = |after: &str| {
        after.strip_prefix(").").is_some_and(|name| name.starts_with(char::is_uppercase))
    };
    quoted_after(source, "import('")
        .filter_map(move |(path, after)| (!is_type(after)).then_some(path))
}

/// The path in each `new URL('…', import.meta.url)`: a worker, WebAssembly or data.
pub(crate) fn located(source: &str) -> impl Iterator<Item = &str> {
    quoted_after(source, "new URL('")
        .filter_map(|(path, after)| after.starts_with(", import.meta.url").then_some(path))
}

/// Each string that `opening` begins, with what follows its closing quote.
fn quoted_after<'a>(source: &'a str, opening: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    source.split(opening).skip(1).filter_map(|rest| rest.split_once('\''))
}

/// The path below `web/` that `relative` means in the file `origin`.
pub(crate) fn resolve(origin: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = origin.split('/').collect();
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

/// A script or a stylesheet without its indentation, and the lines that are blank or all comment.
pub(crate) fn without_comments(source: &str) -> String {
    let mut stripped = String::new();
    let mut in_comment = false;
    for mut line in source.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") {
            let after = line.split_once("*/").map(|(_, code)| code);
            in_comment = after.is_none();
            line = after.unwrap_or_default();
        }
        if !line.is_empty() && !line.starts_with("//") {
            stripped.extend([line, "\n"]);
        }
    }
    stripped
}

/// A script without the spaces beside its punctuation. What follows a slash or a backtick is left
/// as it is, since only a parser could tell where that ends.
pub(crate) fn without_spaces(source: &str) -> String {
    let is_punctuation = |it: char| "{}(),;:=?&|".contains(it);
    let mut tight = String::new();
    for line in source.lines() {
        let (mut rest, mut quote) = (line.chars(), None);
        while let Some(character) = rest.next() {
            let is_spare = character == ' '
                && quote.is_none()
                && (tight.ends_with(is_punctuation) || rest.as_str().starts_with(is_punctuation));
            tight.extend((!is_spare).then_some(character));
            match (quote, character) {
                (None, '/' | '`') => break,
                (None, '\'' | '"') => quote = Some(character),
                (Some(_), '\\') => tight.extend(rest.next()),
                (Some(open), _) if open == character => quote = None,
                _ => {}
            }
        }
        tight.extend([rest.as_str(), "\n"]);
    }
    tight
}
