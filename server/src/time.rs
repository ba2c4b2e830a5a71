//! The time that game clocks and grace periods are measured in.

use std::ops::Add;
use std::time::Duration;

/// How long the service has been up, over the whole life of its store.
///
/// It stands still during an outage, so downtime is charged to nobody. It can step back by a
/// heartbeat after one, so differences saturate at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ServiceTime(i64);

impl ServiceTime {
    pub(crate) fn from_micros(micros: i64) -> Self {
        Self(micros.max(0))
    }

    pub(crate) fn as_micros(self) -> i64 {
        self.0
    }

    pub(crate) fn since(self, earlier: Self) -> Duration {
        Duration::from_micros((self.0 - earlier.0).try_into().unwrap_or(0))
    }
}

impl Add<Duration> for ServiceTime {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(micros(span)))
    }
}

pub(crate) fn micros(span: Duration) -> i64 {
    span.as_micros().try_into().unwrap_or(i64::MAX)
}

/// Rounds up, so that whoever waits this long is not early.
pub(crate) fn millis(span: Duration) -> u64 {
    span.as_micros().div_ceil(1000).try_into().unwrap_or(u64::MAX)
}
