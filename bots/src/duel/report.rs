//! The outcome of a match, in the shape of its JSON.

use std::cmp::Reverse;
use std::ops::Not;

use connect4_bots_client::wire;
use connect4_protocol::{Game, Rules, Seat, Size};
use serde::Serialize;

use super::game::{Played, Side};
use super::openings::Fairness;
use super::progress::Standing;
use super::review::Mistake;
use super::statistics::{Sprt, Tally};

const WORST_SHOWN: usize = 3;

#[derive(Serialize)]
pub(super) struct Report {
    #[serde(flatten)]
    pub(super) tally: Tally,
    elo: Option<f64>,
    elo_error: Option<f64>,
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
    pub(super) games: Vec<Played>,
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
        let Standing { options, games, tally, forfeits, .. } = standing;
        let reviewed = &games[..options.review.min(games.len())];
        let [a, b] = Side::BOTH.map(|side| Conduct {
            engine: side.spec(options).name_under(options.rules()),
            forfeits: forfeits[side as usize],
            review: (!reviewed.is_empty())
                .then(|| Review::new(reviewed, side, &options.url.site())),
        });
        let (elo, elo_error, seed) = (tally.elo(), tally.elo_error(), options.seed);
        let rules = wire::rules(options.rules());
        let openings = rules.map(|_| Openings::of(&games));
        Self { tally, elo, elo_error, sprt, a, b, seed, interrupted, rules, openings, games }
    }
}

impl Openings {
    fn of(games: &[Played]) -> Self {
        let mut openings = Self::default();
        for played in games.iter().step_by(2) {
            openings.discs = played.opening.ply();
            *match played.fairness {
                Fairness::Drawn => &mut openings.drawn,
                Fairness::Estimated(_) => &mut openings.estimated,
                Fairness::Decided(_) => &mut openings.decided,
            } += 1;
        }
        openings
    }
}

impl Coverage {
    fn of(games: &[Played], side: Side) -> Self {
        let mut coverage = Self::default();
        for game in games {
            let seat = usize::from(game.side_in(Seat::One) != side);
            coverage.moves += game.findings.moves[seat];
            coverage.moves_judged += game.findings.judged[seat];
        }
        coverage
    }
}

impl Review {
    fn new(games: &[Played], side: Side, site: &str) -> Self {
        let (mut thrown_wins, mut thrown_draws) = (0, 0);
        let mut worst_of_each: Vec<(usize, &Mistake)> = Vec::new();
        for (index, game) in games.iter().enumerate() {
            let own = game.findings.mistakes.iter().filter(|it| game.side_in(it.seat) == side);
            thrown_wins += own.clone().filter(|mistake| mistake.scores[0] > 0).count();
            thrown_draws += own.clone().filter(|mistake| mistake.scores[0] == 0).count();
            worst_of_each.extend(own.max_by_key(|it| it.gravity()).map(|worst| (index, worst)));
        }
        worst_of_each.sort_by_key(|(_, mistake)| Reverse(mistake.gravity()));
        let blunder = |&(index, mistake): &(usize, &Mistake)| {
            let ([from, to], ply) = (mistake.scores.map(result_of), mistake.ply);
            let column = mistake.chosen.map(|chosen| chosen.column().number());
            let pop = mistake.chosen.is_some_and(|chosen| chosen.is_pop());
            let link = link(site, &games[index].moves, ply);
            Blunder { game: index + 1, ply, column, pop, from, to, link }
        };
        let worst = worst_of_each.iter().take(WORST_SHOWN).map(blunder).collect();
        let is_partial = games.iter().any(|game| !game.moves.rules().is_default());
        let coverage = is_partial.then(|| Coverage::of(games, side));
        Self { games: games.len(), thrown_wins, thrown_draws, worst, coverage }
    }
}

fn link(site: &str, game: &Game, ply: usize) -> String {
    let (mut link, rules) = (format!("{site}/analysis?moves={game}&ply={ply}"), game.rules());
    link.extend((rules.size() != Size::CLASSIC).then(|| format!("&board={}", rules.size())));
    link.extend(rules.pop_out().then_some("&pop_out"));
    link
}

fn result_of(score: i16) -> &'static str {
    match score {
        ..0 => "loss",
        0 => "draw",
        1.. => "win",
    }
}
