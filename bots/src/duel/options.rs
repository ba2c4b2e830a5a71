//! The flags of `match`.

use clap::Args;

use crate::contest::{self, Hypotheses, Side, Terms};
use crate::engines::Spec;

#[derive(Args)]
pub(crate) struct Options {
    /// The engine under test: a level, kaggle:FILE, or a command in quotes
    a: Spec,
    /// The engine to compare it with
    b: Spec,
    /// How many games to play at most. Each opening takes two
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = contest::games)]
    pub(super) games: usize,
    /// Stop once it is clear whether A is nearer ELO0 or ELO1 stronger than B, such as 0,20.
    /// These are logistic Elo, as in the report, where fastchess takes normalised Elo by default
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    pub(super) sprt: Option<Hypotheses>,
    /// How many of the games to solve for thrown-away wins and draws. This is slow, and 0 skips it
    #[arg(long, value_name = "GAMES", default_value_t = 40)]
    pub(super) review: usize,
    #[command(flatten)]
    pub(super) terms: Terms,
}

impl Options {
    pub(super) fn spec(&self, side: Side) -> &Spec {
        [&self.a, &self.b][side as usize]
    }

    pub(super) fn name(&self, side: Side) -> String {
        self.spec(side).name_under(self.terms.rules())
    }

    /// Why the match cannot go on. `cause` is the rest of a sentence that begins with the engine.
    pub(super) fn blame(&self, side: Side, cause: impl std::fmt::Display) -> String {
        format!("{side:?} ({}) {cause}", self.name(side))
    }
}
