//! Tells how the match stands while it runs, on standard error.

use std::time::{Duration, Instant};

use connect4_bots_common::terminal::Progress;

use super::game::{Pair, Played};
use super::statistics::{Sprt, Tally};
use super::{Options, text};

/// The report counts the rest, and its JSON has them all.
const FORFEITS_SHOWN: u32 = 3;
/// A log gets a line this often, in place of the bar that a terminal gets.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub(super) struct Standing<'a> {
    options: &'a Options,
    bar: Progress,
    last_line: Instant,
    tally: Tally,
    /// By side.
    forfeits: [u32; 2],
}

impl<'a> Standing<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let bar = Progress::start();
        bar.show(&format!("0/{}", options.games), 0.0, "");
        Self { options, bar, last_line: Instant::now(), tally: Tally::default(), forfeits: [0; 2] }
    }

    pub(super) fn count(&mut self, pair: &Pair) {
        self.tally.add(pair.each_ref().map(Played::half_points));
        let Tally { won, tied, lost, .. } = self.tally;
        let (played, games) = (won + tied + lost, self.options.games);
        for (number, game) in (played - 1..).zip(pair) {
            let Some((side, failure)) = game.forfeited_by() else { continue };
            self.forfeits[side as usize] += 1;
            if self.forfeits[side as usize] <= FORFEITS_SHOWN {
                let moves = game.moves;
                self.bar.note(&format!("{side} loses game {number}. Given {moves}, it {failure}"));
            }
        }
        let test = self.sprt().map(|it| format!("  LLR {:.2} of ±{:.2}", it.llr, it.bound));
        let (elo, test) = (text::elo(&self.tally), test.unwrap_or_default());
        let standing = format!("+{won} ={tied} -{lost}  Elo {elo}{test}");
        if !self.bar.is_shown && self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            self.bar.note(&format!("{played}/{games}  {standing}"));
        }
        self.bar.show(&format!("{played}/{games}"), f64::from(played) / games as f64, &standing);
    }

    pub(super) fn is_decided(&self) -> bool {
        self.sprt().is_some_and(|sprt| sprt.accepted.is_some())
    }

    fn sprt(&self) -> Option<Sprt> {
        self.options.sprt.map(|hypotheses| self.tally.sprt(hypotheses))
    }
}
