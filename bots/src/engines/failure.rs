//! What an engine did instead of moving.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) cause: Cause,
    /// The rest of a sentence that begins with the engine.
    detail: String,
    /// Its last lines on standard error.
    pub(super) output: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    /// It has never run, so there is no point in trying again.
    Unrunnable,
    /// This machine could not start it, which is no fault of its own.
    MachineFault,
    Crash,
    Overrun,
    Illegal,
}

impl Failure {
    pub(crate) fn new(cause: Cause, detail: String) -> Self {
        Self { cause, detail, output: Vec::new() }
    }

    /// Whether there is no point in asking it again.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self.cause, Cause::Unrunnable | Cause::MachineFault)
    }

    pub(super) fn at_every_start(self) -> Self {
        let detail = format!("cannot be run. Before any answer, it {}", self.detail);
        Self { cause: Cause::Unrunnable, detail, ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)?;
        self.output.iter().try_for_each(|line| write!(f, "\n  | {line}"))
    }
}
