//! Who takes part: the engines that are named, and the submissions in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{fs, io};

use connect4_bots_common::terminal::printable;
use connect4_engine::Level;
use connect4_protocol::Rules;
use serde_json::{Value, json};

use super::journal::digest;
use crate::engines::{Cause, Failure, Source, Spec, Submission};

/// In a folder with several files that could be the agent, the first of these names decides.
const USUAL_NAMES: [&str; 3] = ["main.py", "submission.py", "agent.py"];
/// What tools leave behind, beside the files whose names begin with a dot.
const LITTER: [&str; 4] = ["__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini"];
/// A file in a command is part of the engine if it is the program, or has one of these endings.
/// Any other may be a log, which changes as the engine runs.
const CODE_ENDINGS: [&str; 10] = ["py", "js", "mjs", "ts", "sh", "rb", "pl", "lua", "jar", "exe"];

pub(super) struct Entry {
    /// Like no other entry's, and safe to print.
    pub(super) name: String,
    /// A folder may hold no one agent.
    pub(super) spec: Result<Spec, Failure>,
    /// Changes with its name, and when its files do.
    pub(super) version: u64,
}

#[derive(Default)]
pub(super) struct Field {
    pub(super) entries: Vec<Entry>,
    /// What else lay in a folder of submissions.
    pub(super) strays: Vec<String>,
    names: HashSet<String>,
}

impl Field {
    pub(super) fn gather(arguments: &[String], rules: Rules) -> Result<Self, String> {
        let mut field = Self::default();
        for argument in arguments {
            if argument.parse::<Level>().is_err() && Path::new(argument).is_dir() {
                field.add_folder(Path::new(argument)).map_err(|it| format!("{argument}: {it}"))?;
                continue;
            }
            let spec: Spec = argument.parse()?;
            let files = match &spec {
                Spec::Level(_) => Vec::new(),
                Spec::Program(Source::Kaggle(submission)) => vec![submission.file.clone()],
                Spec::Program(Source::Shell(line)) => code_in(line),
            };
            field.add(&spec.name_under(rules), Ok(spec), &files);
        }
        Ok(field)
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        for path in contents(folder)? {
            let name = name_of(&path);
            if is_agent(&path) {
                self.add(&name, Ok(Spec::kaggle(path.clone())), &[path]);
            } else if path.is_dir() {
                match agents_in(&path) {
                    Ok(files) if files.is_empty() => self.strays.push(name + "/"),
                    Ok(files) => self.add(&name, the_agent(&files), &files_under(&path)),
                    Err(error) => {
                        self.add(&name, Err(unfit(format!("cannot be read: {error}."))), &[])
                    }
                }
            } else {
                self.strays.push(name);
            }
        }
        Ok(())
    }

    fn add(&mut self, given: &str, spec: Result<Spec, Failure>, files: &[PathBuf]) {
        let (mut name, mut number) = (printable(given), 1);
        while !self.names.insert(name.clone()) {
            number += 1;
            name = format!("{} ({number})", printable(given));
        }
        let files = Vec::from_iter(files.iter().filter_map(|file| size_and_date(file)));
        self.entries.push(Entry { name, spec, version: digest(&json!([given, number, files])) });
    }
}

/// By name, and without the litter.
fn contents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<PathBuf>>>()?;
    paths.retain(|path| !name_of(path).starts_with('.') && !LITTER.contains(&&*name_of(path)));
    paths.sort();
    Ok(paths)
}

/// An agent's helpers and its data decide its moves as much as its own file does.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let expand = |path: PathBuf| match path.is_dir() && !path.is_symlink() {
        true => files_under(&path),
        false => vec![path],
    };
    contents(folder).unwrap_or_default().into_iter().flat_map(expand).collect()
}

fn size_and_date(file: &Path) -> Option<Value> {
    let file = file.metadata().ok()?;
    let date = file.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
    Some(json!([file.len(), date.map(|it| (it.as_secs(), it.subsec_nanos()))]))
}

fn name_of(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

fn is_agent(path: &Path) -> bool {
    path.is_file() && Submission::could_be(path)
}

fn agents_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(contents(folder)?.into_iter().filter(|path| is_agent(path)).collect())
}

fn the_agent(files: &[PathBuf]) -> Result<Spec, Failure> {
    let usual = USUAL_NAMES.iter().find_map(|name| files.iter().find(|it| it.ends_with(name)));
    match (usual, files) {
        (Some(file), _) | (None, [file]) => Ok(Spec::kaggle(file.clone())),
        _ => Err(unfit("has several files that could be the agent. Name that one main.py.".into())),
    }
}

fn unfit(detail: String) -> Failure {
    Failure::new(Cause::Unrunnable, detail)
}

fn code_in(command: &str) -> Vec<PathBuf> {
    let words = shlex::split(command).unwrap_or_default();
    let program = words.iter().find(|word| !word.contains('=') && *word != "exec");
    let has_ending = |word| {
        Path::new(word).extension().is_some_and(|own| CODE_ENDINGS.iter().any(|it| own == *it))
    };
    let code = words.iter().filter(|&word| Some(word) == program || has_ending(word));
    code.map(PathBuf::from).filter(|file| file.is_file()).collect()
}
