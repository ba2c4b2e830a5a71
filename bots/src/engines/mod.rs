//! Engines: whatever answers a position with a column.

mod failure;
mod family;
mod process;
mod program;
mod solver;
mod spec;

use std::time::Duration;

use connect4_bots_common::runtime::{self, cannot_start};
use connect4_engine::Level;
use connect4_protocol::{Column, Game};
use tokio::sync::mpsc;

pub(crate) use self::failure::{Failure, Lapse};
use self::program::Program;
pub(crate) use self::solver::Solver;
pub(crate) use self::spec::{Spec, Timing};

/// It thinks about one position at a time. Dropping it ends its processes.
pub(crate) enum Engine {
    Level(Level, Solver),
    Program(Box<Program>),
}

impl Engine {
    pub(crate) fn new(spec: &Spec, timing: Timing) -> Self {
        match spec {
            Spec::Level(level) => Self::Level(*level, Solver::new()),
            Spec::Program(source) => Self::Program(Box::new(Program::new(source.clone(), timing))),
        }
    }

    /// A legal move in a game that is not over. A program is told that it has `time`, and a level
    /// or a Kaggle agent chooses by `seed`. After a cancelled call, one for the same position goes
    /// on from there.
    pub(crate) async fn choose(
        &mut self,
        game: Game,
        time: Duration,
        seed: u64,
    ) -> Result<Column, Failure> {
        match self {
            Self::Level(level, solver) => {
                let level = *level;
                let choice = solver.run(move |it, stop| it.try_choose(&game, level, seed, stop));
                let no_move = || Failure::new(Lapse::Crash, "found no move".into());
                choice.await.flatten().map(|it| it.column()).ok_or_else(no_move)
            }
            Self::Program(program) => program.choose(game, time, seed).await,
        }
    }

    /// Starts a program before it is needed, so that this costs no time on a clock.
    pub(crate) fn warm_up(&mut self) {
        if let Self::Program(program) = self {
            program.warm_up();
        }
    }

    /// Gives a program a moment to end by itself, in which it can save what it has learnt.
    pub(crate) async fn dismiss(self) {
        if let Self::Program(program) = self {
            program.dismiss().await;
        }
    }
}

/// Runs a command that uses engines, and leaves none of their processes behind.
/// The command is given the signals that ask it to stop.
pub(crate) fn host<T>(
    command: impl AsyncFnOnce(mpsc::Receiver<()>) -> Result<T, String>,
) -> Result<T, String> {
    let _strays = family::Strays::adopt();
    runtime::block_on(async { command(runtime::interrupts().map_err(cannot_start)?).await })
}
