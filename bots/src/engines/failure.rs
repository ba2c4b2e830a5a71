//! What an engine did instead of moving.

use std::fmt;

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Failure {
    #[serde(rename = "cause")]
    pub(crate) lapse: Lapse,
    /// The rest of a sentence that begins with the engine.
    detail: String,
    /// Its last lines on standard error.
    pub(super) output: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Lapse {
    /// It has never run, so there is no point in trying again.
    Unrunnable,
    Crash,
    Overrun,
    Illegal,
}

impl Failure {
    pub(super) fn new(lapse: Lapse, detail: String) -> Self {
        Self { lapse, detail, output: Vec::new() }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)?;
        self.output.iter().try_for_each(|line| write!(f, "\n  | {line}"))
    }
}
