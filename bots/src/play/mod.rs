//! `connect4-bots play`: a bot online, for one game, for an event, or for as long as it runs.

mod brain;
mod event;
mod link;
mod narrator;
mod once;
mod options;
mod player;
mod stay;

use std::process::ExitCode;

use connect4_protocol::Game;

use self::link::Link;
pub(crate) use self::options::Options;
use crate::engines::{self, Engine, Spec};

pub(crate) fn run(options: Options) -> Result<ExitCode, String> {
    let link = Link::new(&options)?;
    engines::host(async |mut interrupts| {
        let interrupted = || Err("interrupted".into());
        tokio::select! {
            tried = try_engine(&options) => tried?,
            _ = interrupts.recv() => return interrupted(),
        }
        if options.stay {
            stay::run(options, link, interrupts).await;
            return Ok(());
        }
        let play = async {
            match &options.event {
                Some(event) => event::run(&options, &link, event.code).await,
                None => once::run(&options, &link).await,
            }
        };
        tokio::select! {
            played = play => played,
            _ = interrupts.recv() => interrupted(),
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Asks a program for one move, so that a broken one wastes no opponent's time.
async fn try_engine(options: &Options) -> Result<(), String> {
    let spec @ Spec::Program(_) = options.engine() else { return Ok(()) };
    let mut engine = Engine::new(&spec, options.timing);
    let answer = engine.choose(Game::default(), options.timing.move_time, 0).await;
    answer.map(drop).map_err(|failure| format!("the engine ({spec}) {failure}"))
}
