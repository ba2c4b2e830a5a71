//! Tells how the match stands while it runs, on standard error.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::game::Pair;
use super::statistics::{Sprt, Tally};
use super::{Options, text};

/// The report counts the rest, and its JSON has them all.
const FORFEITS_SHOWN: u32 = 3;
/// A log gets a line this often, in place of the bar that a terminal gets.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub(super) struct Progress<'a> {
    options: &'a Options,
    bar: ProgressBar,
    last_line: Instant,
    tally: Tally,
    /// By side.
    forfeits: [u32; 2],
}

impl<'a> Progress<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {pos}/{len}  {wide_msg}");
        let bar = ProgressBar::new(options.games as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        bar.tick();
        Self { options, bar, last_line: Instant::now(), tally: Tally::default(), forfeits: [0; 2] }
    }

    pub(super) fn count(&mut self, pair: &Pair) {
        self.tally.add(pair);
        for game in pair {
            self.bar.inc(1);
            let Some((side, failure)) = game.forfeited_by() else { continue };
            self.forfeits[side as usize] += 1;
            if self.forfeits[side as usize] <= FORFEITS_SHOWN {
                let (number, moves) = (self.bar.position(), game.moves);
                self.say(&format!("{side} loses game {number}. Given {moves}, it {failure}"));
            }
        }
        let Tally { won, tied, lost, .. } = self.tally;
        let test = self.sprt().map(|it| format!("  LLR {:.2} of ±{:.2}", it.llr, it.bound));
        let (elo, test) = (text::elo(&self.tally), test.unwrap_or_default());
        let standing = format!("+{won} ={tied} -{lost}  Elo {elo}{test}");
        if self.bar.is_hidden() && self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            self.say(&format!("{}/{}  {standing}", self.bar.position(), self.options.games));
        }
        self.bar.set_message(standing);
    }

    pub(super) fn is_decided(&self) -> bool {
        self.sprt().is_some_and(|sprt| sprt.accepted.is_some())
    }

    fn sprt(&self) -> Option<Sprt> {
        self.options.sprt.map(|hypotheses| self.tally.sprt(hypotheses))
    }

    fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}
