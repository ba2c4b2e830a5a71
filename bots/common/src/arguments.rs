//! What the commands' flags have in common.

use std::process::ExitCode;
use std::time::Duration;

use clap::error::ErrorKind;
use connect4_protocol::TimeControl;

pub const DEFAULT_URL: &str = "ws://127.0.0.1:8080/ws";

/// Refuses flags that are each right, and do not go together, as clap refuses a wrong one.
pub fn refuse(cause: &str) -> ExitCode {
    let error = clap::Error::raw(ErrorKind::ArgumentConflict, format!("{cause}\n"));
    let _ = error.print();
    ExitCode::from(error.exit_code() as u8)
}

/// A time with its unit, such as `250ms` or `1m30s`. The limit keeps sums of times from overflowing.
pub fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(time) if time > Duration::from_secs(30 * 86_400) => Err("the most is 30 days".into()),
        Ok(time) => Ok(time),
        Err(_) => Err("write a time with its unit, such as 250ms, 10s or 5m".into()),
    }
}

/// Seconds each and an increment, such as `180+2`.
pub fn clock(text: &str) -> Result<TimeControl, String> {
    let (initial, increment) = text.split_once('+').unwrap_or((text, "0"));
    let seconds = initial.parse().ok().zip(increment.parse().ok());
    let (initial, increment) = seconds.ok_or("write seconds and an increment, such as 180+2")?;
    TimeControl::new(initial, increment).map_err(|why| why.to_string())
}
