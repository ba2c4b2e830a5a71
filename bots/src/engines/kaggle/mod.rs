//! A Kaggle ConnectX agent: its file or archive, and what the adapter that plays it replies.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use connect4_bots_common::terminal::printable;
use serde::Deserialize;
use tempfile::TempDir;

use super::failure::{Cause, Failure};

/// The bank of time that Kaggle gives for each game.
pub(super) const OVERAGE: Duration = Duration::from_secs(60);
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const ARCHIVE_ENDINGS: [&str; 4] = ["gz", "tgz", "tar", "zip"];

pub(crate) struct Submission {
    pub(crate) file: PathBuf,
    /// An archive is unpacked once, for all copies of the agent.
    unpacked: OnceLock<Result<TempDir, Failure>>,
    /// Whether any copy has been found to keep what only a new process forgets.
    pub(super) needs_new_process: AtomicBool,
}

#[derive(Deserialize)]
pub(super) struct Reply {
    #[serde(flatten)]
    pub(super) outcome: Outcome,
    /// By Kaggle's measure, which leaves out the pipes and the start of Python.
    pub(super) spent_us: u64,
    /// Whether the turn has left anything for the next. Only a watched agent says.
    #[serde(default)]
    pub(super) remembers: bool,
    /// Whether it has left anything that would reach the next game in this process.
    #[serde(default)]
    pub(super) needs_new_process: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    /// As a command would print it.
    Answer(String),
    /// The rest of a sentence that begins with the agent.
    Refusal(String),
}

impl Submission {
    pub(crate) fn new(file: PathBuf) -> Self {
        Self { file, unpacked: OnceLock::new(), needs_new_process: false.into() }
    }

    /// Whether its name is that of an agent or of an archive.
    pub(crate) fn could_be(file: &Path) -> bool {
        ends_in(file, &["py"]) || ends_in(file, &ARCHIVE_ENDINGS)
    }

    /// The file that defines the agent. The first call for an archive blocks while it unpacks.
    pub(crate) fn main_file(&self) -> Result<PathBuf, Failure> {
        if !ends_in(&self.file, &ARCHIVE_ENDINGS) {
            return Ok(self.file.clone());
        }
        let unpacked = self.unpacked.get_or_init(|| unpack(&self.file));
        unpacked.as_ref().map(|folder| folder.path().join("main.py")).map_err(Failure::clone)
    }

    pub(super) fn command(&self) -> Result<Command, Failure> {
        let mut python = Command::new(PYTHON);
        python.args(["-c", include_str!("adapter.py")]);
        python.arg(self.main_file()?).arg(include_str!("memory.py"));
        Ok(python)
    }
}

fn ends_in(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn unpack(archive: &Path) -> Result<TempDir, Failure> {
    let machine_fault = |by: &str, error: io::Error| {
        Failure::new(Cause::MachineFault, format!("cannot be unpacked: {by}: {error}"))
    };
    let folder = TempDir::with_prefix("connect4-agent-")
        .map_err(|it| machine_fault("the temporary folder", it))?;
    // Isolated, or it would import a submission that is called gzip.py.
    let mut python = Command::new(PYTHON);
    python.args(["-I", "-c", include_str!("unpack.py")]).arg(archive).arg(folder.path());
    let ended = python.stdin(Stdio::null()).output().map_err(|it| machine_fault(PYTHON, it))?;
    if ended.status.success() {
        return Ok(folder);
    }
    let cause = printable(String::from_utf8_lossy(&ended.stderr).trim());
    Err(Failure::new(Cause::Unrunnable, format!("cannot be unpacked: {cause}.")))
}
