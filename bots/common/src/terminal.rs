//! Lines for the person who runs a command.

use std::io::{self, IsTerminal, Write};

const BAR_WIDTH: usize = 10;
const ERASE: &str = "\r\x1b[K";
const STOP_WRAPPING: &str = "\x1b[?7l";
const WRAP_AGAIN: &str = "\x1b[?7h";
const LONGEST_QUOTE: usize = 240;

/// A stranger's words, cut short, and without what would steer a terminal or turn a line around.
pub fn printable(text: &str) -> String {
    let steers = |it: char| {
        it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|it| if steers(it) { ' ' } else { it }).take(LONGEST_QUOTE).collect()
}

/// A closed pipe is no reason to stop.
pub fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

pub fn warn(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// The live line on standard error, if that is a terminal. Dropping it erases the line.
///
/// The cursor rests at the start of the line. The `^C` that a terminal echoes then lands on the line
/// and is erased with it. A bar that parks the cursor at the right edge, as indicatif's does, is
/// pushed up a line by that echo and stays on the screen.
pub struct Progress {
    pub is_shown: bool,
}

impl Progress {
    pub fn start() -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|terminal| terminal == "dumb");
        Self { is_shown: io::stderr().is_terminal() && !is_dumb }
    }

    /// `done` runs from 0 to 1.
    pub fn show(&self, phase: &str, done: f64, figures: &str) {
        let bar = "=".repeat((done.clamp(0.0, 1.0) * BAR_WIDTH as f64).round() as usize);
        let line = format!("{phase:10} [{bar:BAR_WIDTH$}] {figures}");
        self.write(&format!("{ERASE}{STOP_WRAPPING}{line}{WRAP_AGAIN}\r"));
    }

    /// Prints a line that stays.
    pub fn note(&self, line: &str) {
        self.write(ERASE);
        warn(line);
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
