//! Counts the games of a match, and tells on standard error how it stands.

use std::time::{Duration, Instant};

use connect4_bots_common::terminal::Progress;

use super::Options;
use super::game::{Pair, Played};
use super::statistics::{Sprt, Tally};

/// The report counts the rest, and its JSON has them all.
const FORFEITS_SHOWN: usize = 3;
/// A log gets a line this often, in place of the bar that a terminal gets.
const LINE_INTERVAL: Duration = Duration::from_secs(5);

pub(super) struct Standing<'a> {
    pub(super) options: &'a Options,
    bar: Progress,
    last_line: Instant,
    pub(super) games: Vec<Played>,
    pub(super) tally: Tally,
    /// By side.
    pub(super) forfeits: [usize; 2],
}

impl<'a> Standing<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let bar = Progress::start();
        bar.show(&format!("0/{}", options.games), 0.0, "");
        let (games, tally, forfeits) = Default::default();
        Self { options, bar, last_line: Instant::now(), games, tally, forfeits }
    }

    pub(super) fn count(&mut self, pair: Pair) {
        self.tally.add(pair.each_ref().map(Played::half_points));
        let Tally { won, tied, lost, .. } = self.tally;
        let (played, games) = (won + tied + lost, self.options.games);
        for (number, game) in (played - 1..).zip(&pair) {
            let Some((side, failure)) = game.forfeited_by() else { continue };
            self.forfeits[side as usize] += 1;
            if self.forfeits[side as usize] <= FORFEITS_SHOWN {
                let moves = game.moves;
                self.bar
                    .note(&format!("{side:?} loses game {number}. Given {moves}, it {failure}"));
            }
        }
        self.games.extend(pair);
        let test = self.sprt().map(|it| format!("  LLR {:.2} of ±{:.2}", it.llr, it.bound));
        let (elo, test) = (self.tally.elo_text(), test.unwrap_or_default());
        let standing = format!("+{won} ={tied} -{lost}  Elo {elo}{test}");
        if !self.bar.is_shown && self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            self.bar.note(&format!("{played}/{games}  {standing}"));
        }
        self.bar.show(&format!("{played}/{games}"), f64::from(played) / games as f64, &standing);
    }

    pub(super) fn sprt(&self) -> Option<Sprt> {
        self.options.sprt.map(|hypotheses| self.tally.sprt(hypotheses))
    }
}
