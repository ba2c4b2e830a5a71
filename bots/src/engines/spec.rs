//! An engine and its times, as the command line gives them.

use std::path::PathBuf;
use std::process::Command;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use connect4_bots_common::arguments::duration;
use connect4_engine::Level;
use connect4_protocol::{Rules, Start};

use super::failure::Failure;
use super::kaggle::{self, Submission};

/// An engine may be a stranger's, and has no use for these. A store's URL can hold a password.
const SECRETS: [&str; 3] = ["CONNECT4_BOT_KEY", "CONNECT4_ADMIN_TOKEN", "CONNECT4_STORE"];

#[derive(Clone)]
pub(crate) enum Spec {
    Level(Level),
    Program(Source),
}

#[derive(Clone)]
pub(crate) enum Source {
    Kaggle(Arc<Submission>),
    Shell(String),
}

/// How long an engine may take. Of the levels, only `strongest` is timed.
#[derive(Args, Clone, Copy)]
pub(crate) struct Timing {
    /// The most that an engine may take for a move
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = move_time)]
    pub(crate) move_time: Duration,
    /// Extra time for the first answer of an engine that has just started
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = duration)]
    pub(super) start_time: Duration,
    /// A bank of extra time for each game [default: 60s for a Kaggle agent, and otherwise none]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    overage: Option<Duration>,
}

impl Timing {
    /// The three times, of which the bank may not have been given.
    pub(crate) fn in_millis(self) -> [Option<u64>; 3] {
        [Some(self.move_time), Some(self.start_time), self.overage]
            .map(|time| Some(time?.as_millis() as u64))
    }

    pub(super) fn overage_for(self, source: &Source) -> Duration {
        self.overage.or(source.is_kaggle().then_some(kaggle::OVERAGE)).unwrap_or_default()
    }
}

impl Spec {
    pub(crate) fn kaggle(file: PathBuf) -> Self {
        Self::Program(Source::Kaggle(Arc::new(Submission::new(file))))
    }

    pub(crate) fn submission(&self) -> Option<&Submission> {
        let Self::Program(Source::Kaggle(submission)) = self else { return None };
        Some(submission)
    }

    /// As it was given, except that a level is not called perfect where it is not.
    pub(crate) fn name_under(&self, rules: Rules) -> String {
        match self {
            Self::Level(level) => level.name_under(rules).into(),
            Self::Program(Source::Kaggle(it)) => format!("kaggle:{}", it.file.display()),
            Self::Program(Source::Shell(line)) => line.clone(),
        }
    }

    /// What it cannot do under these rules, as the rest of a sentence that begins with the engine.
    pub(crate) fn handicap(&self, rules: Rules) -> Option<&'static str> {
        self.submission()?;
        if rules.start() == Start::Balanced {
            return Some(
                "is a Kaggle agent, and Kaggle has no openings. If it keeps notes, they will be wrong.",
            );
        }
        let no_pops = "is a Kaggle agent, so it never pops, and calls the tie on a full board.";
        rules.pop_out().then_some(no_pops)
    }
}

impl Source {
    pub(super) fn is_kaggle(&self) -> bool {
        matches!(self, Self::Kaggle(_))
    }

    pub(super) fn command(&self) -> Result<Command, Failure> {
        let mut command = match self {
            Self::Kaggle(submission) => submission.command()?,
            Self::Shell(line) => shell(line),
        };
        // Python holds back what it prints to a pipe, which would make a sound engine hang.
        command.env("PYTHONUNBUFFERED", "1");
        for secret in SECRETS {
            command.env_remove(secret);
        }
        Ok(command)
    }
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", line]);
    shell
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell.arg("/C").raw_arg(line);
    shell
}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(level) = text.parse() {
            return Ok(Self::Level(level));
        }
        match text.strip_prefix("kaggle:").map(PathBuf::from) {
            Some(file) if file.is_file() => Ok(Self::kaggle(file)),
            Some(file) => Err(format!("there is no file {}", file.display())),
            None if text.trim().is_empty() => {
                Err("give a level, kaggle:FILE.py or a command".into())
            }
            None => Ok(Self::Program(Source::Shell(text.into()))),
        }
    }
}

fn move_time(text: &str) -> Result<Duration, String> {
    let time = Some(duration(text)?).filter(|time| time.as_millis() > 0);
    time.ok_or_else(|| "the least is 1ms".into())
}
