//! One of our levels as an engine.

use std::time::{Duration, Instant};

use connect4_engine::{Engine, Level};
use connect4_protocol::Game;

use super::answer::Answer;
use super::failure::{Cause, Failure};
use super::solver::{Search, Solver};

pub(crate) struct Computer {
    pub(super) level: Level,
    solver: Solver,
    /// It outlasts a cancelled call. Otherwise each line of chat would start the move's time again.
    thought: Option<(Game, Search<Option<Answer>>)>,
}

impl Computer {
    pub(super) fn new(level: Level) -> Self {
        Self { level, solver: Solver::new(), thought: None }
    }

    pub(super) async fn choose(
        &mut self,
        game: Game,
        time: Duration,
        seed: u64,
    ) -> Result<Answer, Failure> {
        let (level, began) = (self.level, Instant::now());
        self.thought.take_if(|(asked, _)| *asked != game);
        let (_, search) = self.thought.get_or_insert_with(|| {
            let think = move |engine: &mut Engine, is_unwanted: &dyn Fn() -> bool| {
                let is_timed = level.is_timed(game.rules());
                let after = |time| move || is_unwanted() || is_timed && began.elapsed() >= time;
                if game.can_swap() && engine.wants_swap(&game, level, seed, after(time / 2)) {
                    return Some(Answer::Swap);
                }
                let chosen = engine.try_choose(&game, level, seed, after(time)).ok()?;
                chosen.map(Answer::Play).or(game.can_call_tie().then_some(Answer::Tie))
            };
            (game, self.solver.start(think))
        });
        let answer = search.await;
        self.thought = None;
        answer.ok().flatten().ok_or_else(|| Failure::new(Cause::Crash, "found no move".into()))
    }
}
