//! Engines: whatever answers a position with a column.

mod failure;
mod family;
mod process;
mod program;
mod solver;
mod spec;

use std::time::Duration;

use clap::Args;
use connect4_engine::Level;
use connect4_protocol::{Column, Game};
use tokio::sync::mpsc;

pub(crate) use self::failure::{Failure, Lapse};
use self::program::Program;
pub(crate) use self::solver::Solver;
pub(crate) use self::spec::Spec;
use crate::arguments::duration;
use crate::interrupt;

/// How long an engine may take. Levels are not timed.
#[derive(Args, Clone, Copy)]
pub(crate) struct Timing {
    /// The most that an engine may take for a move
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = move_time)]
    pub(crate) move_time: Duration,
    /// Extra time for the first answer of an engine that has just started
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = duration)]
    start_time: Duration,
}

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
                let choice =
                    solver.run(move |it, stop| it.try_choose(game.board(), level, seed, stop));
                let no_move = || Failure::new(Lapse::Crash, "found no move".into());
                choice.await.flatten().ok_or_else(no_move)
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
    let cannot_start = |error| format!("cannot start: {error}");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(cannot_start)?;
    let _strays = family::Strays::adopt();
    let outcome =
        runtime.block_on(async { command(interrupt::listen().map_err(cannot_start)?).await });
    // This drops every task, and so every engine. A search may still be running.
    runtime.shutdown_background();
    outcome
}

fn move_time(text: &str) -> Result<Duration, String> {
    let time = Some(duration(text)?).filter(|time| time.as_millis() > 0);
    time.ok_or_else(|| "the least is 1ms".into())
}
