//! Plays one opening from both sides, and reviews the games.

use std::ops::Not;

use connect4_protocol::Reason;
use serde::Serialize;

use super::options::Options;
use super::review::{Findings, review};
use crate::contest::{self, Fairness, Opening, Played, Side};
use crate::engines::{Engine, Solver};

/// A has seat 1 in the first game, and seat 2 in the second.
pub(super) type Pair = [Reviewed; 2];

#[derive(Serialize)]
pub(super) struct Reviewed {
    #[serde(flatten)]
    pub(super) played: Played,
    /// Whether it is an earlier game over again, and so counts for nothing.
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) repeat: bool,
    #[serde(skip)]
    pub(super) fairness: Option<Fairness>,
    #[serde(skip)]
    pub(super) findings: Findings,
}

/// One copy of each engine, for one game at a time.
pub(super) struct Table<'a> {
    options: &'a Options,
    pub(super) engines: [Engine; 2],
    reviewer: Solver,
}

impl<'a> Table<'a> {
    pub(super) fn new(options: &'a Options) -> Self {
        let engines = Side::BOTH.map(|side| Engine::new(options.spec(side), options.terms.timing));
        Self { engines, reviewer: Solver::new(), options }
    }

    /// The error is that of an engine which cannot be run at all.
    pub(super) async fn play_pair(
        &mut self,
        index: usize,
        opening: Opening,
    ) -> Result<Pair, String> {
        Ok([self.play(2 * index, opening).await?, self.play(2 * index + 1, opening).await?])
    }

    async fn play(&mut self, index: usize, opening: Opening) -> Result<Reviewed, String> {
        let Opening { game: opening, fairness } = opening;
        let played = contest::play(&mut self.engines, opening, index, &self.options.terms).await;
        if let Some((side, failure)) = played.forfeited_by().filter(|(_, it)| it.is_final()) {
            return Err(self.options.blame(side, failure));
        }
        let mut findings = Findings::default();
        if index < self.options.review {
            let moves = (played.moves, opening.ply());
            let is_tie_called = played.reason == Some(Reason::Full);
            let search =
                self.reviewer.start(move |it, stop| review(it, moves, is_tie_called, stop));
            findings = search.await.map_err(|_| "the solver failed")?;
        }
        Ok(Reviewed { played, repeat: false, fairness, findings })
    }
}
