//! Engines: whatever answers a position with a move.

mod answer;
mod bank;
mod failure;
mod family;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
mod kaggle;
mod level;
mod process;
mod program;
mod solver;
mod spec;

use connect4_bots_common::runtime::{self, cannot_start};
use connect4_protocol::{Game, Rules};
use tokio::sync::mpsc;

pub(crate) use self::answer::Answer;
pub(crate) use self::bank::Allowance;
pub(crate) use self::failure::{Cause, Failure};
pub(crate) use self::kaggle::Submission;
use self::level::Computer;
use self::program::Program;
pub(crate) use self::solver::{Solver, within};
pub(crate) use self::spec::{Source, Spec, Timing};

/// It thinks about one position at a time. Dropping it ends its processes.
pub(crate) enum Engine {
    Level(Box<Computer>),
    Program(Box<Program>),
}

impl Engine {
    pub(crate) fn new(spec: &Spec, timing: Timing) -> Self {
        match spec {
            Spec::Level(level) => Self::Level(Box::new(Computer::new(*level))),
            Spec::Program(source) => Self::Program(Box::new(Program::new(source.clone(), timing))),
        }
    }

    /// A legal answer in a game that is not over. A level or a Kaggle agent chooses by `seed`.
    /// After a cancelled call, one for the same position goes on from there.
    pub(crate) async fn choose(
        &mut self,
        game: Game,
        allowance: Allowance,
        seed: u64,
    ) -> Result<Answer, Failure> {
        match self {
            Self::Level(computer) => computer.choose(game, allowance.time, seed).await,
            Self::Program(program) => program.choose(game, allowance, seed).await,
        }
    }

    /// The next position belongs to a new game, even if it could follow from the last.
    pub(crate) fn begin_game(&mut self) {
        if let Self::Program(program) = self {
            program.begin_game();
        }
    }

    /// A Kaggle agent whose turns are watched for whether it [remembers](Self::remembers) them.
    pub(crate) fn watched(mut self) -> Self {
        if let Self::Program(program) = &mut self {
            program.remembers = Some(false);
        }
        self
    }

    pub(crate) fn remembers(&self) -> bool {
        matches!(self, Self::Program(program) if program.remembers == Some(true))
    }

    /// Whether it is a level that searches for as long as it may.
    pub(crate) fn is_timed(&self, rules: Rules) -> bool {
        matches!(self, Self::Level(computer) if computer.level.is_timed(rules))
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
    let _orphans = family::Orphans::adopt();
    runtime::block_on(async { command(runtime::interrupts().map_err(cannot_start)?).await })
}
