//! Shows on standard error how many of the games have been played.

use std::time::{Duration, Instant};

use connect4_bots_common::terminal::Progress;

/// A log gets a line this often, in place of the bar that a terminal gets.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct Meter {
    bar: Progress,
    last_line: Instant,
}

impl Meter {
    pub(crate) fn start() -> Self {
        Self { bar: Progress::start(), last_line: Instant::now() }
    }

    pub(crate) fn show(&mut self, done: usize, total: usize, words: &str) {
        if !self.bar.is_shown && self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            self.note(&format!("{done}/{total}  {words}"));
        }
        self.bar.show(&format!("{done}/{total}"), done as f64 / total as f64, words);
    }

    /// Prints a line that stays.
    pub(crate) fn note(&self, line: &str) {
        self.bar.note(line);
    }
}
