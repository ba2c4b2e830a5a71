//! A real-time multiplayer Connect Four server. Its interface is the `connect4` command and the
//! wire protocol; this library exists so that tests can build the same program.

mod api;
mod cause;
mod cluster;
mod domain;
mod features;
#[cfg(feature = "fuzzing")]
mod fuzz;
mod live;
mod metrics;
mod options;
mod run;
mod runtime;
mod secret;
mod signals;
mod store;
mod supervisor;
mod tasks;
mod ws;

use std::io::{IsTerminal, Write, stderr};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use crate::fuzz::FUZZ_TARGETS;
use crate::options::{LogFormat, Options};

/// Runs the `connect4` command with this process's arguments.
#[doc(hidden)]
pub fn main(version: &'static str) -> ExitCode {
    let arguments = Options::command().version(version).get_matches();
    let options = Options::from_arg_matches(&arguments).unwrap_or_else(|error| error.exit());
    let log_format = options.log_format;
    start_logging(&options);
    let Err(cause) = run::run(options) else { return ExitCode::SUCCESS };
    match log_format {
        LogFormat::Text => _ = writeln!(stderr(), "connect4: {cause}"),
        LogFormat::Json => tracing::error!("{cause}"),
    }
    ExitCode::FAILURE
}

/// The `log` crate is left unconnected: through it, tungstenite would print frames, tokens and all.
fn start_logging(options: &Options) {
    let log = tracing_subscriber::fmt()
        .with_writer(stderr)
        .with_max_level(options.log_level)
        .with_target(false)
        .log_internal_errors(false);
    let _ = match options.log_format {
        LogFormat::Text => {
            let colour = stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
            tracing::subscriber::set_global_default(log.with_ansi(colour).finish())
        }
        LogFormat::Json => {
            tracing::subscriber::set_global_default(log.json().flatten_event(true).finish())
        }
    };
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}
