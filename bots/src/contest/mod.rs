//! What a match and a tournament have in common: their terms, their games, and how those count.

mod count;
mod drawn;
mod game;
mod openings;
mod progress;
mod statistics;
mod terms;
mod trial;

use std::io::{self, Write};

pub(crate) use self::count::Count;
pub(crate) use self::drawn::Fairness;
pub(crate) use self::game::{Played, Side, play};
pub(crate) use self::openings::{Opening, Openings};
pub(crate) use self::progress::Meter;
pub(crate) use self::statistics::{Hypotheses, Hypothesis, Sprt, Tally, Z_95};
pub(crate) use self::terms::{Terms, games};
pub(crate) use self::trial::{Need, examine};

/// A reader such as `head` may have had enough.
pub(crate) fn print(report: &str) -> Result<(), String> {
    match io::stdout().write_all(report.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(()),
    }
}
