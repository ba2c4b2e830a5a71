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

use connect4_bots_common::arguments::refuse;
use connect4_bots_common::runtime;
use connect4_protocol::Game;

use self::link::Link;
pub(crate) use self::options::Options;
use self::player::INTERRUPTED;
use crate::engines::{self, Allowance, Engine, Spec};

pub(crate) fn run(mut options: Options) -> Result<ExitCode, String> {
    let link = Link::new(&options)?;
    if let Some(path) = options.rules_path() {
        options.found_rules = runtime::block_on(async { Ok(link.rules_at(&path).await) })?;
    }
    if let Err(cause) = options.script() {
        return Ok(refuse(&format!("--script: {cause}")));
    }
    engines::host(async |mut interrupts| {
        tokio::select! {
            tried = try_engine(&options) => tried?,
            _ = interrupts.recv() => return Err(INTERRUPTED.into()),
        }
        if options.stay {
            stay::run(options, link, interrupts).await;
            return Ok(());
        }
        match &options.event {
            Some(event) => event::run(&options, &link, event.code, interrupts).await,
            None => once::run(&options, &link, interrupts).await,
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Asks a program for one move, so that a broken one wastes no opponent's time.
async fn try_engine(options: &Options) -> Result<(), String> {
    let spec @ Spec::Program(_) = options.engine() else { return Ok(()) };
    let mut engine = Engine::new(&spec, options.timing);
    let rules = options.rules();
    let answer =
        engine.choose(Game::begin(rules, 0), Allowance::of(options.timing.move_time), 0).await;
    answer.map(drop).map_err(|failure| format!("the engine ({}) {failure}", spec.name_under(rules)))
}
