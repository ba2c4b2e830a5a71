//! The outcome of a match, in the shape of its JSON.

use std::cmp::Reverse;
use std::ops::Not;

use connect4_bots_client::wire;
use connect4_protocol::{Rules, Seat};
use serde::Serialize;

use super::review::Mistake;
use super::standing::Standing;
use super::table::Reviewed;
use crate::contest::{Fairness, Need, Side, Sprt, Tally, Terms};

const WORST_SHOWN: usize = 3;

#[derive(Serialize)]
pub(super) struct Report {
    #[serde(flatten)]
    pub(super) tally: Tally,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) repeats: Option<usize>,
    elo: Option<f64>,
    elo_error: Option<f64>,
    /// Whether an agent was shown what Kaggle never shows, and might mind.
    #[serde(skip)]
    pub(super) misleads: bool,
    pub(super) sprt: Option<Sprt>,
    pub(super) a: Conduct,
    pub(super) b: Conduct,
    seed: u64,
    pub(super) interrupted: bool,
    /// These two are absent under the ordinary rules, where every opening is drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) rules: Option<Rules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) openings: Option<Openings>,
    pub(super) games: Vec<Reviewed>,
}

/// What is known of the openings that were played.
#[derive(Default, Serialize)]
pub(super) struct Openings {
    pub(super) discs: usize,
    pub(super) drawn: usize,
    pub(super) estimated: usize,
    pub(super) decided: usize,
}

/// How one engine played.
#[derive(Serialize)]
pub(super) struct Conduct {
    pub(super) engine: String,
    pub(super) forfeits: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    needs_empty_board: Option<Need>,
    /// What came of that need, as the rest of a sentence that begins with the engine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) note: Option<String>,
    /// Absent if no game was reviewed.
    pub(super) review: Option<Review>,
}

#[derive(Serialize)]
pub(super) struct Review {
    /// How many were reviewed, from the first on.
    pub(super) games: usize,
    pub(super) thrown_wins: usize,
    pub(super) thrown_draws: usize,
    pub(super) worst: Vec<Blunder>,
    /// Absent under the ordinary rules, where every move is judged.
    #[serde(flatten)]
    pub(super) coverage: Option<Coverage>,
}

/// The engine's own moves in those games.
#[derive(Default, Serialize)]
pub(super) struct Coverage {
    pub(super) moves: usize,
    pub(super) moves_judged: usize,
}

#[derive(Serialize)]
pub(super) struct Blunder {
    /// From 1.
    pub(super) game: usize,
    pub(super) ply: usize,
    /// Absent for the call of a tie.
    pub(super) column: Option<u8>,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) pop: bool,
    /// What the mover had with best play, before and after.
    pub(super) from: &'static str,
    pub(super) to: &'static str,
    pub(super) link: String,
}

impl Report {
    pub(super) fn new(standing: Standing<'_>, interrupted: bool) -> Self {
        let sprt = standing.sprt();
        let Standing { options, games, count, forfeits, needs, misleads, .. } = standing;
        let (terms, tally) = (&options.terms, count.tally);
        let reviewed = &games[..options.review.min(games.len())];
        let [a, b] = Side::BOTH.map(|side| Conduct {
            engine: options.name(side),
            forfeits: forfeits[side as usize],
            needs_empty_board: needs[side as usize],
            note: needs[side as usize].map(|need| need.explain(misleads)),
            review: (!reviewed.is_empty()).then(|| Review::new(reviewed, side, terms)),
        });
        let rules = wire::rules(terms.rules());
        Self {
            tally,
            repeats: Some(count.repeats).filter(|&repeats| repeats > 0),
            elo: tally.elo(),
            elo_error: tally.elo_error().filter(|_| !misleads),
            misleads,
            sprt,
            a,
            b,
            seed: terms.seed,
            interrupted,
            rules,
            openings: rules.and_then(|_| Openings::of(&games)),
            games,
        }
    }
}

impl Openings {
    /// If the tool has chosen them.
    fn of(games: &[Reviewed]) -> Option<Self> {
        let mut openings = Self::default();
        for game in games.iter().step_by(2) {
            openings.discs = game.played.opening.ply();
            *match game.fairness? {
                Fairness::Drawn => &mut openings.drawn,
                Fairness::Estimated(_) => &mut openings.estimated,
                Fairness::Decided(_) => &mut openings.decided,
            } += 1;
        }
        Some(openings)
    }
}

impl Coverage {
    fn of(games: &[Reviewed], side: Side) -> Self {
        let mut coverage = Self::default();
        for game in games {
            let seat = usize::from(game.played.side_in(Seat::One) != side);
            coverage.moves += game.findings.moves[seat];
            coverage.moves_judged += game.findings.judged[seat];
        }
        coverage
    }
}

impl Review {
    fn new(games: &[Reviewed], side: Side, terms: &Terms) -> Self {
        let (mut thrown_wins, mut thrown_draws) = (0, 0);
        let mut worst_of_each: Vec<(usize, &Mistake)> = Vec::new();
        for (index, game) in games.iter().enumerate() {
            let own =
                game.findings.mistakes.iter().filter(|it| game.played.side_in(it.seat) == side);
            thrown_wins += own.clone().filter(|mistake| mistake.scores[0] > 0).count();
            thrown_draws += own.clone().filter(|mistake| mistake.scores[0] == 0).count();
            worst_of_each.extend(own.max_by_key(|it| it.gravity()).map(|worst| (index, worst)));
        }
        worst_of_each.sort_by_key(|(_, mistake)| Reverse(mistake.gravity()));
        let blunder = |&(index, mistake): &(usize, &Mistake)| {
            let ([from, to], ply) = (mistake.scores.map(result_of), mistake.ply);
            let column = mistake.chosen.map(|chosen| chosen.column().number());
            let pop = mistake.chosen.is_some_and(|chosen| chosen.is_pop());
            let link = terms.link(&games[index].played.moves, ply);
            Blunder { game: index + 1, ply, column, pop, from, to, link }
        };
        let worst = worst_of_each.iter().take(WORST_SHOWN).map(blunder).collect();
        let is_partial = games.iter().any(|game| !game.played.moves.rules().is_default());
        let coverage = is_partial.then(|| Coverage::of(games, side));
        Self { games: games.len(), thrown_wins, thrown_draws, worst, coverage }
    }
}

fn result_of(score: i16) -> &'static str {
    match score {
        ..0 => "loss",
        0 => "draw",
        1.. => "win",
    }
}
