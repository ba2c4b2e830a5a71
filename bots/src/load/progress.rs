//! The live line on standard error, if that is a terminal.
//!
//! The cursor rests at the start of the line. The `^C` that a terminal echoes then lands on the line
//! and is erased with it. A bar that parks the cursor at the right edge, as indicatif's does, is
//! pushed up a line by that echo and stays on the screen.

use std::io::{self, IsTerminal, Write};

const BAR_WIDTH: usize = 10;
const ERASE: &str = "\r\x1b[K";
const STOP_WRAPPING: &str = "\x1b[?7l";
const WRAP_AGAIN: &str = "\x1b[?7h";

/// Dropping it erases the line.
pub(super) struct Progress {
    is_shown: bool,
}

impl Progress {
    pub(super) fn new() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
        Self { is_shown: io::stderr().is_terminal() && !is_dumb }
    }

    /// `done` runs from 0 to 1.
    pub(super) fn show(&self, phase: &str, done: f64, figures: &str) {
        let bar = "=".repeat((done.clamp(0.0, 1.0) * BAR_WIDTH as f64).round() as usize);
        let line = format!("{phase:10} [{bar:BAR_WIDTH$}] {figures}");
        self.write(&format!("{ERASE}{STOP_WRAPPING}{line}{WRAP_AGAIN}\r"));
    }

    /// Prints a line that stays.
    pub(super) fn note(&self, line: &str) {
        self.write(&format!("{ERASE}{line}\n"));
    }

    fn write(&self, text: &str) {
        if self.is_shown {
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.write(ERASE);
    }
}
