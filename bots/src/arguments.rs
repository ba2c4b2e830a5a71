//! What the commands' flags have in common.

use std::time::Duration;

pub(crate) const DEFAULT_URL: &str = "ws://127.0.0.1:8080/ws";

/// A time with its unit, such as `250ms` or `1m30s`. The limit keeps sums of times from overflowing.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(time) if time > Duration::from_secs(30 * 86_400) => Err("the most is 30 days".into()),
        Ok(time) => Ok(time),
        Err(_) => Err("write a time with its unit, such as 250ms, 10s or 5m".into()),
    }
}
