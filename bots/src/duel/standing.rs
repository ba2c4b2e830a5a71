//! Counts the games of a match, and tells on standard error how it stands.

use super::options::Options;
use super::review::Findings;
use super::table::{Pair, Reviewed};
use crate::contest::{Count, Meter, Need, Side, Sprt, Tally};

/// The report counts the rest, and its JSON has them all.
const FORFEITS_SHOWN: usize = 3;
/// A longer match ends here if an engine has yet to give a legal answer.
const PATIENCE: usize = 20;

pub(super) struct Standing<'a> {
    pub(super) options: &'a Options,
    meter: Meter,
    pub(super) games: Vec<Reviewed>,
    pub(super) count: Count,
    /// These two are by side.
    pub(super) forfeits: [usize; 2],
    pub(super) needs: [Option<Need>; 2],
    /// Whether an agent is shown what Kaggle never shows, and might mind.
    pub(super) misleads: bool,
}

impl<'a> Standing<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let mut meter = Meter::start();
        meter.show(0, options.games, "");
        let (games, count, forfeits, needs) = Default::default();
        Self { options, meter, games, count, forfeits, needs, misleads: false }
    }

    /// The error says that there is no point in going on.
    pub(super) fn count(&mut self, pair: Pair) -> Result<(), String> {
        for mut game in pair {
            if !self.count.add(&game.played) {
                (game.repeat, game.findings) = (true, Findings::default());
            }
            if let Some((side, failure)) = game.played.forfeited_by() {
                self.forfeits[side as usize] += 1;
                if self.forfeits[side as usize] <= FORFEITS_SHOWN {
                    let (number, moves) = (self.games.len() + 1, game.played.moves.as_str());
                    let given = if moves.is_empty() { "the empty board" } else { moves };
                    self.meter.note(&format!(
                        "{side:?} loses game {number}. Given {given}, it {failure}"
                    ));
                }
            }
            self.games.push(game);
        }
        let tally @ Tally { won, tied, lost, .. } = self.count.tally;
        let test = self.sprt().map(|it| format!("  LLR {:.2} of ±{:.2}", it.llr, it.bound));
        let (elo, test) = (tally.elo_text(), test.unwrap_or_default());
        let standing = format!("+{won} ={tied} -{lost}  Elo {elo}{test}");
        self.meter.show(self.games.len(), self.options.games, &standing);

        let is_due = self.games.len() == PATIENCE && self.options.games > PATIENCE;
        match Side::BOTH.into_iter().find(|&side| is_due && self.is_mute(side)) {
            Some(side) => {
                Err(self.options.blame(side, format!("gave no legal answer in {PATIENCE} games.")))
            }
            None => Ok(()),
        }
    }

    /// It accepts nothing from games that may have misled an agent.
    pub(super) fn sprt(&self) -> Option<Sprt> {
        let sprt = self.count.tally.sprt(self.options.sprt?);
        Some(Sprt { accepted: sprt.accepted.filter(|_| !self.misleads), ..sprt })
    }

    fn is_mute(&self, side: Side) -> bool {
        self.forfeits[side as usize] > 0 && !self.games.iter().any(|it| it.played.has_move_by(side))
    }
}
