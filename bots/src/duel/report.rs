//! The outcome of a match, in the shape of its JSON.

use std::cmp::Reverse;

use serde::Serialize;

use super::game::{Played, Side};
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
    pub(super) games: Vec<Played>,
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
}

#[derive(Serialize)]
pub(super) struct Blunder {
    /// From 1.
    pub(super) game: usize,
    pub(super) ply: usize,
    pub(super) column: u8,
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
            engine: side.spec(options).to_string(),
            forfeits: forfeits[side as usize],
            review: (!reviewed.is_empty())
                .then(|| Review::new(reviewed, side, &options.url.site())),
        });
        let (elo, elo_error, seed) = (tally.elo(), tally.elo_error(), options.seed);
        Self { tally, elo, elo_error, sprt, a, b, seed, interrupted, games }
    }
}

impl Review {
    fn new(games: &[Played], side: Side, site: &str) -> Self {
        let (mut thrown_wins, mut thrown_draws) = (0, 0);
        let mut worst_of_each: Vec<(usize, &Mistake)> = Vec::new();
        for (index, game) in games.iter().enumerate() {
            let own = game.mistakes.iter().filter(|mistake| game.side_in(mistake.seat) == side);
            thrown_wins += own.clone().filter(|mistake| mistake.scores[0] > 0).count();
            thrown_draws += own.clone().filter(|mistake| mistake.scores[0] == 0).count();
            worst_of_each.extend(own.max_by_key(|it| it.gravity()).map(|worst| (index, worst)));
        }
        worst_of_each.sort_by_key(|(_, mistake)| Reverse(mistake.gravity()));
        let blunder = |&(index, mistake): &(usize, &Mistake)| {
            let ([from, to], ply) = (mistake.scores.map(result_of), mistake.ply);
            let link = format!("{site}/analysis?moves={}&ply={ply}", games[index].moves);
            Blunder { game: index + 1, ply, column: mistake.column.number(), from, to, link }
        };
        let worst = worst_of_each.iter().take(WORST_SHOWN).map(blunder).collect();
        Self { games: games.len(), thrown_wins, thrown_draws, worst }
    }
}

fn result_of(score: i8) -> &'static str {
    match score {
        ..0 => "loss",
        0 => "draw",
        1.. => "win",
    }
}
